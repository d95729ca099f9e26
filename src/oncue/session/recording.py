"""From decisions to journal rows. They are written after the host has its answer, so no call waits for the disk."""

import time
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

from oncue.engine import delivery
from oncue.engine.effects import Decision, Match
from oncue.engine.events import Event
from oncue.problems import Refusal
from oncue.rules.model import Action
from oncue.ui.text import estimate_tokens

if TYPE_CHECKING:
    from oncue.store.journal import Firing, Journal


class Recorder:
    def __init__(self, report: Callable[[str], None]) -> None:
        self._report = report
        self._reported: set[str] = set()
        self._unwritten: list[tuple[float, str, str, Event, Decision]] = []
        self._journal: Journal | None = None

    def add(self, session: str, project: str, event: Event, decision: Decision) -> None:
        if decision.matches:
            self._unwritten.append((time.time(), project, session, event, decision))

    def flush(self) -> None:
        if not self._unwritten:
            return
        from oncue.store.journal import Journal

        # Another thread may be adding to the list.
        unwritten = self._unwritten[:]
        del self._unwritten[: len(unwritten)]
        self._journal = self._journal or Journal(self._report)
        try:
            self._journal.record(firing for record in unwritten for firing in _firings(*record))
        except Refusal as refusal:
            if str(refusal) not in self._reported:
                self._reported.add(str(refusal))
                self._report(f"{refusal} Rules still apply.")


def _firings(when: float, project: str, session: str, event: Event, decision: Decision) -> Iterator["Firing"]:
    from oncue.store.journal import Firing

    for match in decision.matches:
        patterns = "; ".join(dict.fromkeys(map(str, match.reasons)))
        for action in match.actions:
            outcome = outcome_of(match, action, decision)
            tokens = tokens_sent(match, action, decision)
            where = (project, session, event.host, event.name, event.tool)
            yield Firing(when, *where, match.rule.name, action.type, outcome, patterns, tokens)


def tokens_sent(match: Match, action: Action, decision: Decision) -> int:
    """What joined the conversation. Text in the system prompt is not sent at any one moment, and is left out."""
    if action.type == "annotate":
        return estimate_tokens(action.text or match.rule.full_body)
    if action.type != "inject" or not decision.deliver:
        return 0
    return estimate_tokens(delivery.render(part for part in delivery.parts_of(match.rule) if part in decision.deliver))


def outcome_of(match: Match, action: Action, decision: Decision) -> str:
    name = match.rule.name
    if action.type == "inject":
        if name in decision.held_by:
            return "held"
        if match.rule in decision.deliver:
            return "sent"
        return "in system" if name in decision.state.system else "in context"
    if action.type == "confirm":
        if any(stop.rule == name for stop in decision.blocks):
            return "blocked"
        if decision.blocks or decision.held_by:
            return "not run"
        # A host that puts the question itself does not pass on the answer.
        return "asked" if decision.confirms else "approved"
    if action.type in ("block", "run"):
        otherwise = "let through" if action.type == "block" else decision.outcomes.get(name, "skipped")
        return "blocked" if any(stop.rule == name for stop in decision.blocks) else otherwise
    return "applied"
