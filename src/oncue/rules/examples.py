"""Reads a rule's `examples`: the events on which it must fire, and those on which it must not."""

from typing import Any

from oncue.matching.conditions import Finds, leaves
from oncue.problems import shown
from oncue.rules import values
from oncue.rules.escapes import literal
from oncue.rules.keys import EXAMPLE_KEYS, TOP_KEYS, Key
from oncue.rules.model import Example, Rule
from oncue.rules.nodes import Entry, Items, Map, Mistake, Node, is_null
from oncue.rules.report import Report
from oncue.rules.spelling import listed, nearest_key

_KINDS = ("prompt", "command", "read", "write", "reply")
_PLAIN_KINDS = {"runs": "command", "command": "command", "paths": "write", "changed": "write", "says": "reply"}
_COMPANIONS = {"content": ("write",), **dict.fromkeys(("result", "failed", "tool"), ("command", "read", "write"))}


def read_examples(node: Node, rule: Rule, report: Report) -> tuple[Example, ...]:
    if not isinstance(node, Map):
        report.error(node.line, "`examples` takes `fires` and `skips`. Put a list of examples under each.")
        return ()
    examples = []
    for entry in node.entries:
        if entry.key.lower() not in ("fires", "skips"):
            fix = "Indent it under `fires` or `skips`, or move it to the top level."
            report.error(entry.line, f"`examples` does not take {shown(entry.key)}. {fix}")
        elif not is_null(entry.value):
            for item in entry.value.items if isinstance(entry.value, Items) else (entry.value,):
                examples.append(report.attempt(_example, item, entry.key.lower() == "fires", rule, report))
    return tuple(example for example in examples if example)


def _example(item: Node, fires: bool, rule: Rule, report: Report) -> Example | None:
    node = values.as_map(item, "|".join(EXAMPLE_KEYS))
    if not isinstance(node, Map):
        text = values.scalar(TOP_KEYS["examples"], node, "a prompt, a command or a path")
        node = Map(item.line, (Entry(item.line, _plain_kind(rule, item.line), text),))
    given: dict[str, Any] = {
        key.name: _value(key, entry.value) for key, entry in report.known(node, EXAMPLE_KEYS, _unknown_field)
    }
    if len(given) < len(node.entries):
        return None
    kinds = [kind for kind in _KINDS if kind in given]
    if len(kinds) != 1 and (kinds or "tool" not in given):
        raise Mistake(item.line, f"An example has exactly one of {listed(_KINDS)}. Put `- ` before each example.")
    if not given[subject := kinds[0] if kinds else "tool"].strip():
        raise Mistake(item.line, f"The example's `{subject}` is empty. Fill it in, or remove it.")
    for name, wanted in _COMPANIONS.items():
        if name in given and kinds and kinds[0] not in wanted:
            raise Mistake(item.line, f"`{name}` has no effect beside `{kinds[0]}`. Use it with {listed(wanted)}.")
    return Example(fires, item.line, **given)


def _value(key: Key, node: Node) -> object:
    if key.name in ("read", "write"):
        return literal(values.scalar(key, node, "a path"))
    return values.read_value(key, node)


def _plain_kind(rule: Rule, line: int) -> str:
    kinds = set()
    for leaf, wanted in leaves(rule.condition):
        if wanted and isinstance(leaf, Finds):
            kinds.add(leaf.access or _PLAIN_KINDS.get(leaf.key))
    kinds |= {"prompt"} if {"before_agent_start", "input"}.intersection(rule.events) else set()
    if len(named := [kind for kind in _KINDS if kind in kinds]) != 1:
        starts = listed(f"{kind}:" for kind in named or _KINDS)
        raise Mistake(line, f"The rule's conditions do not say what this is an example of. Start it with {starts}.")
    return named[0]


def _unknown_field(entry: Entry, report: Report) -> None:
    meant = nearest_key(entry.key, EXAMPLE_KEYS)
    fix = f"Did you mean `{meant}`?" if meant else f"Use {listed(_KINDS)}, and quote text that has a colon."
    report.error(entry.line, f"{shown(entry.key)} is not a field of an example. {fix}")
