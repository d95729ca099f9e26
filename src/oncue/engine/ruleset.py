"""Rules compiled for matching, so that an event costs time for the rules it hits and not for all that exist."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property

from oncue.engine.effects import Match
from oncue.engine.evaluation import Evaluation
from oncue.engine.events import Call, Event
from oncue.engine.finders import Finders, Target, targets_of
from oncue.engine.shortcuts import as_shortcut
from oncue.engine.sightings import Sightings
from oncue.engine.streaming import is_streamed
from oncue.matching.conditions import Condition, Finds, Joined, Key, Within, leaves
from oncue.matching.shell.programs import Programs, load_programs
from oncue.rules.checks import PATHS
from oncue.rules.model import ACTIONS_BY_EVENT, GUARD_ACTIONS, EventName, Rule

# These hold for most events of a session, so they rule out little.
_COMMON_KEYS = frozenset({"tool", "source", "model", "cwd", "branch", "host", "bot"})


class RuleSet:
    def __init__(
        self, rules: Iterable[Rule], own_programs: Mapping[str, object], home: str, checkouts: Sequence[str] = ()
    ) -> None:
        """`checkouts` are the worktrees in which the globs hold alike, that of the rules first."""
        self.checkouts = checkouts
        self.rules = sorted(rules, key=lambda rule: -rule.priority)
        self.own_programs = own_programs
        self.home = home
        self._indexes: dict[EventName, Index] = {}

    def judges_like(self, other: "RuleSet") -> bool:
        return (self.rules, self.own_programs, self.checkouts) == (other.rules, other.own_programs, other.checkouts)

    def on(self, event: EventName) -> "Index":
        if event not in self._indexes:
            self._indexes[event] = Index([rule for rule in self.rules if event in rule.events], self)
        return self._indexes[event]

    @cached_property
    def programs(self) -> Programs:
        return load_programs(self.own_programs)

    @cached_property
    def shortcuts(self) -> "Index":
        """The input rules that claim a line which starts with `!`."""
        return Index([shortcut for rule in self.on("input").rules if (shortcut := as_shortcut(rule))], self)

    @cached_property
    def streamed(self) -> "Index":
        """The reply rules that need not wait for the reply's end."""
        return Index([rule for rule in self.on("reply").rules if is_streamed(rule)], self)

    @cached_property
    def switches_tools(self) -> bool:
        return any(action.disable for rule in self.rules for action in rule.actions)

    @cached_property
    def follows_work(self) -> bool:
        """Whether any rule needs to know what the agent has done."""
        checks = (action.type == "run" for rule in self.rules for action in rule.actions)
        return bool(self.on("before_stop").rules or self.on("reply").rules) or any(checks)


class Index:
    """The rules of one event, each filed under patterns of which one must be found for it to match."""

    def __init__(self, rules: Sequence[Rule], ruleset: RuleSet) -> None:
        self.rules = rules
        self._ungated: list[int] = []
        self._gated: dict[Target, list[int]] = defaultdict(list)
        self.needs_usage = self.guards_paths = False
        targets: list[Target] = []
        for number, rule in enumerate(rules):
            gate = _gate(rule.condition)
            if gate is None:
                self._ungated.append(number)
            for finds in gate or ():
                for target in targets_of(finds, rule.root):
                    self._gated[target].append(number)
            for leaf, _ in leaves(rule.condition):
                self.needs_usage |= isinstance(leaf, Within)
                if isinstance(leaf, Finds):
                    targets += targets_of(leaf, rule.root)
                    self.guards_paths |= leaf.key == "paths" and rule.is_guard
        self._gate_keys: set[Key] = {key for key, _, _ in self._gated}
        self.finders = Finders(targets, lambda: ruleset.programs, ruleset.home, ruleset.checkouts)

    def match(self, event: Event, call: Call) -> list[Match]:
        sightings = Sightings(self.finders, event, call)
        candidates = set(self._ungated)
        for key in self._gate_keys:
            for target in sightings.of(key):
                candidates.update(self._gated.get(target, ()))
        matches = (_match(self.rules[number], sightings) for number in sorted(candidates))
        return [match for match in matches if match]


def _match(rule: Rule, sightings: Sightings) -> Match | None:
    evaluation = Evaluation(rule, sightings)
    outcome = None if sightings.event.host in rule.native_to else evaluation.outcome()
    if outcome is None:
        return None
    sure, reasons = outcome
    allowed = ACTIONS_BY_EVENT[sightings.event.name]
    actions = tuple(a for a in rule.actions if a.type in allowed and (sure or a.type in (*GUARD_ACTIONS, "run")))
    paths = evaluation.paths() if any(PATHS in action.command for action in actions) else ()
    return Match(rule, actions, reasons, sure, paths) if actions else None


def _gate(condition: Condition) -> list[Finds] | None:
    """Leaves of which at least one must hold, or None where the condition can hold without finding anything."""
    if isinstance(condition, Finds):
        return [condition]
    if not isinstance(condition, Joined) or condition.operator == "not":
        return None
    gates = [gate for part in condition.parts if (gate := _gate(part)) is not None]
    if condition.operator == "any":
        return [finds for gate in gates for finds in gate] if len(gates) == len(condition.parts) else None
    return min(gates, key=lambda gate: any(finds.key in _COMMON_KEYS for finds in gate), default=None)
