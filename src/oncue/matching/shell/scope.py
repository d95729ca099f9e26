"""The state of one shell while its text is followed: folder, variables and functions."""

import posixpath
from collections import ChainMap
from collections.abc import Iterable
from typing import NamedTuple

from oncue.matching.shell import marks
from oncue.matching.shell.syntax import Node

MAX_PATH = 4096
ARGUMENTS = "@*123456789"


class Stream(NamedTuple):
    """What flows through a pipe: which commands wrote it and, as far as is known, its marked text."""

    sources: tuple[int, ...] = ()
    text: str = ""


def joined(streams: list[Stream]) -> Stream:
    if len(streams) == 1:
        return streams[0]
    return Stream(tuple([i for stream in streams for i in stream.sources]), "".join([s.text for s in streams]))


class Scope:
    def __init__(self, cwd: str, home: str, parent: "Scope | None" = None) -> None:
        self.cwd = cwd
        self.home = home
        self.variables: ChainMap[str, str] = parent.variables.new_child() if parent else ChainMap({"HOME": marks.HOME})
        self.functions: dict[str, Node] = parent.functions if parent else {}
        self.pushed: list[str] = []
        self.remote: bool = parent.remote if parent else False  # On another machine, whose files are not ours.

    def child(self) -> "Scope":
        return Scope(self.cwd, self.home, self)

    def value(self, name: str) -> str | None:
        return self.cwd if name == "PWD" else self.variables.get(name)

    def assign(self, assignment: str) -> tuple[str, str | None, str]:
        """Carry out `name=value`, `name+=value` or `name[i]=value`. Returns the name, and its old and new values."""
        name, _, value = assignment.partition("=")
        if name.endswith("+"):
            name = name[:-1]
            value = self.variables.get(name, marks.unknown(f"${name}")) + value
        if not name.isidentifier():
            name = marks.as_text(name).partition("[")[0]
            value = marks.unknown(f"${name}")
        old = self.variables.get(name)
        self.variables[name] = value
        return name, old, value

    def set_arguments(self, arguments: list[str]) -> None:
        self.variables["@"] = self.variables["*"] = marks.GAP.join(arguments)
        for number in range(1, 10):
            self.variables[str(number)] = arguments[number - 1] if number <= len(arguments) else ""

    def values(self, names: Iterable[str]) -> dict[str, str]:
        return {name: self.variables.get(name, marks.unknown(f"${name}")) for name in names}

    def forget_arguments(self) -> None:
        for name in ARGUMENTS:
            self.variables[name] = marks.unknown(f"${name}")

    def resolve(self, word: str) -> str | None:
        """The absolute path that a word names, or None if it names none or nothing of it is known."""
        if not word or len(word) > MAX_PATH or marks.is_unknown(word):
            return None
        path = word.replace(marks.HOME, self.home)
        return posixpath.normpath("/" + (path if path.startswith("/") else f"{self.cwd}/{path}").lstrip("/"))

    def change_folder(self, word: str) -> None:
        """Where the folder cannot be known, the present one remains the best guess."""
        folder = self.resolve(word)
        if folder and len(folder) <= MAX_PATH:
            self.variables["OLDPWD"] = self.cwd
            self.cwd = folder
