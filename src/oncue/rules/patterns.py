"""Reads the value of a condition that looks for something."""

import re
from collections.abc import Iterator, Mapping

from oncue.matching.conditions import Kind, Pattern
from oncue.matching.globs import glob_error
from oncue.matching.js_regex import regex_error
from oncue.matching.shell.runs import runs_error
from oncue.problems import shown
from oncue.rules import values
from oncue.rules.escapes import literal
from oncue.rules.keys import Key, Shape
from oncue.rules.nodes import Map, Mistake, Node
from oncue.rules.report import Report
from oncue.rules.spelling import nearest

KINDS: Mapping[Shape, Kind] = {
    "substrings": "contains", "name patterns": "name", "words": "words", "commands": "runs", "globs": "path",
}  # fmt: skip
FORMS: Mapping[str, Kind] = {"contains": "contains", "regex": "regex"}


def read_patterns(key: Key, node: Node, home: str, report: Report) -> Iterator[tuple[Pattern, int]]:
    """Each pattern with its line."""
    for kind, item in _written(key, node, report):
        for text in report.attempt(_texts, key, kind, item, item is node) or ():
            if fault := _fault(key, kind, text):
                report.error(item.line, fault)
            elif key.choices and kind == "name" and not re.search(r"[*?\[{]", text):
                yield Pattern(kind, report.attempt(values.choose, key, text, item.line) or text), item.line
            elif key.name == "cwd" and kind == "contains" and text.partition("/")[0] == "~":
                yield Pattern(kind, home.rstrip("/") + text[1:].rstrip("/")), item.line
            else:
                yield Pattern(kind, text), item.line


def _written(key: Key, node: Node, report: Report) -> Iterator[tuple[Kind, Node]]:
    kind = KINDS[key.shape]
    for item in values.items(key, node):
        form = values.as_map(item, "contains|regex")
        if not isinstance(form, Map):
            yield kind, item
        elif kind not in ("contains", "name"):
            other = {"words": "input", "runs": "command"}.get(kind)
            fix = f"For `contains` or `regex`, use `{other}`." if other else "List globs, such as `src/**/*.py`."
            report.error(item.line, f"`{key.name}` takes text or a list, not a map. {fix} Quote text with a colon.")
        else:
            yield from _forms(key, form, report)


def _forms(key: Key, form: Map, report: Report) -> Iterator[tuple[Kind, Node]]:
    if not form.entries:
        report.error(form.line, f"`{key.name}` is an empty map. Give it `contains` or `regex`, or remove it.")
    for entry in form.entries:
        if kind := FORMS.get(entry.key.lower()):
            yield from ((kind, item) for item in report.attempt(values.items, key, entry.value) or ())
        else:
            meant = nearest(entry.key, FORMS)
            fix = f"Did you mean `{meant}`?" if meant else "Check its indent, or quote it if it is text with a colon."
            report.error(entry.line, f"`{key.name}` takes `contains` and `regex`, not {shown(entry.key)}. {fix}")


def _texts(key: Key, kind: Kind, node: Node, is_alone: bool) -> list[str]:
    scalar = values.scalar(key, node, "a pattern")
    if scalar.doubtful and (kind != "regex" or not scalar.text.startswith("[")):
        fix = "Write a list as `[a, b]` or with `- ` before each item, and put one text in straight single quotes."
        raise Mistake(node.line, f"{shown(scalar.text)} could be one pattern or a mistyped list. {fix}")
    text = scalar.text if kind == "regex" else literal(scalar)
    if kind in ("contains", "regex"):
        parts = [text] if text else []
    elif kind in ("path", "name"):
        parts = split_globs(text)
    else:
        # In a list, a comma belongs to its item. In a command it also does in `-o a,b`.
        separator = r"\n" if not is_alone else r"[\n,，、]" if kind == "words" else r"\n|,\s|,$"
        parts = [part.strip() for part in re.split(separator, text) if part.strip()]
    if kind == "runs" and not scalar.quoted and any("," in part for part in parts):
        fix = "Write several commands as `[a, b]`, or put one that has a comma in quotes."
        raise Mistake(node.line, f"The comma in {shown(text)} could be part of a command or end it. {fix}")
    if not parts:
        raise Mistake(node.line, f"`{key.name}` has an empty pattern. Fill it in, or remove it.")
    return parts


def split_globs(text: str) -> list[str]:
    """Splits at line ends, and at commas outside braces and brackets."""
    parts, start, depth = [], 0, 0
    for mark in re.finditer(r"\\.|[{}\[\],\n]", text):
        depth = max(0, depth + (mark[0] in "{[") - (mark[0] in "}]"))
        if mark[0] in ",\n" and not depth:
            parts.append(text[start : mark.start()])
            start = mark.end()
    return [part.strip() for part in (*parts, text[start:]) if part.strip()]


def _fault(key: Key, kind: Kind, text: str) -> str | None:
    if re.search(r"[\x00-\x08\x0b-\x1f\x7f\u200b\ufeff]", text):
        return f"{shown(text)} holds an invisible character. Remove it, or write it as an escape in a `regex`."
    if key.name == "tool" and kind == "name" and re.search(r"[|()]", text):
        return f"{shown(text)} is not a tool's name. List names as in `[edit, write]`, and commands under `runs`."
    if kind == "words" and not any(char.isalnum() for char in text):
        return f"{shown(text)} under `words` has no letter or digit. Look for it with `input`."
    if kind == "name" and text.startswith("!"):
        return f"`{key.name}` does not take a leading `!`. Put {shown(text[1:])} under `not: {{{key.name}: ...}}`."
    check = {"regex": regex_error, "path": glob_error, "runs": runs_error}.get(kind)
    return check(text) if check else None
