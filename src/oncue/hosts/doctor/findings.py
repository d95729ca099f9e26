"""One line of `oncue doctor`."""

from typing import NamedTuple


class Finding(NamedTuple):
    ok: bool
    check: str  # what should be true
    fix: str = ""

    @classmethod
    def of(cls, ok: bool, check: str, fix: str) -> "Finding":
        return cls(ok, check, "" if ok else fix)
