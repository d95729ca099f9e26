"""One conversation with an agent, in any host: judges each event, asks the person, and keeps the journal."""

import os
from collections.abc import Iterator
from typing import TYPE_CHECKING

from oncue.engine import delivery, wording
from oncue.engine.builtins import BROKEN_GUARD
from oncue.engine.decide import decide
from oncue.engine.effects import Decision, Match, Notice, Stop
from oncue.engine.events import Call, Event
from oncue.engine.gates import LIMITS
from oncue.engine.ruleset import RuleSet
from oncue.session import news, screening, visits
from oncue.session.briefing import Briefing
from oncue.session.enforcing import enforcer
from oncue.session.enforcing.ledger import Ledger
from oncue.session.enforcing.running import Runner
from oncue.session.judge import Scene, judge, judge_shortcut, matches_in
from oncue.session.ports import Conversation, Person
from oncue.session.recording import Recorder
from oncue.store.pi_choices import is_distrusted
from oncue.workspace.workspace import Snapshot, Workspace

if TYPE_CHECKING:
    from oncue.session.enforcing.checks import Consent


class Session:
    def __init__(self, name: str, workspace: Workspace, recorder: Recorder) -> None:
        self.name = name
        self.workspace = workspace
        self.standing: frozenset[str] = frozenset()  # the texts of the files in the system prompt
        self.delegated_from: list[str] = []  # for a bot: the folders whose guards apply wherever it works
        self._recorder = recorder
        self._ledger = Ledger(name, workspace.places)
        self._own = Briefing(workspace)
        self._visited: dict[str, Briefing] = {}
        self._excused: set[str] = set()
        self._reputation: screening.Reputation | None = None

    def handle(self, event: Event, conversation: Conversation, person: Person, runner: Runner) -> Decision:
        """The final decision: every question in it has been put, so it either blocks, holds or allows."""
        decision = self._confirm(self.weigh(event, conversation, person), person)
        decision = self.enforce(event, decision, person, runner)
        if decision.blocks and person.present:
            verb = "Sent back" if event.name == "before_stop" else "Stopped"
            person.notify(f"{verb} by {news.listed([stop.rule for stop in decision.blocks])}.", "warning")
        self.note(event, decision)
        return decision

    def weigh(self, event: Event, conversation: Conversation, person: Person) -> Decision:
        """With its confirms left in, for a caller that settles them itself and then calls `enforce` and `note`."""

        def from_outside(scene: Scene) -> list[Match]:
            return [*self._by_reputation(scene, person), *self._by_other_projects(scene, conversation, person)]

        if event.name in LIMITS:
            event = event._replace(work=self._ledger.read(person))
        scene = self._own.scene(event, conversation, person)
        decision = judge(self.workspace, scene, conversation, from_outside)
        enforcer.follow(self._ledger, scene, decision, self.rulesets, person)
        self._begin(decision, conversation, person)
        return decision

    def enforce(
        self, event: Event, decision: Decision, person: Person, runner: Runner, consent: "Consent | None" = None
    ) -> Decision:
        """Runs the checks, unless the call will not run anyway, and keeps the agent from being sent back for ever."""
        if decision.checks and not (event.tool and (decision.blocks or decision.held_by)):
            from oncue.session.enforcing.checks import Checker

            decision = Checker(self.workspace, self._ledger, person, runner, consent).settle(event, decision)
        if runner.cancelled and event.name in LIMITS:
            return decision._replace(blocks=())
        return enforcer.within_limits(self._ledger, event, decision, person)

    def note(self, event: Event, decision: Decision) -> None:
        self._recorder.add(self.name, self.workspace.top, event, decision)

    def shortcut(self, event: Event, conversation: Conversation, person: Person) -> Decision | None:
        decision = judge_shortcut(self._own.scene(event, conversation, person))
        if decision:
            self._begin(decision, conversation, person)
            self.note(event._replace(name="input", tool=""), decision)
        return decision

    def restore(self, event: Event, conversation: Conversation, person: Person) -> Decision:
        """Sends again the `once` rules that compaction took away."""
        rules = [rule for rule in self.workspace.current().ruleset.rules if any(action.once for action in rule.actions)]
        if not rules:
            return Decision()
        state = conversation.state()
        decision = decide(delivery.lost(rules, state), state, event, Call())
        self._begin(decision, conversation, person)
        self.note(event, decision)
        return decision

    def prepare_for_prompts(self) -> None:
        """Builds the matchers that the first prompt would otherwise wait for."""
        for ruleset in self.rulesets:
            ruleset.on("before_agent_start").match(Event("before_agent_start", self.workspace.cwd, "-"), Call())

    def note_start(self) -> None:
        """Each host calls this with a prompt: a script that changes from then on may be the agent's work."""
        self._ledger.start()

    def announce(self, snapshot: Snapshot, person: Person) -> None:
        self._own.announce(snapshot, person)

    @property
    def snapshot(self) -> Snapshot | None:
        """The rules as the user last heard of them."""
        return self._own.announced

    @property
    def rulesets(self) -> list[RuleSet]:
        """Its own, and those of the projects that a bot has come to."""
        return [seen.ruleset for briefing in (self._own, *self._visited.values()) if (seen := briefing.announced)]

    def _by_reputation(self, scene: Scene, person: Person) -> list[Match]:
        if not os.environ.get("NMA_URLHAUS_KEY") or not screening.applies(scene.snapshot, scene.event):
            return []
        self._reputation = self._reputation or screening.Reputation()
        return self._reputation.matches(scene.event, scene.call, person)

    def _by_other_projects(self, scene: Scene, conversation: Conversation, person: Person) -> Iterator[Match]:
        """Delegating is no way round a guard. A project's advice comes only when the work reaches it."""
        if not scene.event.bot or not (scene.event.tool or scene.event.name == "before_stop"):
            return
        touched = visits.projects_touched(scene.call, self.workspace)
        for top in dict.fromkeys([*touched, *visits.projects_of(self.delegated_from, self.workspace)]):
            if top not in self._visited:
                places = self.workspace.places
                self._visited[top] = Briefing(Workspace(top, places, not is_distrusted(top, places), visiting=True))
            briefing = self._visited[top]
            briefing.workspace.reach(self.delegated_from)
            for match in matches_in(briefing.workspace, briefing.scene(scene.event, conversation, person)):
                if top in touched or match.rule.is_guard:
                    yield match

    def _begin(self, decision: Decision, conversation: Conversation, person: Person) -> None:
        if decision.deliver or decision.switches or decision.state.system:
            conversation.advance(decision.state, decision.deliver)
        sent = [Notice(f"Sent {news.listed([rule.name for rule in decision.deliver])}.")] if decision.deliver else []
        for notice in [*decision.notices, *(sent if person.present else [])]:
            person.notify(*notice)

    def _confirm(self, decision: Decision, person: Person) -> Decision:
        stops = [stop for stop in decision.confirms if not self._is_excused(stop)]
        decision = decision._replace(confirms=())
        if decision.blocks or not stops:
            return decision
        if not person.present:
            return decision._replace(blocks=tuple(map(wording.unanswered, stops)))
        if decision.held_by:
            # The call does not run this time, and its repeat will be asked about.
            return decision
        for stop in stops:
            if not person.confirm(*wording.question(stop)):
                return decision._replace(blocks=(wording.refused(stop),))
            if stop.rule == BROKEN_GUARD:
                self._excused.add(stop.message)
        return decision

    def _is_excused(self, stop: Stop) -> bool:
        """The message names the broken guards, so another one means another question."""
        return stop.rule == BROKEN_GUARD and stop.message in self._excused
