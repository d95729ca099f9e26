"""The reference's tables, from the table of keys. The docs and the skill both hold them."""

import re
from collections.abc import Iterable, Sequence

from oncue.authoring.templates import templates
from oncue.rules.keys import ACTIONS, EVENTS, KEYS, Key

# Their choices have tables of their own.
_VALUES = {"events": "an event, or a list", "action": "an action, or a list", "type": "an action"}
_SHAPES = {"data": "map", "affixes": "text or map", "examples": "map"}
_MARKED_TABLE = r"(?m)^<!-- generated: ([\w ]+) -->\n(?:\n?(?:\|.*\n)+)?"


def with_tables(page: str) -> str:
    """The page with a fresh table after each `<!-- generated: NAME -->` line."""
    tables = _tables()
    return re.sub(_MARKED_TABLE, lambda found: f"<!-- generated: {found[1]} -->\n\n{tables[found[1]]}\n", page)


def for_skill(page: str, title: str, first_heading: str) -> str:
    """A page from that heading on, without its links, whose targets are not shipped, and without its markers."""
    kept = _unlinked(page[page.index(f"## {first_heading}") :])
    return f"# {title}\n\n" + re.sub(r"(?m)^<!-- generated: .*\n\n", "", kept)


def _unlinked(text: str) -> str:
    return re.sub(r"\[([^\]\n]+)\]\([\w./-]+\.md(?:#[\w-]+)?\)", r"\1", text)


def _tables() -> dict[str, str]:
    settings, conditions, fields, examples = (
        [key for key in KEYS if key.place == place] for place in ("rule", "condition", "action", "example")
    )
    return {
        "keys": _table(["Key", "Value", "Meaning"], map(_row, settings)),
        "conditions": _table(
            ["Key", "Value", "Holds when", "Events"], ([*_row(key), _some(key.events, EVENTS)] for key in conditions)
        ),
        "fields": _table(
            ["Field", "Value", "Meaning", "Actions"], ([*_row(key), _some(key.actions, ACTIONS)] for key in fields)
        ),
        "examples": _table(["Field", "Value", "Meaning"], map(_row, examples)),
        "template files": _table(
            ["The user wants", "Template"], ([one.purpose, f"templates/{name}.md"] for name, one in templates().items())
        ),
        "template options": _table(
            ["Template", "For", "Fill in"],
            ([f"`{name}`", one.purpose, _codes(one.options)] for name, one in templates().items()),
        ),
    }


def _row(key: Key) -> list[str]:
    value = _VALUES.get(key.name) or _codes(key.choices) or _SHAPES.get(key.shape, key.shape)
    return [f"`{key.name}`", value, key.meaning]


def _some(names: Sequence[str], every: Sequence[str]) -> str:
    return "all" if names == every else _codes(names)


def _codes(names: Iterable[str]) -> str:
    return ", ".join(f"`{name}`" for name in names)


def _table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    top, *lines = (f"| {' | '.join(row)} |" for row in (header, *rows))
    return "\n".join([top, "|---" * len(header) + "|", *lines])
