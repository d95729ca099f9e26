"""Reads a rule file: text in, a rule and its problems out."""

import os.path
from typing import Any

from oncue.problems import shown
from oncue.rules import frontmatter, values
from oncue.rules.actions import read_actions
from oncue.rules.broken import check_misplaced_frontmatter, check_unfenced_frontmatter, is_telling, reads_as_guard
from oncue.rules.events import check_actions, check_reach, infer_events
from oncue.rules.examples import read_examples
from oncue.rules.keys import ACTIONS, METADATA, TOP_KEYS, Key, Place, folded
from oncue.rules.match import MatchReader, in_sequence, unknown_condition
from oncue.rules.model import GUARD_ACTIONS, PRIORITIES, Reading, Rule
from oncue.rules.nodes import Entry, Map, Scalar, is_null
from oncue.rules.patterns import FORMS
from oncue.rules.report import Report
from oncue.rules.spelling import nearest_key


def read_rule(text: str, *, file: str, name: str, root: str, home: str) -> Reading:
    report = Report(file)
    rule = report.attempt(_read, text, Rule(name, file, root, (), ()), home, report)
    return report.reading(rule, lambda: reads_as_guard(text))


def _read(text: str, blank: Rule, home: str, report: Report) -> Rule | None:
    document = frontmatter.parse(text)
    if document is None:
        check_misplaced_frontmatter(text, is_telling)
        check_unfenced_frontmatter(text)
        return None
    placed: dict[Place, list[tuple[Key, Entry]]] = {"rule": [], "condition": [], "action": []}
    for key, entry in report.known(document.fields, TOP_KEYS, _unknown_key):
        placed[key.place].append((key, entry))
    own = {key.name: entry for key, entry in placed["rule"]}
    rule = blank._replace(body=document.body, **_settings(placed["rule"], blank.file, home, report))
    matcher = MatchReader(home, report)
    condition = matcher.read(own["match"].value if "match" in own else None, placed["condition"])
    actions = read_actions(own.get("action"), placed["action"], document.body, report)
    if report.has_errors:  # what follows would judge half a rule
        return None

    types, top = [action.type for action in actions], document.fields.line
    events = rule.events or infer_events(condition, types, matcher.lines, top)
    action_line = next((own[name].line for name in ("action", "events") if name in own), top)
    check_actions(events, types, action_line, report)
    check_reach(condition, events, matcher.lines, own["events"].line if rule.events else None, report)
    if "before_agent_start" not in events and any(action.into == "system" for action in actions):
        report.warn(action_line, "`into: system` has an effect only on a prompt rule. Remove it.")
    rule = rule._replace(events=events, actions=tuple(actions), condition=in_sequence(condition))
    if "examples" in own and not is_null(own["examples"].value):
        return rule._replace(examples=read_examples(own["examples"].value, rule, report))
    return rule


def _settings(entries: list[tuple[Key, Entry]], file: str, home: str, report: Report) -> dict[str, Any]:
    """The rule's plain attributes, by name."""
    settings: dict[str, Any] = {}
    for key, entry in entries:
        if key.shape in ("conditions", "actions", "examples") or (key.shape == "text" and is_null(entry.value)):
            continue
        if (value := report.attempt(values.read_value, key, entry.value)) not in (None, ""):
            settings[key.name] = value
        if key.name == "name" and isinstance(value, str) and (not value.isprintable() or value.startswith("oncue:")):
            report.error(entry.line, f"A rule cannot be named {shown(value)}. Use one line, not starting `oncue:`.")
    if "priority" in settings:
        settings["priority"] = PRIORITIES[settings["priority"]]
    base = settings.get("base", "")
    base = home + base[1:] if base.partition("/")[0] == "~" else base
    settings["base"] = os.path.normpath(os.path.join(os.path.dirname(file), base))
    return settings


def _unknown_key(entry: Entry, report: Report) -> None:
    name, fault = folded(entry.key), f"{shown(entry.key)} is not a key of a rule."
    word = entry.value.text.lower() if isinstance(entry.value, Scalar) else ""
    holds_conditions = isinstance(entry.value, Map) and any(
        is_telling(folded(inner.key)) for inner in entry.value.entries
    )
    if name in METADATA and not holds_conditions:
        return
    if name in FORMS:
        unknown_condition(entry, report)
    elif word in GUARD_ACTIONS or (name == "type" and word in ACTIONS):
        report.error(entry.line, f"{fault} Did you mean `action: {word}`?")
    elif meant := nearest_key(name, TOP_KEYS) or _leading_key(entry.key):
        report.error(entry.line, f"{fault} Did you mean `{meant}`?")
    elif not entry.key.isprintable():
        report.error(entry.line, f"{fault} Remove its invisible characters.")
    elif holds_conditions:
        report.error(entry.line, f"{fault} It holds conditions, so did you mean `match`?")
    else:
        report.warn(entry.line, f"{fault} It is ignored, so remove it or make it a `#` comment.")


def _leading_key(written: str) -> str | None:
    """The key in a line that lost its own colon, as in `runs npm run db:reset`, or in `match.tool:`."""
    key = TOP_KEYS.get(folded(written.replace(".", " ").partition(" ")[0]))
    return key.name if key else None
