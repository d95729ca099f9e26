"""One event from a host other than Pi, judged with that host's fallbacks. `runtime.py` shows how to get one."""

import os
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

from oncue.engine import delivery, wording
from oncue.engine.effects import Decision
from oncue.engine.events import Event
from oncue.hosts import capabilities
from oncue.hosts.portable import confirming, overflow, standing
from oncue.hosts.portable.bystander import Bystander
from oncue.hosts.portable.caller import Caller, Outcome
from oncue.hosts.portable.conversation import RecordedConversation
from oncue.hosts.portable.project import Resident
from oncue.hosts.portable.record import Record, digest
from oncue.rules.model import Action, EventName
from oncue.session.enforcing.running import Runner
from oncue.session.news import listed, located
from oncue.ui.text import printable
from oncue.workspace.workspace import Snapshot

_REMEMBERED_NOTICES = 50
_TRANSFORMED = "The user's message is shorthand for the request below. Act on this instead:"


class Exchange:
    """Tools and their arguments go by Pi's names: `bash {command}`, `read {path}`, `write {path, content}`,
    `edit {path, oldText, newText}` and `apply_patch {patch}`. Any other tool keeps the host's.
    """

    def __init__(self, caller: Caller, resident: Resident, record: Record, person: Bystander, runner: Runner) -> None:
        self._runner = runner
        self.record = record
        self._caller = caller
        self._host = capabilities.HOSTS[caller.host]
        self._resident = resident
        self._session = resident.session
        self._workspace = resident.session.workspace
        self._person = person
        self._conversation = RecordedConversation(record, self._native, caller.usage)
        record.model = caller.model or record.model
        self._workspace.follow_host_trust(caller.trusts_project)
        # Another process may have judged some of the session's events.
        if folders := [folder for folder in record.reached if folder not in resident.reached]:
            resident.reached.update(folders)
            self._workspace.reach(folders)

    def start(self) -> Outcome:
        """A session or subagent begins, or goes on after `record.compacted()`."""
        self._session.announce(self._workspace.current(thorough=True), self._person)
        self._brief()
        return self._outcome(context=self._take((), self._host.prompt_cap))

    def prompt(self, text: str) -> Outcome:
        self._infer_turn()
        typed = self._decide("input", text=text, source="interactive")
        if typed.answer is not None:
            return self._outcome(typed, refusal=printable(typed.answer))
        self._brief()
        decision = self._decide("before_agent_start", text=text if typed.prompt is None else typed.prompt)
        self._session.note_start()
        beside = typed.prompt is not None and capabilities.gap(self._caller.host, "transform")
        context = self._take([f"{_TRANSFORMED}\n\n{typed.prompt}"] if beside else (), self._host.prompt_cap)
        return self._outcome(typed, decision, context=context, prompt=None if beside else typed.prompt)

    def call(self, tool: str, arguments: Mapping[str, object], cwd: str) -> Outcome:
        """Advice that does not hold the call waits for its result, the earliest that any host shows it to the model."""
        event = self._event("tool_call", tool=tool, input=arguments)._replace(cwd=cwd)
        self._infer_turn()
        if self.record.held and confirming.identity(event) in self.record.held:
            # The repeat of a held call shows that a turn has passed, whatever the host has said.
            self.record.next_turn()
        decision = self._session.weigh(event, self._conversation, self._person)
        decision = confirming.settle(decision, event, self.record, self._caller.can_ask, self._workspace.places)
        decision = self._enforced(event, decision)
        if not decision.blocks and not decision.held_by:
            return self._outcome(decision, question=confirming.question(decision.confirms), command=decision.command)
        if not decision.blocks:
            self.record.held.append(confirming.identity(event))
        reasons = [wording.blocked([stop]) for stop in decision.blocks] or [wording.held(decision)]
        if self._host.cuts_refusals:
            reason = "\n\n".join(reasons)
            return self._outcome(decision, refusal=reason, context=self._take((), self._host.result_cap))
        return self._outcome(decision, refusal=self._take(reasons, self._host.result_cap))

    def result(
        self, tool: str, arguments: Mapping[str, object], cwd: str, text: str, failed: bool | None, carries: bool = True
    ) -> Outcome:
        """`carries` is false for a result to which the host will add no text."""
        event = self._event("tool_result", tool=tool, input=arguments, result=text, failed=failed)._replace(cwd=cwd)
        confirming.ran(event, self.record)
        decision = self._judged(event)
        if self.record.briefed_for != self.record.model:
            self._brief()
        if start := self._resident.standing:
            for leak in standing.leaks_further_down(self._caller, start, self._snapshot()):
                self.warn_once(located(leak, self._workspace))
        notes = list(dict.fromkeys(decision.annotations))
        return self._outcome(decision, context=self._take(notes, self._host.result_cap) if carries else "")

    def stop(self, says: str) -> Outcome:
        """The agent is about to finish with this reply. A refusal sends it back; advice waits for its next turn."""
        decisions = []
        for name in ("reply", "before_stop"):
            decisions.append(decision := self._decide(name, says=says))
            if decision.blocks:
                # The refusal of a reply ends in one sentence for all its rules.
                groups = [decision.blocks] if name == "reply" else [(stop,) for stop in decision.blocks]
                reason = self._take([wording.refusal(name, stops) for stops in groups], self._host.prompt_cap)
                self.record.next_turn()
                return self._outcome(*decisions, refusal=reason)
        return self._outcome(*decisions)

    def warn_once(self, text: str) -> None:
        """With the next outcome, unless this session has heard it."""
        if digest(text) not in self.record.told:
            self.record.told.append(digest(text))
            self._person.notify(text, "warning")

    def _event(self, name: EventName, **fields: Any) -> Event:
        return Event(name, self._workspace.cwd, model=self.record.model, host=self._caller.host, **fields)

    def _decide(self, name: EventName, **fields: Any) -> Decision:
        return self._judged(self._event(name, by_agent=bool(self._caller.agent), **fields))

    def _judged(self, event: Event) -> Decision:
        return self._enforced(event, self._session.weigh(event, self._conversation, self._person))

    def _enforced(self, event: Event, decision: Decision) -> Decision:
        consent = partial(confirming.consent, event, self._workspace.places)
        decision = self._session.enforce(event, decision, self._person, self._runner, consent)
        self._session.note(event, decision)
        return decision

    def _infer_turn(self) -> None:
        """Where the host does not say when the model is called, anything new after an answer is a new turn."""
        if self.record.turn_is_over:
            self.record.next_turn()

    def _take(self, notes: Sequence[str], cap: int | None) -> str:
        text = self._conversation.take(notes, cap, partial(overflow.save, self._workspace.places))
        has_aged = bool(self.record.sent or self.record.named)
        self.record.turn_is_over = has_aged and not capabilities.has(self._caller.host, "batches")
        return text

    def _brief(self) -> None:
        """Queues what should always be in the context, and is not."""
        self.record.briefed_for = self.record.model
        known = self._resident.standing.problems if self._resident.standing else ()
        now = self._resident.standing = self._read_standing()
        snapshot = self._snapshot()
        if new := [problem for problem in now.problems if problem not in known and problem not in snapshot.errors]:
            self._person.notify(listed([located(problem, self._workspace) for problem in new], "\n"), "warning")
        self._session.restore(self._event("before_agent_start"), self._conversation, self._person)
        rules = snapshot.ruleset.on("before_agent_start").rules
        staying = [rule for rule in rules if any(action.into == "system" for action in rule.actions)]
        state = self._conversation.state()
        lost = [
            part for rule in staying if delivery.attribute(rule.name) in state.ever for part in delivery.parts_of(rule)
        ]
        self._conversation.queue([r for r in (*now.additions, *lost) if delivery.is_due(r, Action("inject"), state)])

    def _read_standing(self) -> standing.Standing:
        return standing.at_start(self._workspace, self._caller, self.record.model)

    def _native(self) -> frozenset[str]:
        at_start = self._resident.standing or self._read_standing()
        return at_start.native.union(standing.further_down(self._workspace, self._caller, at_start, self._snapshot()))

    def _snapshot(self) -> Snapshot:
        """As this event found it, without another look at every file."""
        return self._session.snapshot or self._workspace.current()

    def _outcome(self, *decisions: Decision, **fields: Any) -> Outcome:
        self._remember_reach()
        notices, self._person.notices = self._person.notices, []
        if self._resident.is_new:
            # A new process has forgotten what the last one said about the files. What a rule says is always news.
            by_rules = Bystander()
            for decision in decisions:
                for notice in decision.notices:
                    by_rules.notify(*notice)
            notices = [n for n in notices if n in by_rules.notices or digest(n) not in self.record.told]
        self.record.told = list(dict.fromkeys([*self.record.told, *map(digest, notices)]))[-_REMEMBERED_NOTICES:]
        self._resident.is_new = False
        return Outcome(notices=tuple(notices), **fields)

    def _remember_reach(self) -> None:
        if snapshot := self._session.snapshot:
            scopes = (entry.file.found.scope for entry in snapshot.entries)
            folders = {scope.root for scope in scopes if scope.nested}
            folders.update(os.path.dirname(file.rule.file) for file in snapshot.nested)
            self.record.reached = sorted(folders.union(self.record.reached))
