"""What really fired, from the journal. It counts no requests, so those come from each session's own file."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from oncue.engine.ruleset import RuleSet
from oncue.history.meter import always_on_tokens
from oncue.history.replay import Project, Replayer
from oncue.history.steps import Compaction, Recording, Reply, Session, Step
from oncue.history.tally import Fired, Tally
from oncue.history.walk import Walk
from oncue.store.journal import Firing


class _Sizes(NamedTuple):
    """Of today's rules, in tokens."""

    by_rule: Mapping[str, int]
    always_on: int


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
    sizes_of = lru_cache(1)(_sizes_of)
    recordings = {(session.host, session.name): session.recordings[0] for session in sessions}
    for (host, name), rows in groupby(firings, key=lambda firing: (firing.host, firing.session)):
        fired = list(_by_event(rows))
        if recording := recordings.get((host, name)):
            rulebook = replayer.locate(recording)[1].rulebook
            standing = rulebook.standing(host)
            sizes = sizes_of(rulebook.current().ruleset, standing)
            tally = _Journalled(recording, standing, sizes, fired).priced(advance)
        else:
            tally = Tally()
        for one in fired:
            tally.add(one)
        tally.close(host)
        total.merge(tally)
    return total


def _sizes_of(ruleset: RuleSet, standing: frozenset[str]) -> _Sizes:
    rules = {rule.name: rule for rule in ruleset.rules}
    by_rule = {name: always_on_tokens([rule]) for name, rule in rules.items()}
    return _Sizes(by_rule, always_on_tokens(rules.values(), standing))


def _by_event(firings: Iterable[Firing]) -> Iterator[Fired]:
    for (time, rule), group in groupby(firings, key=lambda firing: (firing.time, firing.rule)):
        rows = list(group)
        first, outcomes = rows[0], tuple((row.action, row.outcome) for row in rows)
        where = (first.host, first.session, first.tool or first.event)
        yield Fired(time, rule, outcomes, *where, first.patterns, sum(row.tokens for row in rows))


class _Journalled(Walk):
    def __init__(self, recording: Recording, standing: frozenset[str], sizes: _Sizes, fired: Sequence[Fired]) -> None:
        super().__init__(recording, standing)
        self._sizes = sizes
        self._waiting = deque(fired)
        self._in_system: set[str] = set()
        self._others: dict[str, int] = {}  # the texts of rules that are gone since, or belong to a folder further down

    def priced(self, advance: Callable[[int], None]) -> Tally:
        self.read(advance)
        self._catch_up(float("inf"))
        self.tally.price(self.meter, self._sizes.always_on + sum(self._others.values()))
        return self.tally

    def take(self, step: Step) -> None:
        if isinstance(step, Reply | Compaction):
            self._catch_up(step.time)

    def _catch_up(self, time: float) -> None:
        while self._waiting and self._waiting[0].time < time:
            fired = self._waiting.popleft()
            if fired.rule not in self._sizes.by_rule:
                self._others[fired.rule] = max(fired.tokens, self._others.get(fired.rule, 0))
            # The journal has the size of injected messages only.
            size = self._sizes.by_rule.get(fired.rule, 0)
            if added := fired.tokens or (size if ("annotate", "applied") in fired.outcomes else 0):
                self.context.add(added)
            if ("inject", "in system") in fired.outcomes and fired.rule not in self._in_system:
                self._in_system.add(fired.rule)
                self.context.add_to_system(size)
            if fired.kind == "held":
                self.meter.hold([fired.rule])
