"""The rule templates, which are the skill's own files, and filling them in."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from oncue.authoring.quoting import inline_list, scalar

FOLDER = Path(__file__).parent / "skill" / "oncue-rules" / "templates"
# The keys whose values in a template are only examples. `text` is the body, unless the frontmatter has that key.
BLANKS = {
    "words": "A word or phrase of the prompt.",
    "runs": "A command, such as 'git push -f'.",
    "paths": "A glob, such as 'db/**/*.sql'.",
    "adds": "Text that an edit adds.",
    "input": "What you type, such as '!review'.",
    "model": "Part of a model's provider/id.",
    "prepend": "Text to put before the command.",
    "disable": "A tool to turn off.",
    "text": "What the rule says.",
}
_BLANK_LINE = rf"(?m)^([ -]*)({'|'.join(BLANKS)}): .*$"


class Template(NamedTuple):
    name: str
    purpose: str
    head: str
    examples: str  # the end of the frontmatter
    body: str

    @property
    def blanks(self) -> list[str]:
        return [key for _, key in re.findall(_BLANK_LINE, self.head)] + (["text"] if self.body else [])

    @property
    def options(self) -> list[str]:
        return [f"--{key}" for key in self.blanks]


def templates() -> dict[str, Template]:
    """Each file's frontmatter opens with a comment that says what the template is for."""
    found = {}
    for file in sorted(FOLDER.glob("*.md")):
        _, comment, rest = file.read_text(encoding="utf-8").split("\n", 2)
        head, _, body = rest.partition("---\n")
        head, key, examples = head.partition("examples:\n")
        found[file.stem] = Template(file.stem, comment.removeprefix("# "), head, key + examples, body.strip())
    return found


def filled(template: Template, values: Mapping[str, Sequence[str]]) -> str:
    """A blank without values keeps its example. The template's `examples` hold only while nothing is filled in."""

    def line(found: re.Match[str]) -> str:
        indent, key = found.groups()
        if key not in values:
            return found[0]
        given = _as_written(key, values[key])
        return f"{indent}{key}: {scalar(given[0]) if len(given) == 1 else inline_list(given)}"

    body = "\n\n".join(values.get("text", [template.body])) if template.body else ""
    head = re.sub(_BLANK_LINE, line, template.head) + ("" if values else template.examples)
    return f"---\n{head}---\n{body.strip()}".rstrip() + "\n"


def _as_written(key: str, given: Sequence[str]) -> Sequence[str]:
    if key == "prepend":
        # It is joined to the command as it stands, which only a folder such as `.venv/bin/` should be.
        prefix = " ".join(given)
        return [prefix if re.search(r"(?:\s|(?:^|\s)[^\s=]*/)\Z", prefix) else f"{prefix} "]
    return ["\n\n".join(given)] if key == "text" else given
