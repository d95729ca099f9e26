"""Warnings about rules that load, but probably do not say what their author meant."""

import re
from collections.abc import Iterator

from oncue.matching.conditions import Finds, leaves
from oncue.problems import Problem, shown
from oncue.rules import frontmatter, values
from oncue.rules.checks import PATHS
from oncue.rules.keys import CONDITION_KEYS, Key, folded
from oncue.rules.lint_patterns import advice
from oncue.rules.model import Rule
from oncue.rules.nodes import Entry, Items, Map, Node
from oncue.rules.patterns import KINDS, read_patterns
from oncue.rules.report import Report


def lint(text: str, rule: Rule) -> list[Problem]:
    """Takes the text from which the rule was read."""
    report = Report(rule.file)
    if document := report.attempt(frontmatter.parse, text):
        lines = frontmatter.with_plain_newlines(text).split("\n")
        for siblings in _groups(document.fields):
            for line, message in _any_beside_siblings(siblings):
                report.warn(line, message)
            for key, entry in siblings:
                report.attempt(_lint_value, key, entry, rule, lines, report)
        if _checks_too_early(rule, document.fields):
            fault = "This check runs before the call, so it sees the files as they were and can block their repair."
            report.warn(document.fields.line, f"{fault} Add `events: tool_result`, or `tool_call` if you mean it.")
        for action in rule.actions:
            if action.prepend[-1:].isalnum() or re.match(r"[-\w]", action.append):
                fault = "`modify` adds no space, so its text runs into the command."
                fix = "Put one inside quotes: `prepend: 'uv run '`, `append: ' -q'`."
                report.warn(document.fields.line, f"{fault} {fix}")
    warnings = {problem for problem in report.problems if problem.severity == "warning"}
    return sorted(warnings)


def _checks_too_early(rule: Rule, fields: Map) -> bool:
    """A check on a command, such as `git commit`, is meant to come first."""
    keys = {leaf.key for leaf, wanted in leaves(rule.condition) if wanted and isinstance(leaf, Finds)}
    if keys & {"runs", "command"} and not keys & {"paths", "adds"}:
        return False
    inferred = all(folded(entry.key) != "events" for entry in fields.entries)
    return inferred and "tool_call" in rule.events and any(PATHS in action.command for action in rule.actions)


def _groups(node: Node) -> Iterator[list[tuple[Key, Entry]]]:
    """Each set of conditions that stand side by side."""
    for item in node.items if isinstance(node, Items) else (node,):
        if isinstance(group := values.as_map(item), Map):
            named = [(folded(entry.key), entry) for entry in group.entries]
            yield [(CONDITION_KEYS[name], entry) for name, entry in named if name in CONDITION_KEYS]
            for name, entry in named:
                if name in ("match", "any", "all", "not"):
                    yield from _groups(entry.value)


def _any_beside_siblings(siblings: list[tuple[Key, Entry]]) -> Iterator[tuple[int, str]]:
    others = [key.name for key, _ in siblings if key.name != "any"]
    for key, entry in siblings:
        if key.name == "any" and others:
            fault = f"`any` is ORed with the `{others[0]}` beside it, so either is enough to fire the rule."
            yield entry.line, f"{fault} To require both, write `all: [{{{others[0]}: ...}}, {{any: [...]}}]`."


def _lint_value(key: Key, entry: Entry, rule: Rule, lines: list[str], report: Report) -> None:
    if key.shape == "percent range":
        if 0 < (low := values.bounds(key, entry.value)[0]) < 1 and "%" not in lines[entry.line - 1]:
            report.warn(entry.line, f"`{key.name}` counts from 0 to 100, not to 1. Write `{low:.0%}`.")
    elif key.shape in KINDS:
        for pattern, line in read_patterns(key, entry.value, "/~", report):
            if message := advice(key.name, pattern, rule):
                report.warn(line, message)
            written = lines[line - 1]
            if cut := "#" in written and re.search(re.escape(pattern.text) + r"\s#[^\s#]\S*", written):
                fix = f"If it belongs to the pattern, put {shown(cut[0])} in quotes; if not, add a space after `#`."
                report.warn(line, f"The `#` after {shown(pattern.text)} starts a comment. {fix}")
