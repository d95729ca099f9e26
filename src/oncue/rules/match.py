"""Reads a rule's conditions into a `Condition`."""

from collections.abc import Iterable
from typing import Literal, cast

from oncue.matching import conditions
from oncue.matching.conditions import Access, Condition, Failed, Finds, Joined, Leaf, Within, leaves
from oncue.problems import shown
from oncue.rules import values
from oncue.rules.keys import CONDITION_KEYS, TOP_KEYS, Key, folded
from oncue.rules.nodes import Entry, Map, Mistake, Node, is_null
from oncue.rules.patterns import FORMS, read_patterns
from oncue.rules.report import Report
from oncue.rules.spelling import listed, nearest_key


def joined(operator: Literal["all", "any"], parts: list[Condition]) -> Condition:
    return parts[0] if len(parts) == 1 else Joined(operator, tuple(parts))


def key_of(leaf: Leaf) -> Key:
    return CONDITION_KEYS["failed" if isinstance(leaf, Failed) else leaf.key.lower()]


def in_sequence(condition: Condition, changes: tuple[Finds, ...] = ()) -> Condition:
    """Ties each `ran` to the `changed` conditions that stand nearest to it."""
    if isinstance(condition, Finds) and condition.key == "ran":
        return condition._replace(after=changes)
    if not isinstance(condition, Joined):
        return condition
    if condition.operator == "all":
        finds = (leaf for leaf, wanted in leaves(condition) if wanted and isinstance(leaf, Finds))
        changes = tuple(leaf for leaf in finds if leaf.key == "changed") or changes
    return condition._replace(parts=tuple(in_sequence(part, changes) for part in condition.parts))


def unknown_condition(entry: Entry, report: Report) -> None:
    name = folded(entry.key)
    if name in FORMS:
        fix = f"Put it under the key that it looks in, as in `command: {{{name}: ...}}`."
    elif name in TOP_KEYS:
        fix = "Move it to the top level, without an indent."
    elif meant := nearest_key(name, CONDITION_KEYS):
        fix = f"Did you mean `{meant}`?"
    else:
        fix = f"Use {listed(key.name for key in CONDITION_KEYS.values())}."
    report.error(entry.line, f"{shown(entry.key)} is not a condition. {fix}")


class MatchReader:
    """Remembers the line of each leaf, for later messages about it."""

    def __init__(self, home: str, report: Report) -> None:
        self.home, self.report = home, report
        self.lines: dict[Leaf, int] = {}

    def read(self, match: Node | None, top: list[tuple[Key, Entry]]) -> Condition:
        parts = [self._siblings(top)] if top else []
        if match is not None and not is_null(match):
            node = self.report.attempt(values.as_map, match)
            if isinstance(node, Map):
                parts += [self._map(node)] if node.entries else []
            elif node is not None:
                fix = "Write a condition such as `runs: git push`, or put a list of them under `any` or `all`."
                self.report.error(match.line, f"`match` takes conditions, not text or a list. {fix}")
        return joined("all", parts)

    def _map(self, node: Map) -> Condition:
        return self._siblings(self.report.known(node, CONDITION_KEYS, unknown_condition))

    def _siblings(self, entries: Iterable[tuple[Key, Entry]]) -> Condition:
        given = {key.name: (key, entry) for key, entry in entries}
        access = self.report.attempt(_access, *given.pop("access"), "paths" in given) if "access" in given else None
        alternatives = self.report.attempt(self._parts, *given.pop("any")) if "any" in given else None
        read = [self.report.attempt(self._condition, key, entry, access) for key, entry in given.values()]
        siblings = [condition for condition in read if condition is not None]
        if alternatives is None:
            return joined("all", siblings)
        return joined("any", alternatives + ([joined("all", siblings)] if siblings else []))

    def _parts(self, key: Key, entry: Entry) -> list[Condition]:
        parts = []
        for item in values.items(key, entry.value):
            node = values.as_map(item)
            if not isinstance(node, Map) or not node.entries:
                fix = "Give each item a key, as in `- runs: git push`."
                self.report.error(item.line, f"`{key.name}` takes conditions, and this is not one. {fix}")
            elif key.name == "any" and item is entry.value and len(node.entries) > 1:
                fix = "Put `- ` before each alternative."
                self.report.error(entry.line, f"`any` takes a list, and this is a map of several keys. {fix}")
            else:
                parts.append(self._map(node))
        return parts

    def _condition(self, key: Key, entry: Entry, access: Access | None) -> Condition:
        if key.shape == "conditions":
            parts = self._parts(key, entry)
            return Joined("not", tuple(parts)) if key.name == "not" else joined("all", parts)
        leaf = self._leaf(key, entry.value, access)
        self.lines.setdefault(leaf, entry.line)
        return leaf

    def _leaf(self, key: Key, node: Node, access: Access | None) -> Leaf:
        if key.shape == "flag":
            return Failed(values.flag(key, node))
        if key.shape in ("range", "percent range"):
            return Within(cast('Literal["sessionSize", "contextFill"]', key.name), *values.bounds(key, node))
        patterns = tuple([pattern for pattern, _ in read_patterns(key, node, self.home, self.report)])
        if key.shape == "globs" and patterns and all(pattern.text.startswith("!") for pattern in patterns):
            fault = f"`{key.name}` only takes files out, so it matches none."
            raise Mistake(node.line, f"{fault} Put `**` before the `!` globs.")
        return Finds(cast("conditions.Key", key.name), patterns, access if key.name == "paths" else None)


def _access(key: Key, entry: Entry, has_paths: bool) -> Access:
    if not has_paths:
        raise Mistake(entry.line, "`access` has no `paths` beside it. Add them; `paths: **` means every file.")
    return cast("Access", values.choice(key, entry.value))
