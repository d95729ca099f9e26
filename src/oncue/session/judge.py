"""One event through the engine, with the facts from disk that it needs. Nothing is asked, run or recorded."""

from collections.abc import Callable
from typing import NamedTuple

from oncue.engine.builtins import builtin_matches
from oncue.engine.decide import decide
from oncue.engine.effects import Decision, Match
from oncue.engine.events import Call, Event, State
from oncue.engine.work import as_call
from oncue.rules.model import GUARD_ACTIONS
from oncue.session import screening
from oncue.session.ports import Conversation
from oncue.workspace.branches import branch_at, branches_of
from oncue.workspace.calls import describe
from oncue.workspace.workspace import Snapshot, Workspace


class Scene(NamedTuple):
    """An event with all that is known about it, and the rules that it brings into play."""

    event: Event
    call: Call
    snapshot: Snapshot


def observe(workspace: Workspace, event: Event, conversation: Conversation, described: Call | None = None) -> Scene:
    """`described` is what the call does, where that is known already."""
    snapshot = workspace.current(thorough=event.name in ("input", "before_agent_start"))
    call = Call()
    if described is not None:
        call = described
    elif event.tool:
        call = describe(event, snapshot.ruleset)
        named = [file.path for file in call.files if not file.swept]
        if workspace.reach([*named, *call.inner_projects, *(command.cwd for command in call.commands)]):
            snapshot = workspace.current()
            call = describe(event, snapshot.ruleset)
    elif event.name == "before_stop":
        call = as_call(event.work)
    index = snapshot.ruleset.on(event.name)
    if index.needs_usage:
        size, fill = conversation.usage()
        event = event._replace(session_size=size, context_fill=fill)
    if "branch" in index.finders.targets and not event.branch:
        by_file_tool = event.tool and call.files and not call.commands
        event = event._replace(branch=branch_at(call.files[0].path if by_file_tool else event.cwd))
        call = call._replace(branches=branches_of(call))
    return Scene(event, call, snapshot)


def judge(
    workspace: Workspace,
    scene: Scene,
    conversation: Conversation,
    from_outside: Callable[[Scene], list[Match]] = lambda _: [],
) -> Decision:
    """`from_outside` adds the matches that do not come from this workspace's rules."""
    return judge_matches(workspace, scene, matches_in(workspace, scene), conversation, from_outside)


def judge_matches(
    workspace: Workspace,
    scene: Scene,
    own: list[Match],
    conversation: Conversation,
    from_outside: Callable[[Scene], list[Match]] = lambda _: [],
) -> Decision:
    """As `judge`, for a caller that has the scene's `matches_in` already."""
    event, call, snapshot = scene
    matches = _merged(own, from_outside(scene))
    needs_state = event.name == "tool_call" and snapshot.ruleset.switches_tools
    needs_state |= any(action.type in ("inject", "tools") for match in matches for action in match.actions)
    decision = decide(matches, conversation.state() if needs_state else State(), event, call)
    if decision.command is None:
        return decision
    rewritten = observe(workspace, event._replace(input={**event.input, "command": decision.command}), conversation)
    matches = _merged(matches_in(workspace, rewritten), from_outside(rewritten))
    guards = [match for match in matches if any(action.type in GUARD_ACTIONS for action in match.actions)]
    again = decide(guards, State(), rewritten.event, rewritten.call)
    # The user is asked about the command that would really run.
    asked_again = {stop.rule for stop in again.confirms}
    return decision._replace(
        matches=(*decision.matches, *(match for match in guards if match.rule.name not in decision.fired)),
        blocks=decision.blocks or again.blocks,
        confirms=(*(stop for stop in decision.confirms if stop.rule not in asked_again), *again.confirms),
    )


def judge_shortcut(scene: Scene) -> Decision | None:
    """What the input rules make of a `!` line, if one of them claims it."""
    line = scene.event._replace(name="input", text=f"!{scene.event.command}", tool="", input={}, source="interactive")
    decision = decide(scene.snapshot.ruleset.shortcuts.match(line, Call()), State(), line, Call())
    return decision if decision.prompt is not None or decision.answer is not None else None


def matches_in(workspace: Workspace, scene: Scene) -> list[Match]:
    event, call, snapshot = scene
    if event.unfinished:
        return [m for m in snapshot.ruleset.streamed.match(event, call) if m.rule.name not in event.work.interrupted]
    barrier = screening.screen(workspace, event, call) if screening.applies(snapshot, event) else []
    own = builtin_matches(snapshot.protected, event, call)
    return [*own, *barrier, *snapshot.ruleset.on(event.name).match(event, call)]


def _merged(own: list[Match], others: list[Match]) -> list[Match]:
    """The user's rules are part of every workspace, and must act once."""
    if not others:
        return own
    by_rule: dict[tuple[str, str], Match] = {}
    for match in [*own, *others]:
        by_rule.setdefault((match.rule.file or str(match.actions), match.rule.name), match)
    return sorted(by_rule.values(), key=lambda match: -match.rule.priority)
