"""What a rule asks of an event, as a tree of plain values."""

from collections.abc import Iterator
from typing import Literal, NamedTuple, TypeAlias

Access: TypeAlias = Literal["read", "write"]
Kind: TypeAlias = Literal["contains", "regex", "name", "words", "runs", "path"]
# `script` is the whole shell text and nothing else, as other tools' formats mean it.
Key: TypeAlias = Literal[
    "input", "command", "script", "result", "adds", "cwd", "model", "tool", "source", "branch", "host", "bot",
    "words", "runs", "paths", "changed", "ran", "says",
]  # fmt: skip


class Pattern(NamedTuple):
    """One thing to look for, in the author's own spelling.

    contains: a substring, in any case      words: a word or phrase of a prompt
    regex: a JavaScript regex               runs: a program with its words and flags
    name: a glob over the whole text,       path: a file glob; a leading `!` takes files back out
          in any case
    """

    kind: Kind
    text: str


class Finds(NamedTuple):
    """True when any of the patterns is found in what the key names."""

    key: Key
    patterns: tuple[Pattern, ...]
    access: Access | None = None  # narrows `paths`
    after: tuple["Finds", ...] = ()  # for `ran`: the `changed` conditions whose last change it must follow


class Within(NamedTuple):
    """True when the measure is known and lies between the bounds, both included."""

    key: Literal["sessionSize", "contextFill"]
    low: float
    high: float


class Failed(NamedTuple):
    expected: bool


class Joined(NamedTuple):
    """`not` is true when none of its parts is."""

    operator: Literal["all", "any", "not"]
    parts: tuple["Condition", ...]


Leaf: TypeAlias = Finds | Within | Failed
Condition: TypeAlias = Leaf | Joined

ALWAYS = Joined("all", ())


def leaves(condition: Condition, wanted: bool = True) -> Iterator[tuple[Leaf, bool]]:
    """Each leaf, and whether the rule wants it to hold (false under an odd number of `not`)."""
    if isinstance(condition, Joined):
        for part in condition.parts:
            yield from leaves(part, wanted != (condition.operator == "not"))
    else:
        yield condition, wanted
