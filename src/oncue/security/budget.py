"""Keeps the close reading of a text in proportion to its length."""

from oncue.security.findings import Finding

_ALLOWANCE = 100_000
_SHARE = 25
_OVERHEAD = 40
_MOST_SECONDS = 2  # of the processor, in the shell parser

EXHAUSTED = Finding(
    "unfinished",
    "high",
    1,
    "There is more suspicious or encoded text here than oncue will examine, so some of it was not judged.",
)


class Budget:
    """Counted in characters rather than seconds, so that one text always gets one result."""

    def __init__(self, size: int) -> None:
        self._left = _ALLOWANCE + size // _SHARE
        self._seconds_left: float = _MOST_SECONDS
        self.exhausted = False

    def afford(self, characters: int = 0) -> bool:
        cost = characters + _OVERHEAD
        if cost > self._left:
            self.exhausted = True
            return False
        self._left -= cost
        return True

    def spend(self, characters: int, seconds: float) -> None:
        """For work whose size shows only once it is done. The seconds catch loops that leave nothing to count."""
        self._seconds_left -= seconds
        self._left = self._left - characters if self._seconds_left > 0 else 0
