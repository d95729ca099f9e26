"""Runs the signatures of signatures.toml over a text.

One RE2 pass finds the clues of them all. A full pattern is compiled only once its clue is seen, and is tried only
near that clue, so clean text costs one pass however many signatures there are.
"""

import os
import re
import time
from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple

from oncue.matching.re2_search import ClueSet, compile_single
from oncue.security.budget import Budget
from oncue.security.findings import Finding, Severity, excerpt
from oncue.security.page import Page

_WINDOW, _OVERLAP = 4096, 600
_GAP = r"[\s*_>]+"  # words stay neighbours across emphasis, a wrapped line and a quotation's margin
_SECONDS = 10
_LONG_GAP = r"\{0,\d\d+\}"
_COST_OF_COUNTING = 400


class Signature(NamedTuple):
    id: str
    severity: Severity
    explanation: str
    clue: str
    pattern: str
    kind: str


class Sighting(NamedTuple):
    signature: Signature
    start: int
    end: int

    def finding(self, page: Page) -> Finding:
        id, severity, explanation, *_ = self.signature
        quoted = excerpt(page.text(self.start, self.end))
        return Finding(id, severity, page.line_at(self.start), f"{explanation}: {quoted}.")


def bundled(name: str) -> dict[str, Any]:
    import tomllib

    with open(os.path.join(os.path.dirname(__file__), name), "rb") as file:
        return tomllib.load(file)


@cache
def load_signatures() -> tuple[list[Signature], dict[str, str]]:
    data = bundled("signatures.toml")
    signatures = [
        Signature(id, group["severity"], group["explanation"], clue, pattern, group.get("kind", "phrase"))
        for id, group in data["signatures"].items()
        for clue, pattern in group["patterns"]
    ]
    return signatures, data["terms"]


@cache
def _clues() -> ClueSet:
    return ClueSet([(signature.clue.replace(" ", _GAP),) for signature in load_signatures()[0]])


@cache
def compiled(pattern: str) -> Any:
    return compile_single(_expanded(pattern))


@cache
def _loosened(pattern: str) -> Any:
    """With its long gaps unbounded, or None if it has none. RE2 is many times slower where it must count."""
    loose, gaps = re.subn(_LONG_GAP, "*", _expanded(pattern))
    return compile_single(loose) if gaps else None


def _expanded(pattern: str) -> str:
    for name, term in load_signatures()[1].items():
        pattern = pattern.replace(f"<{name}>", f"(?:{term})")
    return pattern.replace(" ", _GAP)


def sightings(page: Page, budget: Budget, kind: str | None = None) -> Iterator[Sighting]:
    signatures, data = load_signatures()[0], page.lowered
    for start in range(0, len(data), _WINDOW):
        end = start + _WINDOW + _OVERLAP
        seen, unknown = _clues().find(data[start:end], time.monotonic() + _SECONDS)
        for signature in (signatures[number] for number in sorted(seen | unknown)):
            if kind not in (None, signature.kind):
                continue
            if loose := _loosened(signature.pattern):
                if not loose.search(data, start, end):
                    continue
                if not budget.afford(_COST_OF_COUNTING):
                    return
            for found in compiled(signature.pattern).finditer(data, start, end):
                if found.start() >= start + _WINDOW:
                    break
                if not budget.afford():
                    return
                yield Sighting(signature, *found.span())
