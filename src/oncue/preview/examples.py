"""Runs a rule's examples through the engine, against that rule alone. Nothing is asked, run or recorded."""

import os
from collections.abc import Iterator

from oncue.engine.effects import Match
from oncue.engine.events import Call, Event
from oncue.engine.ruleset import RuleSet
from oncue.engine.work import after_result, as_call
from oncue.preview.foresight import unmet
from oncue.problems import Problem, shown
from oncue.rules.model import EventName, Example, Rule
from oncue.rules.spelling import listed
from oncue.session.judge import Scene
from oncue.ui.conditions import spelled
from oncue.workspace.calls import describe
from oncue.workspace.workspace import Snapshot


def failures(rule: Rule, snapshot: Snapshot) -> Iterator[Problem]:
    alone = snapshot._replace(ruleset=RuleSet([rule], snapshot.ruleset.own_programs, snapshot.ruleset.home))
    for example in rule.examples:
        scenes = [_scene(event, alone) for event in _events(example, rule)]
        matches = [match for scene in scenes for match in _matches(scene)]
        if example.fires != bool(matches):
            fault = _fired(matches[0]) if matches else _missed(rule, scenes)
            yield Problem(
                rule.file, example.line, "error", f"{_title(example)} {fault}. Change the rule or the example."
            )


def _scene(event: Event, snapshot: Snapshot) -> Scene:
    call = describe(event, snapshot.ruleset) if event.tool else Call()
    if event.name != "before_stop":
        return Scene(event, call, snapshot)
    # The example's call is all that the agent does before it stops.
    work = after_result(event.work, event, call, [snapshot.ruleset])
    return Scene(event._replace(tool="", input={}, work=work), as_call(work), snapshot)


def _events(example: Example, rule: Rule) -> list[Event]:
    """Those of the events that the example would bring about to which the rule listens."""
    event = Event("input", rule.root, model=example.model, branch=example.branch, host=example.host, bot=example.bot)
    if example.prompt:
        typed = event._replace(text=example.prompt, source="interactive")
        sent = event._replace(name="before_agent_start", text=example.prompt, opens_run=True)
        events = [typed] if example.prompt.startswith("!") else [typed, sent]
    elif example.reply:
        events = [event._replace(name="reply", says=example.reply)]
    else:
        tool, arguments = _call(example, rule)
        names: list[EventName] = ["tool_call", "user_bash"] if example.command else ["tool_call"]
        events = [event._replace(name=name, tool=example.tool or tool, input=arguments) for name in names]
        events.append(events[0]._replace(name="tool_result", result=example.result, failed=example.failed))
    events += [last._replace(name="before_stop") for last in events[-1:] if not example.prompt]
    return [event for event in events if event.name in rule.events and not (example.tool and event.name == "user_bash")]


def _call(example: Example, rule: Rule) -> tuple[str, dict[str, object]]:
    if example.command:
        return "bash", {"command": example.command}
    if example.write:
        return "write", {"path": _path(example.write, rule), "content": example.content}
    return "read", {"path": _path(example.read, rule)} if example.read else {}


def _path(path: str, rule: Rule) -> str:
    """Pi's tools drop a leading `@`, which in an example is part of the name."""
    return os.path.join(rule.root, path) if path.startswith("@") else path


def _matches(scene: Scene) -> list[Match]:
    event, call, snapshot = scene
    is_shortcut = event.name == "input" and event.text.startswith("!")
    return (snapshot.ruleset.shortcuts if is_shortcut else snapshot.ruleset.on(event.name)).match(event, call)


def _title(example: Example) -> str:
    kind = next((kind for kind in ("prompt", "command", "read", "write", "reply") if getattr(example, kind)), "tool")
    return f"The example {shown(f'{kind}: {getattr(example, kind)}')}"


def _fired(match: Match) -> str:
    reasons = "; ".join(dict.fromkeys(map(str, match.reasons))) or spelled(match.rule.condition)
    return f"must not fire the rule, but does. Met: {reasons}"


def _missed(rule: Rule, scenes: list[Scene]) -> str:
    if not scenes:
        return f"must fire the rule, but the rule listens only to {listed(rule.events, 'and')}"
    # With no single condition at fault, they hold, but not for one and the same command or file.
    conditions = min((unmet(rule, scene) for scene in scenes), key=len) or [rule.condition]
    return f"must fire the rule, but does not. Not met: {'; '.join(map(spelled, conditions))}"
