"""Counts over time in a bounded number of columns. Only periods in which something happened have one."""

import time
from collections import Counter, defaultdict

MOST_COLUMNS = 96
# Each divides the next, so that columns can be merged without splitting any.
_WIDTHS = (1, 10, 30, 60, 300, 900, 1800, 3600, 10_800, 21_600, *(86_400 * days for days in (1, 7, 28, 364, 3640)))

Cell = tuple[str, str]  # a rule, and what it did
REQUESTS: Cell = ("", "requests")


class Timeline:
    def __init__(self) -> None:
        self.width = _WIDTHS[0]
        self.columns: dict[int, Counter[Cell]] = defaultdict(Counter)
        self._zone = time.localtime().tm_gmtoff

    def add(self, when: float, cell: Cell) -> None:
        self.columns[self._start(when)][cell] += 1
        self._fit()

    def merge(self, other: "Timeline") -> None:
        if other.width > self.width:
            self._widen(other.width)
        self._take(other.columns)
        self._fit()

    def _fit(self) -> None:
        while len(self.columns) > MOST_COLUMNS:
            self._widen(_WIDTHS[_WIDTHS.index(self.width) + 1])

    def _widen(self, width: int) -> None:
        narrower = self.columns
        self.width, self.columns = width, defaultdict(Counter)
        self._take(narrower)

    def _take(self, columns: dict[int, Counter[Cell]]) -> None:
        for start, counts in columns.items():
            self.columns[self._start(start)].update(counts)

    def _start(self, when: float) -> int:
        return int(when) - (int(when) + self._zone) % self.width
