"""Today's rules over one recorded session, by the real engine. Nothing is run, asked or recorded."""

from collections.abc import Callable, Mapping
from contextlib import closing
from functools import lru_cache
from typing import Any, NamedTuple, TypeAlias

from oncue.engine import delivery
from oncue.engine.decide import decide
from oncue.engine.effects import Decision
from oncue.engine.events import Call, Event, Work
from oncue.engine.gates import LIMITS
from oncue.engine.ruleset import RuleSet
from oncue.engine.work import prompted
from oncue.history.memory import Memory
from oncue.history.meter import always_on_tokens
from oncue.history.relocation import Relocation, root_of
from oncue.history.rulebook import MOST_SNAPSHOTS, rulebook_for
from oncue.history.steps import (
    Compaction,
    ModelChange,
    Place,
    Prompt,
    Recording,
    Refused,
    Reply,
    Said,
    Session,
    Step,
    ToolCall,
    ToolResult,
    UserCommand,
)
from oncue.history.tally import Fired, Tally
from oncue.history.walk import Walk
from oncue.rules.model import EventName, Rule
from oncue.session.enforcing.changes import with_result
from oncue.session.judge import judge, observe
from oncue.session.recording import outcome_of, tokens_sent
from oncue.store.places import Places
from oncue.ui.text import estimate_tokens
from oncue.workspace.calls import describe

_EVENTS = frozenset({"input", "before_agent_start", "tool_call", "tool_result", "user_bash", "reply", "before_stop"})
# A result's conditions on these need more than was worked out for its call: expanded globs, and this call's own text.
_DESCRIBED_ANEW = frozenset({"paths", "adds"})

# From a host's own name and arguments for a tool to Pi's.
Translation: TypeAlias = Callable[[str, Mapping[str, object]], tuple[str, Mapping[str, object]]]


def is_replayed(rule: Rule) -> bool:
    """A rule on any other event has no chance to fire, and so must not count as idle or as a saving."""
    return not _EVENTS.isdisjoint(rule.events)


class Project(NamedTuple):
    """All that a replay needs, in a form that another process can be sent."""

    checkouts: tuple[str, ...]  # its own folder first
    places: Places
    trusted: bool
    translations: Mapping[str, Translation]


class Replayer:
    def __init__(self, project: Project) -> None:
        self.project = project
        self._latest: tuple[str, Memory] | None = None
        self._always_on = lru_cache(MOST_SNAPSHOTS)(_always_on)

    def locate(self, recording: Recording) -> tuple[Relocation, Memory]:
        checkouts, places, trusted, _ = self.project
        relocation = Relocation(root_of(recording.cwd, checkouts), checkouts[0])
        cwd = relocation.path(recording.cwd)
        if self._latest is None or self._latest[0] != cwd:
            self._latest = cwd, Memory(rulebook_for(cwd, checkouts[0], places, trusted))
        _, memory = self._latest
        memory.rulebook.leave_nested()
        return relocation, memory

    def replay(self, session: Session, advance: Callable[[int], None]) -> Tally:
        tally = Tally()
        for recording in session.recordings:
            relocation, memory = self.locate(recording)
            walk = _Replay(recording, memory, relocation, self.project.translations.get(recording.host))
            with closing(memory):
                walk.read(advance)
            walk.tally.price(walk.meter, self._always_on(memory.rulebook.current().ruleset, walk.standing))
            tally.merge(walk.tally)
            tally.totals["moved_sessions"] |= relocation.moves
        tally.close(session.host)
        return tally


def _always_on(ruleset: RuleSet, standing: frozenset[str]) -> int:
    return always_on_tokens(filter(is_replayed, ruleset.rules), standing)


class _Replay(Walk):
    def __init__(
        self, recording: Recording, memory: Memory, relocation: Relocation, translate: Translation | None
    ) -> None:
        super().__init__(recording, memory.rulebook.standing(recording.host))
        self._memory = memory
        self._rulebook = memory.rulebook
        self._relocation = relocation
        self._translate = translate
        self._cwd = relocation.path(recording.cwd)
        self._model = self._branch = ""
        self._compacted = False
        self._work = Work()
        self._running: dict[str, tuple[Event, Call | None]] = {}

    def take(self, step: Step) -> None:
        match step:
            case Reply():
                self._restore(step.time)
                self._model = step.model
                self._running.clear()
            case Said() if not self.recording.agent:
                self._said(step)
            case ToolCall():
                self._call(step)
            case ToolResult() if call := self._running.pop(step.id, None):
                self._result(step, *call)
            case Refused():
                self._running.pop(step.id, None)
            case Prompt():
                self._prompt(step)
            case UserCommand():
                self._user_command(step)
            case ModelChange():
                self._model = step.model
            case Place():
                self._cwd, self._branch = self._relocation.path(step.cwd), step.branch
            case Compaction():
                self._compacted = True

    def _event(self, name: EventName, **fields: Any) -> Event:
        return Event(name, self._cwd, model=self._model, host=self.recording.host, branch=self._branch, **fields)

    def _count(self, name: EventName, time: float) -> None:
        self.tally.events[name] += self.counts(time)

    def _is_heard(self, name: EventName, time: float) -> bool:
        """Counts an event, and says whether any rule listens for it. oncue's own guards hear every call."""
        self._count(name, time)
        return bool(self._rulebook.current().ruleset.on(name).rules)

    def _judged(self, event: Event, described: Call | None = None) -> Decision:
        return judge(self._rulebook, observe(self._rulebook, event, self.context, described), self.context)

    def _prompt(self, prompt: Prompt) -> None:
        time, text, opens_run = prompt
        self._restore(time)
        if self._is_heard("input", time):
            event = self._event("input", text=text, source="interactive")
            typed = self._judged(event)
            self._apply(time, event, typed, text)
            if typed.answer is not None:
                return
            text = typed.prompt or text
        event = self._event("before_agent_start", text=text, opens_run=opens_run)
        self._work = prompted(self._work, event)
        if self._is_heard(event.name, time):
            self._apply(time, event, self._judged(event), text)

    def _user_command(self, step: UserCommand) -> None:
        event = self._event("user_bash", tool="bash", input=self._relocation.input({"command": step.command}))
        self._count(event.name, step.time)
        self._apply(step.time, event, self._judged(event), event.command)

    def _call(self, step: ToolCall) -> None:
        tool, arguments = self._translate(step.tool, step.input) if self._translate else (step.tool, step.input)
        event = self._event("tool_call", tool=tool, input=self._relocation.input(arguments))
        self._count(event.name, step.time)
        decision, call = self._memory.judge_call(event, self.context)
        self._apply(step.time, event, decision, _subject(arguments))
        if decision.blocks:
            return
        if decision.command is None:
            self._running[step.id] = event, call
        else:
            self._running[step.id] = event._replace(input={**event.input, "command": decision.command}), None

    def _result(self, step: ToolResult, event: Event, call: Call | None) -> None:
        event = event._replace(name="tool_result", result=step.text, failed=step.failed)
        if self._is_heard(event.name, step.time):
            keys = self._rulebook.current().ruleset.on(event.name).finders.targets
            decision = self._judged(event, call if _DESCRIBED_ANEW.isdisjoint(keys) else None)
            self._apply(step.time, event, decision, _subject(event.input))
        if (ruleset := self._rulebook.current().ruleset).on("before_stop").rules:
            counted = self._memory.as_work(call or describe(event, ruleset))
            self._work = with_result(self._work, event, counted, [ruleset])

    def _said(self, said: Said) -> None:
        if said.text and self._is_heard("reply", said.time):
            self._gate("reply", said)
        if said.is_last and self._is_heard("before_stop", said.time):
            self._gate("before_stop", said)

    def _gate(self, name: EventName, said: Said) -> None:
        event = self._event(name, says=said.text, work=self._work)
        decision, self._work = LIMITS[name](self._judged(event), self._work)
        self._apply(said.time, event, decision, said.text)

    def _restore(self, time: float) -> None:
        if self._compacted:
            self._compacted = False
            state, event = self.context.state(), self._event("before_agent_start")
            lost = delivery.lost(self._rulebook.current().ruleset.rules, state)
            self._apply(time, event, decide(lost, state, event, Call()), "")

    def _apply(self, time: float, event: Event, decision: Decision, subject: str) -> None:
        if not decision.matches:
            return
        context = self.context
        in_system = decision.state.system[len(context.contents.lasting.system) :]
        if decision.deliver or decision.switches or in_system:
            context.advance(decision.state, decision.deliver)
        if decision.deliver or decision.annotations:
            context.add(estimate_tokens(delivery.render(decision.deliver) + "".join(decision.annotations)))
        if decision.held_by and not decision.blocks and self.counts(time):
            self.meter.hold(decision.held_by)
        for match in decision.matches:
            tokens = sum(tokens_sent(match, action, decision) for action in match.actions)
            if match.rule.name in in_system:
                tokens = estimate_tokens(delivery.render(delivery.parts_of(match.rule)))
                context.add_to_system(tokens)
            if self.counts(time):
                outcomes = tuple((action.type, outcome_of(match, action, decision)) for action in match.actions)
                patterns = "; ".join(dict.fromkeys(map(str, match.reasons)))
                where = (event.host, self.recording.session, event.tool or event.name)
                self.tally.add(Fired(time, match.rule.name, outcomes, *where, patterns, tokens, subject))


def _subject(arguments: Mapping[str, object]) -> str:
    return str(arguments.get("command") or arguments.get("path") or arguments.get("patch") or "")
