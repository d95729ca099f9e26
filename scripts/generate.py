"""Rewrites the files that come from the table of keys, the templates and the docs: `python -m scripts.generate`."""

import json
from pathlib import Path

from scripts.reference import for_skill, with_tables
from scripts.schema import rule_schema

ROOT = Path(__file__).resolve().parents[1]
SKILL = ROOT / "src" / "oncue" / "authoring" / "skill" / "oncue-rules"
REFERENCE = ROOT / "docs" / "rules.md"
RECIPES = ROOT / "docs" / "recipes.md"


def generated() -> dict[Path, str]:
    pages = (REFERENCE, ROOT / "docs" / "authoring.md", SKILL / "SKILL.md")
    files = {page: with_tables(page.read_text(encoding="utf-8")) for page in pages}
    files[SKILL / "reference.md"] = for_skill(files[REFERENCE], "Rule reference", "Keys")
    files[SKILL / "recipes.md"] = for_skill(RECIPES.read_text(encoding="utf-8"), "Recipes", "Advise")
    files[ROOT / "docs" / "rule.schema.json"] = json.dumps(rule_schema(), indent=2) + "\n"
    return files


if __name__ == "__main__":
    for path, text in generated().items():
        path.write_text(text, encoding="utf-8")
