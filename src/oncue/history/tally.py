"""The sums that a report is made of. Their size depends on the rules, and not on the length of the history."""

from collections import Counter, defaultdict
from typing import NamedTuple

from oncue.history.meter import Cost, Meter
from oncue.history.timeline import Timeline

MOST_RECENT = 10
MOST_STOPPED = 200
MOST_DAMAGED = 20
_LONGEST_SUBJECT = 300

# What a firing came to, the weightiest first.
KINDS = ("blocked", "asked", "held", "sent", "applied", "in context")
_KIND_OF = {kind: kind for kind in KINDS} | {"approved": "asked", "not run": "asked", "in system": "in context"}


class Fired(NamedTuple):
    """One rule on one event."""

    time: float
    rule: str
    outcomes: tuple[tuple[str, str], ...]  # each action, and what came of it in the journal's words
    host: str
    session: str
    on: str  # the tool or event
    patterns: str
    tokens: int
    subject: str = ""  # the command, path or prompt, which may be a secret

    @property
    def kind(self) -> str:
        if self.tokens and self.outcomes == (("inject", "in system"),):
            return "sent"
        return min((_KIND_OF.get(outcome, "applied") for _, outcome in self.outcomes), key=KINDS.index)


class Damage(NamedTuple):
    file: str
    lines: int
    first_line: int


class RuleTally:
    def __init__(self) -> None:
        self.kinds: Counter[str] = Counter()
        self.outcomes: Counter[tuple[str, str]] = Counter()
        self.sessions = self.tokens = self.hold_cost = 0
        self.first, self.last = float("inf"), 0.0
        self.recent: list[Fired] = []

    def merge(self, other: "RuleTally") -> None:
        self.kinds.update(other.kinds)
        self.outcomes.update(other.outcomes)
        self.sessions += other.sessions
        self.tokens += other.tokens
        self.hold_cost += other.hold_cost
        self.first, self.last = min(self.first, other.first), max(self.last, other.last)
        self.recent = _latest(self.recent + other.recent, MOST_RECENT)


class Tally:
    """Each session fills one of its own, and those are merged."""

    def __init__(self) -> None:
        self.hosts: Counter[str] = Counter()
        self.events: Counter[str] = Counter()
        self.totals: Counter[str] = Counter()
        self.costs: dict[str, Cost] = defaultdict(Cost)
        self.rules: dict[str, RuleTally] = defaultdict(RuleTally)
        self.stopped: list[Fired] = []
        self.damaged: list[Damage] = []
        self.unread: list[str] = []
        self.timeline = Timeline()

    def add(self, fired: Fired) -> None:
        rule, kind = self.rules[fired.rule], fired.kind
        rule.kinds[kind] += 1
        for outcome in fired.outcomes:
            rule.outcomes[outcome] += 1
        rule.tokens += fired.tokens
        rule.first, rule.last = min(rule.first, fired.time), max(rule.last, fired.time)
        self.timeline.add(fired.time, (fired.rule, kind))
        if kind == "in context":
            return
        if len(fired.subject) > _LONGEST_SUBJECT:
            fired = fired._replace(subject=fired.subject[:_LONGEST_SUBJECT] + " …")
        rule.recent = [*rule.recent[1 - MOST_RECENT :], fired]
        if kind in ("blocked", "asked"):
            self.stopped = [*self.stopped[1 - MOST_STOPPED :], fired]

    def price(self, meter: Meter, always_on_tokens: int) -> None:
        meter.finish()
        costs = {
            "always_on": meter.always_on(always_on_tokens),
            "rule_text": meter.text,
            "holds": meter.holds,
            "cache_lost": Cost(meter.cache_lost),
        }
        self.costs.update(costs)
        self.totals.update(requests=meter.requests, extra_requests=meter.extra_requests)
        for name, cost in meter.holds_by_rule.items():
            self.rules[name].hold_cost = cost

    def close(self, host: str) -> None:
        """Counts all that is in it as one session."""
        self.hosts[host] = 1
        for rule in self.rules.values():
            rule.sessions = 1
        if self.costs:
            with_rules = sum(cost.weighted for name, cost in self.costs.items() if name != "always_on")
            self.totals.update(priced_sessions=1, costlier_sessions=int(with_rules > self.costs["always_on"].weighted))

    def merge(self, other: "Tally") -> None:
        self.hosts += other.hosts
        self.events += other.events
        self.totals += other.totals
        for name, cost in other.costs.items():
            self.costs[name] = self.costs[name].plus(cost)
        for name, rule in other.rules.items():
            self.rules[name].merge(rule)
        self.stopped = _latest(self.stopped + other.stopped, MOST_STOPPED)
        self.damaged = sorted(self.damaged + other.damaged)[:MOST_DAMAGED]
        self.unread += other.unread
        self.timeline.merge(other.timeline)


def _latest(firings: list[Fired], most: int) -> list[Fired]:
    return sorted(firings, key=lambda fired: (fired.time, fired.session))[-most:]
