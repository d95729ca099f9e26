"""Collects commands and touches, and keeps the work in proportion to the length of the text."""

import re
import shlex
from typing import NamedTuple

from oncue.matching.shell import marks
from oncue.matching.shell.arguments import Call
from oncue.matching.shell.doubts import Names, is_opaque
from oncue.matching.shell.files import Use, touch
from oncue.matching.shell.origin import Origin
from oncue.matching.shell.redirects import STDERR
from oncue.matching.shell.scope import Scope, Stream
from oncue.matching.shell.script import Command, Inside, Script, Touch
from oncue.matching.shell.syntax import MAX_DEPTH, Simple, Word

MAX_STEPS = 40_000
# Loops, variables and nested shells let a short text stand for a vast one.
_GROWTH, _ALLOWANCE = 8, 1_000_000
_NEEDS_QUOTES = re.compile(r"\s|^$")


class Invocation(NamedTuple):
    argv: list[str]
    places: list[Word]  # Where the arguments were written.
    simple: Simple
    outermost: bool
    origin: Origin | None  # Of `simple.source`.


class Findings:
    def __init__(self, text: str) -> None:
        self.commands: list[Command] = []
        self.understood = True
        self.names = Names()
        self._touches: dict[Touch, None] = {}
        self._characters = _GROWTH * len(text) + _ALLOWANCE
        self._steps = MAX_STEPS

    def script(self) -> Script:
        return Script(tuple(self.commands), tuple(self._touches), self.understood and self.names.are_sure)

    def may_go_on(self, depth: int) -> bool:
        self._steps -= 1
        return self._within(self._steps >= 0 and self._characters >= 0 and depth <= 2 * MAX_DEPTH)

    def afford(self, characters: int) -> bool:
        self._characters -= characters
        return self._within(self._characters >= 0)

    def afford_command(self, simple: Simple) -> bool:
        parts = sum([len(word.parts) for word in simple.words]) + sum([len(r.body) + 1 for r in simple.redirects])
        return self.afford(4 * parts)

    def afford_words(self, words: list[str]) -> bool:
        return self.afford(4 * len(words))

    def _within(self, within: bool) -> bool:
        self.understood &= within
        return within

    def add_command(
        self, invocation: Invocation, program: str, call: Call, scope: Scope, sources: tuple[int, ...], quoted: bool
    ) -> int:
        argv, places, simple, outermost, origin = invocation
        # Most commands hold no mark, and one test of the whole is quicker than a call for each word.
        as_text = str if "".join(argv).isascii() else marks.as_text
        args = tuple(map(as_text, argv[1:]))
        words = call.words
        if call.wrapped:
            rest = argv[call.wrapped.at + 2 :]
            words = [*words, call.wrapped.text, *(arg for arg in rest if not arg.startswith("-"))]
        shown = [shlex.quote(arg) if _NEEDS_QUOTES.search(arg) else arg for arg in args[call.subcommand_at :]]
        span = places[0].start, places[-1].end
        start, end = _extent(simple) if outermost else span
        command = Command(
            marks.as_text(simple.source[start:end]),
            program,
            args,
            tuple(map(as_text, words)),
            frozenset(map(as_text, call.flags)),
            " ".join([program or marks.as_text(argv[0]), *shown]),
            marks.as_text(scope.cwd),
            span if origin and not quoted else None,
            sources,
            Inside((origin.offset + span[0], origin.offset + span[1]), origin.special) if origin and quoted else None,
        )
        self.commands.append(command)
        self.understood &= bool(program) and not is_opaque(program, argv[1:], call.flags)
        self.names.note_program(places[0], scope)
        self.afford(len(command.plain))
        return len(self.commands) - 1

    def add_touch(self, use: Use, scope: Scope, command: int | None, added: str = "") -> None:
        if use.access == "write" and marks.is_unknown(use.word):
            self.understood = False  # It could be any file.
        elif self._characters >= 0 and (found := touch(use, scope, command, added)):
            self._touches[found] = None
            self.afford(len(found.added))

    def add_redirects(self, files: list[tuple[Use, bool]], scope: Scope, command: int | None, output: Stream) -> Stream:
        """Record redirected files, and return what is left of the output."""
        for use, receives in files:
            self.add_touch(use, scope, command, output.text if receives else "")
        diverted = any(receives and not use.word.startswith("/dev/std") for use, receives in files)
        if not diverted and any(receives and use.word == STDERR for use, receives in files):
            return output._replace(text=output.text + marks.UNKNOWN)  # It may or may not join the output again.
        return Stream() if diverted else output


def _extent(simple: Simple) -> tuple[int, int]:
    start, end = simple.words[0].start, simple.words[-1].end
    if simple.redirects:
        return min(start, simple.redirects[0].start), max(end, simple.redirects[-1].word.end)
    return start, end
