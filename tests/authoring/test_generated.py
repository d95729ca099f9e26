import pytest
import yaml
from jsonschema import Draft7Validator

from oncue.authoring.templates import FOLDER
from oncue.rules import frontmatter, values
from oncue.rules.keys import KEYS, TOP_KEYS
from oncue.rules.reader import read_rule
from scripts.generate import SKILL, generated
from scripts.schema import rule_schema
from tests.support.manual import PAGES, blocks

VALIDATOR = Draft7Validator(rule_schema())
BLOCKS = [block for page in PAGES for block in blocks(page, "markdown")]


def read(text):
    return read_rule(text, file="/it.md", name="it", root="/", home="/home")


@pytest.mark.parametrize(("path", "text"), generated().items(), ids=[path.name for path in generated()])
def test_generated_file_is_up_to_date(path, text):
    assert path.read_text(encoding="utf-8") == text, "Run `python -m scripts.generate`."


def test_the_skills_reference_has_every_key():
    reference = (SKILL / "reference.md").read_text(encoding="utf-8")
    assert [key.name for key in KEYS if key.meaning not in reference] == []


def test_the_schema_is_one():
    Draft7Validator.check_schema(rule_schema())


@pytest.mark.parametrize("template", sorted(FOLDER.iterdir()), ids=lambda file: file.name)
def test_the_schema_accepts_the_template_as_yaml(template):
    VALIDATOR.validate(yaml.safe_load(frontmatter.split(template.read_text(encoding="utf-8")).head))


# The docs also show the frontmatter of things that are not rules.
@pytest.mark.parametrize("example", [block for block in BLOCKS if read(block).rule], ids=lambda text: text[4:30])
def test_the_schema_accepts_the_example(example):
    VALIDATOR.validate(values.data(TOP_KEYS["match"], frontmatter.parse(example).fields))


@pytest.mark.parametrize(
    "head",
    [
        "comand: x",
        "runs: []",
        "runs: {regex: x}",
        "runs: x\naction: blok",
        "runs: x\naction: {message: y}",
        "runs: x\nrepeat: often",
        "match: {action: block}",
        "events: start",
        "any: [x]",
        "runs: x\ncontextFill: {least: 3}",
    ],
)
def test_the_schema_and_the_reader_both_reject(head):
    assert not VALIDATOR.is_valid(yaml.safe_load(head))
    assert read(f"---\n{head}\n---\nText.").rule is None
