"""The tree that a shell text is read into."""

from __future__ import annotations

from typing import Literal, NamedTuple

MAX_DEPTH = 40


class Variable(NamedTuple):
    name: str  # "" for an expression whose value is not worked out, such as arithmetic.
    written: str
    quoted: bool
    inner: tuple[Part, ...] = ()  # What follows the name inside `${...}`, which may run commands.


class Substitution(NamedTuple):
    body: Node
    written: str
    quoted: bool


class Array(NamedTuple):
    items: tuple[Word, ...]
    appends: bool  # It follows `+=`.


class Word(NamedTuple):
    parts: tuple[Part, ...]
    start: int
    end: int


class Redirect(NamedTuple):
    descriptor: str
    operator: str
    word: Word
    body: list[Part]  # Of a heredoc; filled in when the end of the line is reached.
    start: int


class Simple(NamedTuple):
    """Assignments, a program and its arguments. Offsets are into `source`."""

    source: str
    words: list[Word]
    redirects: list[Redirect]


class Group(NamedTuple):
    """A compound command. Any or none of a choice's children may run; a header only expands its words."""

    kind: Literal["sequence", "subshell", "pipeline", "choice", "loop", "function", "header"]
    children: tuple[Node, ...]
    head: Simple | None = None
    redirects: tuple[Redirect, ...] = ()


Part = str | Variable | Substitution | Array
Node = Simple | Group
