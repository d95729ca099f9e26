"""Frontmatter as a tree whose values keep their line and their text."""

from typing import NamedTuple, TypeAlias

MAX_DEPTH = 32
TOO_DEEP = f"The frontmatter is nested more than {MAX_DEPTH} levels deep. Flatten it."


class Scalar(NamedTuple):
    line: int
    text: str  # in double quotes, only `\\` and `\"` are escapes, so that a regex survives
    quoted: bool = False
    escaped: str = ""  # what stood between double quotes, if that had a backslash
    doubtful: bool = False  # fine as prose, but as a pattern more likely a mistyped list

    @property
    def is_null(self) -> bool:
        return not self.quoted and self.text in ("", "~", "null", "Null", "NULL")


class Items(NamedTuple):
    line: int
    items: tuple["Node", ...]


class Entry(NamedTuple):
    line: int
    key: str
    value: "Node"


class Map(NamedTuple):
    line: int
    entries: tuple[Entry, ...]


Node: TypeAlias = Scalar | Items | Map


class Mistake(Exception):
    """A fault at a line of the file being read. The message states the fault and then the fix."""

    def __init__(self, line: int, message: str) -> None:
        super().__init__(message)
        self.line = line
        self.message = message


def is_null(node: Node) -> bool:
    return isinstance(node, Scalar) and node.is_null
