"""The state of one shell while its text is followed: folder, variables and functions."""

import posixpath
import re
from collections import ChainMap
from collections.abc import Iterable
from typing import NamedTuple

from oncue.matching.shell import marks
from oncue.matching.shell.syntax import Node

MAX_PATH = 4096
_MAX_COPIED_ITEMS = 1024
ARGUMENTS = "@*123456789"

Value = str | tuple[str, ...]  # A tuple is an array; to bash, an empty one is the same as an unset variable.


def items_of(value: Value) -> tuple[str, ...]:
    return (value,) if isinstance(value, str) else value


def variable_name(assignment: str) -> str:
    return marks.as_text(assignment.partition("=")[0]).partition("[")[0].removesuffix("+")


class Pushed(NamedTuple):
    """The stack of `pushd`, linked so that subshells can share it."""

    folder: str
    below: "Pushed | None"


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
        # A value of None is one that the text has not set.
        self.variables: ChainMap[str, Value | None] = (
            parent.variables.new_child() if parent else ChainMap({"HOME": marks.HOME})
        )
        self.functions: dict[str, Node] = parent.functions if parent else {}
        self.pushed: Pushed | None = parent.pushed if parent else None
        self.remote: bool = parent.remote if parent else False  # On another machine, whose files are not ours.

    def child(self) -> "Scope":
        return Scope(self.cwd, self.home, self)

    def start_shell(self, text: str) -> None:
        """A new shell, which is to run `text`, inherits neither arrays nor the stack of folders."""
        self.pushed = None
        for name in set(re.findall(r"[A-Za-z_]\w*", text)):
            if isinstance(self.variables.get(name), tuple):
                self.variables[name] = None

    def value(self, name: str) -> Value | None:
        return self.cwd if name == "PWD" else self.variables.get(name)

    def first(self, name: str) -> str:
        """What `$name` gives."""
        value = self.value(name)
        return marks.unknown(f"${name}") if value is None else "".join(items_of(value)[:1])

    def set(self, name: str, text: str) -> None:
        """Of an array, this replaces only the first item."""
        old = self.variables.get(name)
        if not name.isidentifier() or (isinstance(old, tuple) and len(old) > _MAX_COPIED_ITEMS):
            self.forget_items(name)
        elif old and isinstance(old, tuple):
            # A glob or an unknown part may stand for later items too.
            self.variables[name] = (text, *(old[1:] if marks.is_literal(old[0]) else old))
        else:
            self.variables[name] = text

    def forget_items(self, target: str) -> None:
        """`target` is an array, or one of its items, as in `a[1]`."""
        if (name := variable_name(target)).isidentifier():
            self.variables[name] = (marks.unknown(f"${name}"),)

    def assign(self, assignment: str) -> None:
        """Carry out `name=value`, `name=(items)` or `name[i]=value`, or the same with `+=`."""
        target, _, text = assignment.partition("=")
        name = target.removesuffix("+")
        if not text.startswith(marks.ARRAY):
            self.set(name, text if name == target else self.first(name) + text)
            return
        old = () if name == target else self.variables.get(name)
        added = [item.replace(marks.EMPTY, "") for item in text[1:].split(marks.GAP) if item]
        self.variables[name] = (*items_of(self.first(name) if old is None else old), *added)

    def set_arguments(self, arguments: list[str]) -> None:
        self.variables["@"] = self.variables["*"] = tuple(arguments)
        for number in range(1, 10):
            self.variables[str(number)] = tuple(arguments[number - 1 : number])

    def values(self, names: Iterable[str]) -> dict[str, Value | None]:
        return {name: self.variables.get(name) for name in names}

    def shadow(self, name: str, hidden: dict[str, Value | None]) -> None:
        """Save a variable that is about to be set for one command, which sees only the first item of an array."""
        if isinstance(hidden.setdefault(name, self.variables.get(name)), tuple):
            self.variables[name] = self.first(name)

    def merge(self, child: "Scope") -> None:
        """Take in what further turns of a loop have set. Any turn may be the last, but an array collects from all."""
        for name, value in child.variables.maps[0].items():
            old = self.variables.get(name)
            grew = isinstance(old, tuple) and isinstance(value, tuple) and value[: len(old)] == old
            if value == old or grew:
                self.variables[name] = value
            else:
                self.set(name, marks.unknown(f"${name}"))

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
