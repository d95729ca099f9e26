"""What really fired, from the journal. It counts no requests, so those come from each session's own file."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby

from oncue.history.meter import always_on_tokens
from oncue.history.replay import Project, Replayer
from oncue.history.rulebook import Rulebook
from oncue.history.steps import Compaction, Recording, Reply, Session, Step
from oncue.history.tally import Fired, Tally
from oncue.history.walk import Walk
from oncue.store.journal import Firing


def priceable(sessions: Iterable[Session], firings: Iterable[Firing]) -> list[Session]:
    """The journal does not say what a fork inherited, nor which of a session's agents was sent a text."""
    journalled = {(firing.host, firing.session) for firing in firings}
    return [
        session
        for session in sessions
        if (session.host, session.name) in journalled
        and not any(recording.started or recording.agent for recording in session.recordings)
    ]


def tally_of(
    firings: Iterable[Firing], project: Project, sessions: Iterable[Session], advance: Callable[[int], None]
) -> Tally:
    """`firings` come grouped by session. Only `sessions` are priced."""
    total, replayer = Tally(), Replayer(project)
    recordings = {(session.host, session.name): session.recordings[0] for session in sessions}
    for (host, name), rows in groupby(firings, key=lambda firing: (firing.host, firing.session)):
        fired = list(_by_event(rows))
        if recording := recordings.get((host, name)):
            tally = _Journalled(recording, replayer.locate(recording)[1].rulebook, fired).priced(advance)
        else:
            tally = Tally()
        for one in fired:
            tally.add(one)
        tally.close(host)
        total.merge(tally)
    return total


def _by_event(firings: Iterable[Firing]) -> Iterator[Fired]:
    for (time, rule), group in groupby(firings, key=lambda firing: (firing.time, firing.rule)):
        rows = list(group)
        first, outcomes = rows[0], tuple((row.action, row.outcome) for row in rows)
        where = (first.host, first.session, first.tool or first.event)
        yield Fired(time, rule, outcomes, *where, first.patterns, sum(row.tokens for row in rows))


class _Journalled(Walk):
    def __init__(self, recording: Recording, rulebook: Rulebook, fired: Sequence[Fired]) -> None:
        super().__init__(recording, rulebook.standing(recording.host))
        self._rules = {rule.name: rule for rule in rulebook.current().ruleset.rules}
        self._waiting = deque(fired)
        self._in_system: set[str] = set()
        self._others: dict[str, int] = {}  # the texts of rules that are gone since, or belong to a folder further down

    def priced(self, advance: Callable[[int], None]) -> Tally:
        self.read(advance)
        self._catch_up(float("inf"))
        today = always_on_tokens(self._rules.values(), self.standing)
        self.tally.price(self.meter, today + sum(self._others.values()))
        return self.tally

    def take(self, step: Step) -> None:
        if isinstance(step, Reply | Compaction):
            self._catch_up(step.time)

    def _catch_up(self, time: float) -> None:
        while self._waiting and self._waiting[0].time < time:
            fired = self._waiting.popleft()
            rule = self._rules.get(fired.rule)
            if rule is None:
                self._others[fired.rule] = max(fired.tokens, self._others.get(fired.rule, 0))
            # The journal has the size of injected messages only.
            size = always_on_tokens([rule]) if rule else 0
            if added := fired.tokens or (size if ("annotate", "applied") in fired.outcomes else 0):
                self.context.add(added)
            if ("inject", "in system") in fired.outcomes and fired.rule not in self._in_system:
                self._in_system.add(fired.rule)
                self.context.add_to_system(size)
            if fired.kind == "held":
                self.meter.hold([fired.rule])
