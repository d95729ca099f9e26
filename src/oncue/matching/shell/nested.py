"""What a command runs in its turn: a wrapped command, or shell text."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from oncue.matching.shell import marks
from oncue.matching.shell.arguments import Call, Value
from oncue.matching.shell.find import read_search

PIPE_FILE = "/dev/fd/63"  # What a process substitution expands to.
_DESCRIPTORS = ("/dev/fd/", "/proc/self/fd/")
_QUOTING = r"""'([^']*)'|"([^"]*)"|\\(.)"""
_MAX_FILLING = 1 << 20


class Wrapped(NamedTuple):
    argv: list[str]
    written: range  # Which of the wrapper's arguments spell it.


class ShellText(NamedTuple):
    text: str
    arguments: list[str] | None = None  # `$1` and on, where the text is given its own.


def nested(call: Call, args: list[str], stdin: str) -> Iterator[Wrapped | ShellText]:
    if call.shape.name == "find":
        search = read_search(args)
        for written in search.commands:
            yield from _for_each(Wrapped(args[written.start : written.stop], written), "{}", search.globs)
    elif call.wrapped:
        wrapped = Wrapped([call.wrapped.text, *args[call.wrapped.at + 1 :]], range(call.wrapped.at, len(args)))
        if call.shape.name == "xargs":
            yield from _xargs(call, wrapped, stdin)
        elif line := next((value for value in call.values if value.role == "line"), None):
            yield ShellText(" ".join([line.text, *wrapped.argv]))
        else:
            yield wrapped
    else:
        yield from _shell_texts(call, args, stdin)


def _shell_texts(call: Call, args: list[str], stdin: str) -> Iterator[ShellText]:
    reads_stdin = "source" in call.shape.operands or (call.shape.remote and "line" in call.shape.operands)
    for value in call.values:
        if value.role == "script":
            yield ShellText(value.text, args[value.at + 2 :] if "source" in call.shape.operands else None)
        elif value.role == "line":
            yield ShellText(" ".join([value.text, *args[value.at + 1 :]]))
        elif value.role == "source" and value.text != PIPE_FILE and value.text.startswith(_DESCRIPTORS):
            yield ShellText(marks.UNKNOWN)
        if value.role in ("script", "line") or _is_script_file(value):
            reads_stdin = False
    if reads_stdin and stdin:
        yield ShellText(stdin)


def _is_script_file(value: Value) -> bool:
    return not value.option and value.role in ("source", "read") and value.text not in ("-", "/dev/stdin", PIPE_FILE)


def _xargs(call: Call, wrapped: Wrapped, stdin: str) -> Iterator[Wrapped]:
    known = marks.OPEN not in stdin and not call.flags & {"--arg-file", "--delimiter"}
    lines = stdin.replace("\0", "\n").split("\n") if known else []
    if call.flags & {"-I", "--replace"}:
        placeholder = next((value.text for value in call.values if value.option in ("-I", "--replace")), "") or "{}"
        items = [line.strip() for line in lines if line.strip()]
        yield from _for_each(wrapped, placeholder, items or [marks.unknown(placeholder)])
    else:
        items = lines if "--null" in call.flags else [item for line in lines for item in _items(line)]
        yield wrapped._replace(argv=[*wrapped.argv, *filter(None, items)])


def _items(line: str) -> list[str]:
    """`xargs` splits at blanks, and has quotes of its own."""
    return [re.sub(_QUOTING, r"\1\2\3", item[0]) for item in re.finditer(rf"(?:{_QUOTING}|\S)++", line)]


def _for_each(wrapped: Wrapped, placeholder: str, items: list[str]) -> Iterator[Wrapped]:
    places = sum(arg.count(placeholder) for arg in wrapped.argv)
    for item in items if wrapped.argv else ():
        filling = item if places * len(item) <= _MAX_FILLING else marks.unknown("{}")
        yield wrapped._replace(argv=[arg.replace(placeholder, filling) for arg in wrapped.argv])
