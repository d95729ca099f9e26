"""What would happen on an event, as the first of a session. Nothing is asked, run or recorded."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple, cast

from oncue.engine.decide import decide
from oncue.engine.effects import Decision, Match
from oncue.engine.evaluation import YES, Evaluation
from oncue.engine.events import Event, State
from oncue.engine.ruleset import RuleSet
from oncue.engine.sightings import Sightings
from oncue.matching.conditions import Condition, Joined
from oncue.problems import Refusal
from oncue.rules.model import ACTIONS_BY_EVENT, EventName, Rule
from oncue.session.enforcing.changes import with_result, without_ignored
from oncue.session.judge import Scene, judge, judge_shortcut, observe
from oncue.session.ports import FreshConversation
from oncue.workspace.workspace import Workspace

_FIELDS: Mapping[str, type] = {
    "text": str, "tool": str, "input": dict, "result": str, "failed": bool,
    "model": str, "source": str, "host": str, "bot": str,
}  # fmt: skip


class Forecast(NamedTuple):
    scene: Scene
    decision: Decision
    waiting: tuple[Match, ...]  # rules that would fire too, were they trusted


def event_from(fields: object, cwd: str) -> Event:
    """An event as scripts write it for `explain --batch`."""
    if not isinstance(fields, dict) or not isinstance(name := fields.get("event"), str) or name not in ACTIONS_BY_EVENT:
        raise Refusal(f"An event is a JSON object whose `event` is one of: {', '.join(ACTIONS_BY_EVENT)}.")
    given: dict[str, Any] = {key: fields[key] for key in _FIELDS if fields.get(key) is not None}
    for key, value in given.items():
        if not isinstance(value, _FIELDS[key]):
            raise Refusal(f"`{key}` must be {({str: 'text', dict: 'an object', bool: 'true or false'})[_FIELDS[key]]}.")
    if name == "user_bash":
        given = {"input": {"command": given.get("text", "")}, **given, "tool": "bash"}
    elif name in ("tool_call", "tool_result") and not given.get("tool"):
        raise Refusal(f"A {name} event needs `tool`.")
    elif name in ("reply", "before_stop"):
        given["says"] = given.pop("text", "")
    defaults: dict[str, Any] = {"host": "pi", "source": "interactive" if name == "input" else ""}
    return Event(cast(EventName, name), cwd, opens_run=name == "before_agent_start", **{**defaults, **given})


def earlier_calls(fields: object, cwd: str) -> list[Event]:
    """The results that a `before_stop` event lists under `calls`."""
    calls = (fields.get("calls") if isinstance(fields, dict) else None) or []
    if not isinstance(calls, list) or not all(isinstance(call, dict) for call in calls):
        raise Refusal("`calls` must be a list of objects, each with `tool`, `input` and, if it failed, `failed`.")
    return [event_from({**call, "event": "tool_result"}, cwd) for call in calls]


def forecast(workspace: Workspace, event: Event, earlier: Sequence[Event] = ()) -> Forecast:
    conversation = FreshConversation()
    workspace.leave_nested()
    for result in earlier:
        _, call, snapshot = before = observe(workspace, result, conversation)
        rulesets = [snapshot.ruleset, _among(_untrusted(before), before)]
        event = event._replace(work=with_result(event.work, result, without_ignored(call, rulesets), rulesets))
    scene = observe(workspace, event, conversation)
    decision = (event.name == "user_bash" and judge_shortcut(scene)) or judge(workspace, scene, conversation)
    untrusted = _untrusted(scene)
    waiting = _among(untrusted, scene).on(event.name).match(scene.event, scene.call) if untrusted else []
    return Forecast(scene, decision, tuple(waiting))


def _untrusted(scene: Scene) -> list[Rule]:
    return [rule for entry in scene.snapshot.entries if entry.waits and (rule := entry.reading.rule)]


def if_trusted(match: Match, scene: Scene) -> Decision:
    return decide([match], State(), scene.event, scene.call)


def unmet(rule: Rule, scene: Scene) -> list[Condition]:
    """The conditions that keep the rule from firing on this event."""
    finders = _among([rule._replace(events=(scene.event.name,))], scene).on(scene.event.name).finders
    return list(_unmet(rule.condition, Evaluation(rule, Sightings(finders, scene.event, scene.call))))


def _unmet(condition: Condition, evaluation: Evaluation) -> Iterator[Condition]:
    if evaluation.truth(condition) == YES:
        return
    if isinstance(condition, Joined) and condition.operator != "not":
        for part in condition.parts:
            yield from _unmet(part, evaluation)
    else:
        yield condition


def _among(rules: list[Rule], scene: Scene) -> RuleSet:
    return RuleSet(rules, scene.snapshot.ruleset.own_programs, scene.snapshot.ruleset.home)
