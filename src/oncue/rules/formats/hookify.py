"""The rules of Claude Code's hookify plugin: Python regexes over a command, a file or a prompt."""

import json
import re
import warnings

from oncue.matching.conditions import ALWAYS, Access, Condition, Finds, Joined, Key, Pattern
from oncue.matching.js_regex import regex_error
from oncue.problems import shown
from oncue.rules import frontmatter
from oncue.rules.formats.fields import Fields, read_fields
from oncue.rules.keys import ACTIONS
from oncue.rules.match import joined
from oncue.rules.model import GUARD_ACTIONS, Action, Rule
from oncue.rules.nodes import Items, Map, Mistake, Node
from oncue.rules.report import Report
from oncue.rules.scalars import QUOTED
from oncue.rules.spelling import nearest

_KEYS = ("name", "description", "enabled", "event", "pattern", "conditions", "action", "tool_matcher")
_EVENTS = ("bash", "file", "prompt", "stop", "all")
_SIMPLE_FIELDS = {"bash": "command", "prompt": "user_prompt"}
# Each field's event, and what it is called here.
_FIELDS: dict[str, tuple[str, Key]] = {
    "command": ("bash", "command"), "file_path": ("file", "paths"),
    **dict.fromkeys(("new_text", "new_string", "content"), ("file", "adds")),
    **dict.fromkeys(("user_prompt", "prompt"), ("prompt", "input")),
}  # fmt: skip
_LITERALS = {"contains": "{}", "not_contains": "{}", "equals": "^{}$", "starts_with": "^{}", "ends_with": "{}$"}
_ONE_LINE_CONDITION = r"(\s*+-\s++)((?:(?:field|operator):[^,]*+,\s*+){1,2}pattern:)\s*+(.+)"
_PYTHON_ONLY = r"(?s)\\[AZ]|\\.|\[\^?\]?(?:\\.|[^\]\\])*+\]|\(\?P<|\(\?P=(\w+)\)|\{,(?=\d*\})"
_RELATIVE_START = r"(?:\(\?\w+\))?\^(?:\w(?!:)|\\\.)[^|]*"
_IN_JAVASCRIPT = {r"\A": "^", r"\Z": "$", "(?P<": "(?<", "{,": "{0,"}
_EVERY_FILE = (Pattern("path", "/**"),)
_NEVER = Joined("not", (ALWAYS,))


class _Lacking(Mistake):
    """The file is sound, but oncue cannot do what it asks."""


def read_hookify(text: str, blank: Rule, stem: str, report: Report) -> Rule:
    fields, body = read_fields(_with_quoted_patterns(text, report), _KEYS, report)
    name = f"{blank.name.removesuffix(stem)}{' '.join(fields.text('name').split()) or stem}"
    rule = blank._replace(name=name, body=body, description=fields.description(), enabled=fields.flag("enabled", True))
    rule = rule._replace(events=("tool_call",), actions=_actions(fields, body))
    try:
        event, condition = _trigger(fields)
    except _Lacking as lack:
        report.warn(lack.line, f"This rule is off in oncue. {lack.message}")
        return rule._replace(enabled=False, condition=_NEVER)
    if event != "prompt":
        return rule._replace(condition=condition)
    if rule.is_guard:
        fields.warn("action", "hookify cannot block a prompt, so this only warns. Write `action: warn`.")
    return rule._replace(events=("before_agent_start",), actions=_warning(body), condition=condition)


def _with_quoted_patterns(text: str, report: Report) -> str:
    """hookify takes the rest of the line as the pattern, where YAML would see a list, a map or a comment."""
    if (sections := frontmatter.split(text)) is None or sections.tail is None:
        return text
    lines = frontmatter.with_plain_newlines(text).split("\n")
    for number, line in enumerate(sections.head.split("\n"), sections.head_line):
        if found := re.fullmatch(r"(?i)([\s-]*+pattern\s*+:)\s*+(.+)", line.rstrip()):
            lines[number - 1] = f"{found[1]} {_quoted(found[2], number, report)}"
        elif found := re.fullmatch(_ONE_LINE_CONDITION, line.rstrip()):
            lines[number - 1] = f"{found[1]}{{{found[2]} {_quoted(found[3], number, report)}}}"
    return "\n".join(lines)


def _quoted(pattern: str, line: int, report: Report) -> str:
    if re.fullmatch(rf"""(?:{QUOTED}|[|>][-+]?)(?:\s+#.*)?|(["']).*\1""", pattern):
        return pattern
    if re.search(r"\s#\s", pattern):
        report.warn(line, "In hookify, `#` starts no comment and is part of the pattern. Quote it if so meant.")
    return "'" + pattern.replace("'", "''") + "'"


def _actions(fields: Fields, body: str) -> tuple[Action, ...]:
    word = fields.text("action").lower() or "warn"
    if word == "block":
        return (Action("block"),)
    if nearest(word, ACTIONS) in GUARD_ACTIONS:
        raise Mistake(fields.line("action"), f"hookify has no action {shown(word)}. Did you mean `block`?")
    if word != "warn":
        fields.warn("action", f"hookify has no action {shown(word)}, and takes it for `warn`. Write `warn` or `block`.")
    return _warning(body)


def _warning(body: str) -> tuple[Action, ...]:
    """hookify tells only the user. The model is the one that can act on it."""
    return Action("inject"), Action("notify", body, level="warning")


def _trigger(fields: Fields) -> tuple[str, Condition]:
    event = fields.choice("event", _EVENTS, "all")
    if event == "stop":
        raise _Lacking(fields.line("event"), "Its stop gates do not search the transcript. Use `changed` and `ran`.")
    events, parts = {event} - {"all"}, []
    for line, field, operator, pattern in _written(fields, event):
        if field not in _FIELDS:
            raise _Lacking(line, f"oncue cannot look at {shown(field)}.")
        events.add(_FIELDS[field][0])
        parts.append(_condition(_FIELDS[field][1], operator, pattern, line, event))
    if len(events) > 1:
        raise _Lacking(fields.line("conditions"), "Its event and fields never occur together. Split it.")
    if (matcher := fields.text("tool_matcher")) not in ("", "*"):
        tools = (Pattern("name", tool.strip().replace("MultiEdit", "Edit")) for tool in matcher.split("|"))
        parts.append(Finds("tool", tuple(tools)))
    return events.pop(), joined("all", parts)


def _written(fields: Fields, event: str) -> list[tuple[int, str, str, str]]:
    """Each condition's line, field, operator and pattern."""
    if node := fields.node("conditions"):
        return [_listed(item, fields.report) for item in (node.items if isinstance(node, Items) else (node,))]
    if not (pattern := fields.pattern("pattern")):
        raise _Lacking(fields.line("pattern"), "It has no `pattern` and no `conditions`, so it never matches. Add one.")
    if event == "all":
        fields.warn(
            "pattern", "As in hookify, this looks only at text written to files. For commands, use `event: bash`."
        )
    return [(fields.line("pattern"), _SIMPLE_FIELDS.get(event, "new_text"), "regex_match", pattern)]


def _listed(item: Node, report: Report) -> tuple[int, str, str, str]:
    if not isinstance(item, Map):
        raise Mistake(item.line, "A condition has `field`, `operator` and `pattern`. Give each on a line of its own.")
    fields = Fields(item, ("field", "operator", "pattern"), report)
    if not fields.text("field") or not fields.pattern("pattern"):
        raise Mistake(item.line, "A condition needs `field` and `pattern`. Give each on a line of its own.")
    operator = fields.choice("operator", ("regex_match", *_LITERALS), "regex_match")
    return fields.line("pattern"), fields.text("field").lower(), operator, fields.pattern("pattern")


def _condition(key: Key, operator: str, pattern: str, line: int, event: str) -> Condition:
    literal = re.escape(pattern).replace("!", r"\!")  # Under `paths`, a leading `!` would take files out.
    regex = _as_javascript(pattern, line) if operator == "regex_match" else _LITERALS[operator].format(literal)
    # `^python` beside the advice "use `uv run python`" must not be tried on the command inside its wrapper.
    is_anchored = key == "command" and re.search(r"(?<![\[\\])\^|\(\?<?!", regex)
    access: Access | None = "write" if event == "file" or key == "adds" else None
    if key == "paths" and re.fullmatch(_RELATIVE_START, regex):
        raise _Lacking(line, f"Paths are absolute, so none starts like {shown(pattern)}. Look for it after a `/`.")
    found = Finds("script" if is_anchored else key, (Pattern("regex", regex),), access if key == "paths" else None)
    if operator != "not_contains":
        return found
    if key == "adds":
        # The text may be in the part of an edit that stays as it was, which `adds` does not see.
        found = Finds("input", (Pattern("regex", re.escape(json.dumps(pattern, ensure_ascii=False)[1:-1])),))
    absent = Joined("not", (found,))
    if key == "input":
        return absent
    # A call that has no such field does not match.
    call = Finds("tool", (Pattern("name", "bash"),)) if key == "command" else Finds("paths", _EVERY_FILE, access)
    return Joined("all", (call, absent))


def _as_javascript(pattern: str, line: int) -> str:
    try:
        with warnings.catch_warnings(action="ignore"):
            re.compile(pattern)
    except (re.error, OverflowError, RecursionError) as error:
        raise Mistake(line, f"{shown(pattern)} is not a Python regex: {error}. Mend it.") from None
    flags = re.match(r"\(\?([ims]+)\)|", pattern)
    assert flags  # it may be empty
    regex = f"(?{''.join(sorted({'i', *(flags[1] or '')}))})" + re.sub(_PYTHON_ONLY, _respelled, pattern[flags.end() :])
    if fault := regex_error(regex):
        raise _Lacking(line, f"Its regex has no counterpart in JavaScript's syntax. {fault}")
    return regex


def _respelled(found: re.Match[str]) -> str:
    if found[1]:
        return rf"\k<{found[1]}>"
    return _IN_JAVASCRIPT.get(found[0]) or re.sub(r"^(\[\^?)\]", r"\1\\]", found[0])
