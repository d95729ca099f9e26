"""Writes a rule in the long form, spelled so that YAML, No More Agents Dot MD and oncue all read it alike."""

import math
import re
from collections.abc import Iterator, Mapping

from oncue.authoring.saving import checked
from oncue.authoring.sharing.narrowing import narrowed
from oncue.matching.conditions import Condition, Finds, Joined, Within, leaves
from oncue.problems import Refusal, shown
from oncue.rules.model import PRIORITIES, Action, Rule
from oncue.rules.values import FLAGS


def long_form(rule: Rule) -> tuple[str, list[str]]:
    """The file's text, and how it differs from the rule. The text is read back before it is returned."""
    wanted, notes = narrowed(rule._replace(description=" ".join(rule.description.split())))
    fields = {
        "name": wanted.name,
        "description": wanted.description,
        "events": wanted.events,
        "match": _match(wanted.condition),
        "action": _action(wanted.actions[0]),
        "priority": {number: word for word, number in PRIORITIES.items() if word != "normal"}.get(wanted.priority),
    }
    head = _lines({key: value for key, value in fields.items() if value})
    text = "\n".join(["---", *head, "---", wanted.body]).rstrip() + "\n"
    again, _ = checked(text.encode(), "the long form", wanted.name)
    if again._replace(file=wanted.file, root=wanted.root, base=wanted.base) != wanted:
        raise Refusal("Its long form does not read back as the same rule. Write it in the long form by hand.")
    return text, notes


def _match(condition: Condition) -> dict[str, object]:
    if isinstance(condition, Joined) and condition.operator == "any":
        return {"any": [_match(part) for part in condition.parts]}
    return {leaf.key: _leaf(leaf) for leaf, _ in leaves(condition) if isinstance(leaf, Finds | Within)}


def _leaf(leaf: Finds | Within) -> object:
    if isinstance(leaf, Within):
        return {"min": leaf.low} | ({"max": leaf.high} if leaf.high < math.inf else {})
    by_kind: dict[str, list[str]] = {}
    for kind, text in leaf.patterns:
        by_kind.setdefault(kind, []).append(text)
    forms = {kind: texts if len(texts) > 1 else texts[0] for kind, texts in by_kind.items()}
    return next(iter(forms.values())) if leaf.key in ("tool", "source", "model") else forms


def _action(action: Action) -> dict[str, object]:
    defaults = Action._field_defaults
    given = {name: value for name, value in action._asdict().items() if value != defaults.get(name)}
    if affixes := {name: given.pop(name) for name in ("prepend", "append") if name in given}:
        given["command"] = affixes
    if "text" in given:
        given[{"annotate": "append", "transform": "text"}.get(action.type, "message")] = given.pop("text")
    return given


def _lines(fields: Mapping[str, object]) -> Iterator[str]:
    for key, value in fields.items():
        if isinstance(value, Mapping):
            yield f"{key}:"
            yield from (f"  {line}" for line in _lines(value))
        elif isinstance(value, list | tuple):
            yield from _list(key, list(value))
        else:
            yield f"{key}: {_scalar(value)}"


def _list(key: str, items: list[object]) -> Iterator[str]:
    """The extension splits `[a, b]` at every comma, and takes a `- ` item with a colon for a map, quoted or not."""
    if items and all(isinstance(item, Mapping) for item in items):
        blocks = [list(_lines(item)) for item in items if isinstance(item, Mapping)]
        yield f"{key}:"
        yield from (("    " if at else "  - ") + line for block in blocks for at, line in enumerate(block))
        return
    written = [_scalar(item) for item in items]
    text = "".join(written)
    if "," not in text and (len(text) < 80 or ":" in text):
        yield f"{key}: [{', '.join(written)}]"
    elif ":" not in text:
        yield f"{key}:"
        yield from (f"  - {item}" for item in written)
    else:
        raise Refusal(f"A list in the long form cannot hold both a colon and a comma, as `{key}` does. Split the rule.")


def _scalar(value: object) -> str:
    """The extension knows no escapes: it only takes off the outer quotes."""
    if isinstance(value, bool) or value is None:
        return {True: "true", False: "false", None: "null"}[value]
    if isinstance(value, int | float):
        return str(value).removesuffix(".0")
    if isinstance(value, str) and value.isprintable():
        if re.fullmatch(r"[A-Za-z][\w ./-]*(?<! )", value) and value.lower() not in (*FLAGS, "null", "infinity"):
            return value
        if "'" not in value:
            return f"'{value}'"
        if not re.search(r'["\\]', value):
            return f'"{value}"'
    fix = "Keep it to one line, and do not use an apostrophe together with a backslash or a double quote."
    raise Refusal(f"The long form cannot quote {shown(str(value))}. {fix}")
