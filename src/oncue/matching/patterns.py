"""Finds which of many substrings, regexes and names a text matches.

One RE2 pass finds every pattern's clues. Most patterns are their own clue; the rest are confirmed one by one.
"""

import re
import time
from collections.abc import Iterable
from fnmatch import fnmatchcase
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, NamedTuple

from oncue.matching.code_units import merged, to_units
from oncue.matching.conditions import Pattern
from oncue.matching.globs import expand_braces
from oncue.matching.js_regex import for_re2, for_regex
from oncue.matching.re2_search import Clue, ClueSet, compile_single, first_match
from oncue.matching.regex_clues import alternatives, reduce
from oncue.matching.regex_parser import parse
from oncue.matching.regex_tree import Chars, Choice, Group, Look, Node, Repeat, Series, shortest

if TYPE_CHECKING:
    import regex

_SECONDS = 1.0
_SECONDS_PER_CHARACTER = 20e-9
_SHARES = (0.005, 0.1)  # of the budget: every pattern gets a short turn first, so a runaway cannot starve the others
_LONGEST_CLUE = 48
_LARGEST_UNROLLED = 100_000
# Capitals that are not simply the upper case of their lower case, or whose lower case depends on their neighbours.
_ODD_CAPITALS = "\u0130\u03a3\u03f4\u1e9e\u2126\u212a\u212b"
_BEYOND_FFFF = b"\xf0\xf1\xf2\xf3\xf4"  # how such a character starts in UTF-8


class Found(NamedTuple):
    sure: set[Pattern]
    timed_out: set[Pattern]


class _Entry(NamedTuple):
    pattern: Pattern
    clues: frozenset[int]
    proven: bool  # finding the clues is finding the pattern


class _Subject:
    """A text in the forms that the matchers read."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.data = text.encode("utf-8", "surrogatepass")
        if not text.isascii() and any(lead in self.data for lead in _BEYOND_FFFF):
            self.data = self.units.encode("utf-8", "surrogatepass")

    @cached_property
    def units(self) -> str:
        return to_units(self.text)

    @cached_property
    def lowered(self) -> str:
        return self.text.lower()

    def has_odd_capital(self) -> bool:
        """One byte is far quicker to look for than a character, and these last bytes are rare."""
        return any(capital.encode()[-1] in self.data and capital in self.text for capital in _ODD_CAPITALS)


class PatternSet:
    """Takes patterns of the kinds contains, regex and name. Each regex must have passed `regex_error`."""

    def __init__(self, patterns: Iterable[Pattern]) -> None:
        numbers: dict[tuple[Clue, bool], int] = {}
        self._by_clue: dict[int, list[_Entry]] = {}
        for pattern in dict.fromkeys(patterns):
            clues, proven = _clues(pattern)
            own = [numbers.setdefault((clue, pattern.kind == "regex"), len(numbers)) for clue in clues or [(r"\A",)]]
            self._by_clue.setdefault(own[0], []).append(_Entry(pattern, frozenset(own), proven))
        self._any_case = {number for (_, is_regex), number in numbers.items() if not is_regex}
        self._clues = ClueSet([clue for clue, _ in numbers]) if numbers else None

    def find(self, text: str, most_seconds: float = float("inf")) -> Found:
        if self._clues is None:
            return Found(set(), set())
        budget = min(_SECONDS + _SECONDS_PER_CHARACTER * len(text), most_seconds)
        deadline = time.monotonic() + budget
        subject = _Subject(text)
        seen, unknown = self._clues.find(subject.data, deadline - budget / 2)
        if self._any_case and not text.isascii() and subject.has_odd_capital():
            seen_lowered, unknown_lowered = self._clues.find(_Subject(subject.lowered).data, deadline - budget / 4)
            seen = (seen - self._any_case) | (seen_lowered & self._any_case)
            unknown = unknown | unknown_lowered
        possible = seen | unknown
        sure, doubtful = set(), []
        for clue in possible:
            for entry in self._by_clue.get(clue, ()):
                if entry.proven and clue in seen:
                    sure.add(entry.pattern)
                elif entry.clues <= possible:
                    doubtful.append(entry.pattern)
        for share in _SHARES:
            answers = {pattern: _confirm(pattern, subject, budget * share, deadline) for pattern in doubtful}
            sure.update(pattern for pattern, answer in answers.items() if answer)
            doubtful = [pattern for pattern, answer in answers.items() if answer is None]
        return Found(sure, set(doubtful))


def _clues(pattern: Pattern) -> tuple[list[Clue], bool]:
    if pattern.kind == "regex":
        reduced = reduce(parse(pattern.text))
        whole = bool(reduced.clues) and reduced.clues[0] is reduced.relaxed
        return [tuple(map(for_re2, alternatives(clue))) for clue in reduced.clues], reduced.exact and whole
    literal = pattern.text.lower()
    if pattern.kind == "name":
        literal = max(re.split(r"(?s)[*?]|[\[{\\].*", literal), key=len)
    proven = pattern.kind == "contains" and len(literal) <= _LONGEST_CLUE
    return [("".join(map(_either_case, literal[:_LONGEST_CLUE])) or r"\A",)], proven


@lru_cache(maxsize=4096)
def _either_case(char: str) -> str:
    forms = {char, *(form for form in (char.upper(), char.title()) if form.lower() == char)}
    columns = zip(*map(to_units, forms), strict=True)
    return "".join(for_re2(Chars(merged((ord(unit), ord(unit)) for unit in column))) for column in columns)


def _confirm(pattern: Pattern, subject: _Subject, seconds: float, deadline: float) -> bool | None:
    """None when there was no time to tell."""
    if time.monotonic() >= deadline:
        return None
    if pattern.kind == "contains":
        return pattern.text.lower() in subject.lowered
    if pattern.kind == "name":
        return _has_name(pattern.text.lower(), subject.lowered)
    try:
        return _regex(pattern.text).occurs(subject, seconds, deadline)
    except (TimeoutError, MemoryError):
        return None


def _has_name(glob: str, text: str) -> bool | None:
    # Brackets are also part of real names, such as `sonnet[1m]`.
    names = expand_braces(glob)
    return None if names is None else any(name == text or fnmatchcase(text, name) for name in names)


class _Regex:
    def __init__(self, source: str) -> None:
        self._tree = parse(source)
        self._shortest = shortest(self._tree)
        reduced = reduce(self._tree)
        self._linear = compile_single(for_re2(reduced.relaxed)) if reduced.exact else None

    def occurs(self, subject: _Subject, seconds: float, deadline: float) -> bool:
        if self._shortest > len(subject.units):
            return False
        if self._linear:
            return first_match(self._linear, subject.data, (time.monotonic() + deadline) / 2) is not None
        compiled = self._backtracking
        timeout = max(0, min(seconds, deadline - time.monotonic()))
        return compiled.search(subject.units, timeout=timeout) is not None

    @cached_property
    def _backtracking(self) -> "regex.Pattern[str]":
        import regex

        # Compiling has no timeout, and writes out every required turn of a repeat.
        if _unrolled(self._tree) > _LARGEST_UNROLLED:
            raise TimeoutError
        return regex.compile(for_regex(self._tree), cache_pattern=False)


_regex = lru_cache(maxsize=2048)(_Regex)


def _unrolled(node: Node) -> int:
    match node:
        case Series() | Choice():
            return 1 + sum(map(_unrolled, node.parts))
        case Repeat():
            return (node.low + 1) * _unrolled(node.body)
        case Group() | Look():
            return _unrolled(node.body)
    return 1
