"""What the scanner, the barrier and URLhaus report."""

from collections.abc import Iterable
from typing import Literal, NamedTuple, TypeAlias

from oncue.problems import spelled_out

Severity: TypeAlias = Literal["low", "medium", "high", "critical"]
Level: TypeAlias = Literal["none", "low", "medium", "high", "critical"]

LEVELS: tuple[Level, ...] = ("none", "low", "medium", "high", "critical")
MOST_OF_A_KIND = 10
_LONGEST_EXCERPT = 80


class Finding(NamedTuple):
    id: str
    severity: Severity
    line: int  # 0 where there is no file, as at the barrier
    explanation: str  # may quote the scanned text

    @property
    def flagged(self) -> bool:
        return self.severity != "low"


class Scan(NamedTuple):
    level: Level = "none"
    findings: tuple[Finding, ...] = ()

    @property
    def flagged(self) -> bool:
        return self.level not in ("none", "low")


def gravest(findings: Iterable[Finding]) -> list[Finding]:
    """Gravest first, with one finding of a kind for each line and only the first few of each kind."""
    kept: dict[tuple[str, int], Finding] = {}
    counts: dict[str, int] = {}
    for finding in sorted(findings, key=lambda finding: (-LEVELS.index(finding.severity), finding.line)):
        if (finding.id, finding.line) not in kept and counts.get(finding.id, 0) < MOST_OF_A_KIND:
            counts[finding.id] = counts.get(finding.id, 0) + 1
            kept[finding.id, finding.line] = finding
    return list(kept.values())


def summed(findings: Iterable[Finding]) -> Scan:
    """The level is that of the gravest finding, or critical for high findings of two kinds. Low ones never add up."""
    kept = gravest(findings)
    if not kept:
        return Scan()
    high = {finding.id for finding in kept if finding.severity == "high"}
    return Scan("critical" if len(high) > 1 else kept[0].severity, tuple(kept))


def excerpt(text: str) -> str:
    """A short quotation on one line, with whatever cannot be seen spelled out."""
    line = " ".join(text[: 4 * _LONGEST_EXCERPT].split())
    shown = spelled_out(line[:_LONGEST_EXCERPT])
    return f"`{shown.strip('`')}{'...' if len(line) > _LONGEST_EXCERPT else ''}`"
