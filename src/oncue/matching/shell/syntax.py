"""The tree that a shell text is read into."""

from __future__ import annotations

from typing import Literal, NamedTuple

MAX_DEPTH = 40


class Variable(NamedTuple):
    name: str  # "" for an expression whose value is not worked out, such as arithmetic.
    written: str
    quoted: bool
    inner: tuple[Part, ...] = ()  # The rest of `${...}`, which may run commands.
    operator: str = ""  # `[@]`, `[*]`, or one that tests for a value, such as `:-`.

    @property
    def is_list(self) -> bool:
        """Whether it gives a field for each item, even in quotes."""
        return self.name == "@" or self.operator == "[@]"


class Unquoted(NamedTuple):
    """Text inside `${...}` that is split into fields wherever a variable's value would be."""

    text: str


class Substitution(NamedTuple):
    body: Node
    written: str
    quoted: bool


class Array(NamedTuple):
    items: tuple[Word, ...]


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
    """A compound command. Any or none of the children of a choice or a while may run; a header only expands words."""

    kind: Literal["sequence", "subshell", "pipeline", "choice", "loop", "while", "function", "header"]
    children: tuple[Node, ...]
    head: Simple | None = None
    redirects: tuple[Redirect, ...] = ()


Part = str | Unquoted | Variable | Substitution | Array
Node = Simple | Group
