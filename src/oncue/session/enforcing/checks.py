"""From a decision's checks to what the model hears of them, which is nothing when they pass."""

import os
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple, TypeAlias

from oncue.engine import delivery, wording
from oncue.engine.effects import Check, Decision, Match, Stop
from oncue.engine.events import Event
from oncue.rules.checks import PATHS
from oncue.session.enforcing.ledger import Ledger
from oncue.session.enforcing.running import Failure, Runner
from oncue.session.enforcing.scripts import changed_files, changed_scripts, own_output
from oncue.session.ports import Person
from oncue.store.places import shorten
from oncue.ui.text import printable
from oncue.workspace.workspace import Workspace

_FILE_KEYS = frozenset({"paths", "adds", "changed"})

# Given a question and the changed scripts that it is about: None if the user agrees, or else the refusal.
Consent: TypeAlias = Callable[[Stop, Mapping[str, float]], Stop | None]


class Checker(NamedTuple):
    workspace: Workspace
    ledger: Ledger
    person: Person
    runner: Runner
    consent: Consent | None = None  # for a host in which oncue has no dialog

    def settle(self, event: Event, decision: Decision) -> Decision:
        outcomes: dict[str, str] = {}
        stops = []
        for check in decision.checks:
            outcome, stop = self._outcome(check, event, self._paths(check, event, decision.matches))
            if outcomes.get(check.rule.name) != "failed":
                outcomes[check.rule.name] = outcome
            stops += [stop] if stop else []
        decision = decision._replace(outcomes=outcomes)
        if event.name == "tool_result":
            return decision._replace(annotations=(*decision.annotations, *map(wording.after_check, stops)))
        return decision._replace(blocks=(*decision.blocks, *stops))

    def _paths(self, check: Check, event: Event, matches: Sequence[Match]) -> list[str]:
        """A file that is reached by a link is given once. After the fact, one that is gone has nothing to check."""
        keys = {reason.key for match in matches if match.rule is check.rule for reason in match.reasons}
        named = [path for path in check.paths if "\0" not in path]
        if PATHS in check.action.command and not keys & _FILE_KEYS and (event.command or not named):
            changed = changed_files(self.ledger.read(self.person), check.rule.root)
            named = list(filter(os.path.isfile, [*named, *changed]))
        paths = {os.path.realpath(path): path for path in reversed(named)}
        return sorted(path for path in paths.values() if event.name == "tool_call" or os.path.isfile(path))

    def _outcome(self, check: Check, event: Event, paths: list[str]) -> tuple[str, Stop | None]:
        if PATHS in check.action.command and not paths:
            if event.name == "tool_call":
                why = f"oncue has seen no changed file to give it as {PATHS}."
                self.person.notify(f"The check of {check.rule.name} was not run: {why}", "warning")
            return "skipped", None
        if refusal := self._refusal(check):
            if event.name == "tool_call":
                return "skipped", refusal
            self.person.notify(f"The check of {check.rule.name} was not run. {refusal.message}", "warning")
            return "skipped", None
        with self.person.working():
            failure = self.runner.run(check, paths)
        ruleset = self.workspace.current().ruleset
        self._approve(own_output(check, self.ledger.read(self.person), ruleset, self.ledger.start()))
        if failure is None:
            return "passed", None
        if self.runner.cancelled and event.name != "tool_call":
            return "skipped", None
        return "failed", Stop(check.rule.name, check.subject, _report(check, failure))

    def _refusal(self, check: Check) -> Stop | None:
        workspace, person = self.workspace, self.person
        scripts = changed_scripts(check, self.ledger.read(person), workspace.current().ruleset, self.ledger.start())
        if not scripts:
            return None
        names = ", ".join(shorten(path, workspace.cwd, workspace.places.home) for path in sorted(scripts))
        why = f"The agent or someone else has changed {names}, which this check would run outside the host's sandbox."
        question = Stop(check.rule.name, check.action.command, why)
        if refusal := (self.consent or self._ask)(question, scripts):
            return refusal._replace(subject=check.subject)
        self._approve(scripts)
        return None

    def _approve(self, files: Mapping[str, float]) -> None:
        self.ledger.revise(lambda work: work._replace(approved={**work.approved, **files}), self.person)

    def _ask(self, question: Stop, _: Mapping[str, float]) -> Stop | None:
        if not self.person.present:
            return wording.unanswered(question)
        return None if self.person.confirm(*wording.question(question)) else wording.refused(question)


def _report(check: Check, failure: Failure) -> str:
    output = delivery.escaped(printable(failure.output.replace("\r\n", "\n").replace("\r", "\n")))
    lead = f"The check `{check.action.command}` {failure.how}" + (f":\n{output}" if output else ".")
    return f"{lead}\n\n{check.action.text or check.rule.full_body}".strip()
