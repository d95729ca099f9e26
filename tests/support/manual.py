"""Reading examples out of the README and docs/."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[2]
PAGES = {page.name: page for page in [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]}
FENCE = re.compile(r"^```(\w*)\n(.*?)^```$", re.DOTALL | re.MULTILINE)


def text_of(name):
    return PAGES[name].read_text(encoding="utf-8")


def blocks(name, language):
    return [body for found, body in FENCE.findall(text_of(name)) if found == language]


def pages_with(language):
    return [name for name in PAGES if blocks(name, language)]


def prose(name):
    return FENCE.sub("", text_of(name))


def code_spans(text):
    return [span.replace("\\|", "|") for span in re.findall(r"`([^`]+)`", text)]


def rows_under(name, header):
    """The rows of the table whose header starts so. A cell is the list of its code spans."""
    table = re.search(rf"^{re.escape(header)}.*\n.*\n((?:\|.*\n)+)", text_of(name), re.MULTILINE)[1]
    return [[code_spans(cell) for cell in re.split(r"(?<!\\)\|", row)[1:-1]] for row in table.splitlines()]
