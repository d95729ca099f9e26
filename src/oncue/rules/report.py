"""Collects the problems of one file, so that a reading reports them all."""

from collections.abc import Callable, Iterator, Mapping
from typing import ParamSpec, TypeVar

from oncue.problems import Problem, shown
from oncue.rules.keys import Key, folded
from oncue.rules.model import Reading, Rule
from oncue.rules.nodes import Entry, Map, Mistake

P = ParamSpec("P")
T = TypeVar("T")


class Report:
    def __init__(self, file: str) -> None:
        self.file = file
        self.problems: list[Problem] = []
        self.has_errors = False

    def error(self, line: int, message: str) -> None:
        self.problems.append(Problem(self.file, line, "error", message))
        self.has_errors = True

    def warn(self, line: int, message: str) -> None:
        self.problems.append(Problem(self.file, line, "warning", message))

    def reading(self, rule: Rule | None, is_guard: Callable[[], bool]) -> Reading:
        """Any error gives no rule, since what is left of a rule may match more than its author meant."""
        problems = tuple(sorted(dict.fromkeys(self.problems), key=lambda problem: problem.line))
        return Reading(None, problems, is_guard()) if self.has_errors else Reading(rule, problems)

    def attempt(self, read: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T | None:
        """The result, or None once its mistake is recorded."""
        try:
            return read(*args, **kwargs)
        except Mistake as mistake:
            self.error(mistake.line, mistake.message)
            return None

    def known(
        self, node: Map, keys: Mapping[str, Key], unknown: Callable[[Entry, "Report"], None]
    ) -> Iterator[tuple[Key, Entry]]:
        """Each entry that is one of the keys, with that key. The others go to `unknown`."""
        seen: dict[str, int] = {}
        for entry in node.entries:
            key = keys.get(entry.key) or keys.get(folded(entry.key))
            if key is None:
                unknown(entry, self)
            elif key.name in seen:
                self.error(entry.line, f"{shown(entry.key)} is already set on line {seen[key.name]}. Keep one.")
            else:
                seen[key.name] = entry.line
                yield key, entry
