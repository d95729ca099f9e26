"""The commands that a text names, as values for `runs`."""

import re
from collections.abc import Collection, Iterable, Iterator
from functools import cache
from itertools import takewhile

from oncue.authoring.convert.outline import Passage
from oncue.authoring.convert.vocabulary import vocabulary
from oncue.matching.shell.follow import analyse
from oncue.matching.shell.programs import load_programs
from oncue.matching.shell.runs import RunsSet, runs_error
from oncue.matching.shell.script import Command

CODE_SPAN = re.compile(r"`([^`\n]{1,300})`")

_SHELLS = ("bash", "sh", "shell", "zsh", "console")
_PLACEHOLDER = re.compile(r"<[\w-][^<>\n]{0,60}>")
_PROGRAM = re.compile(r"[a-z][\w.-]{1,40}")
_SUBCOMMAND = re.compile(r"[a-z][a-z0-9:_-]{0,40}")
_SCRIPT = re.compile(r"\./[\w/-]*\w(?:\.sh|\.py)?")
_SCRIPT_FILE = re.compile(r"[\w./-]+\.(?:py|[cm]?[jt]s)")
_WITH_SUBCOMMAND = re.compile(rf"({_PROGRAM.pattern}) {_SUBCOMMAND.pattern}(?: [^(){{}};]*)?")
_ARGUMENT = re.compile(r"[\w.@/:=+-]+")
# These only start the program or script that says what the work is.
_LAUNCHERS = ("sudo", "npx", "bunx", "uvx", "uv run", "poetry run", "pnpm exec", "node", "python", "python3", "tsx")

_bundled_programs = cache(load_programs)


class Commands:
    def __init__(self, passages: Iterable[Passage]) -> None:
        self._programs = _bundled_programs()
        blocks = [text for passage in passages for language, text in passage.code if language in _SHELLS]
        self._known = vocabulary().programs | {command.program for text in blocks for command in self._parsed(text)}

    def named_in(self, passage: Passage) -> list[str]:
        """Each program with its subcommand, so that any use of it matches."""
        commands = (command for text in self._texts(passage) for command in self._parsed(text))
        return list(filter(None, map(_general, commands)))

    def caught(self, runs: Collection[str], passages: Iterable[Passage]) -> dict[range, set[tuple[str, str]]]:
        """By each passage's lines: the other command lines in it that one of `runs` matches, each after that value."""
        wanted = RunsSet(runs, self._programs)
        return {
            passage.lines: {
                (run, line)
                for text in self._texts(passage)
                for line in {line.strip().removeprefix("$ ") for line in text.split("\n")}
                if line not in runs
                for command in self._parsed(line)
                for run in wanted.find(command)
            }
            for passage in passages
        }

    def exactly(self, span: str, is_run: bool = False) -> str | None:
        """The one command in a code span with all its arguments, unless a blank leaves it open what they are."""
        words = span.split()
        is_plain = all(map(_ARGUMENT.fullmatch, words)) and not runs_error(span)
        return " ".join(words) if is_plain and (is_run or self._is_command(span)) else None

    def _texts(self, passage: Passage) -> list[str]:
        texts = [span for span in CODE_SPAN.findall(passage.prose) if self._is_command(span) or _has_subcommand(span)]
        for language, text in passage.code:
            if language in _SHELLS:
                texts.append(text)
            elif not language:
                texts += filter(self._is_command, text.split("\n"))
        return texts

    def _is_command(self, text: str) -> bool:
        first = next((word for word in text.split() if "=" not in word and word != "$"), "")
        return first in self._known or bool(_SCRIPT.fullmatch(first))

    def _parsed(self, text: str) -> Iterator[Command]:
        text = re.sub(r"(?m)^[ \t]*\$ ", "", _PLACEHOLDER.sub("X", text))
        commands = analyse(text, "/", "/", self._programs).commands
        return (command for command in commands if _PROGRAM.fullmatch(command.program))


def _has_subcommand(span: str) -> bool:
    """`acme deploy` is a command whatever the program, but `import type` is code."""
    found = _WITH_SUBCOMMAND.fullmatch(span)
    return found is not None and found[1] not in vocabulary().keywords


def _general(command: Command) -> str | None:
    words = [command.program, *takewhile(_SUBCOMMAND.fullmatch, command.words[:2])]
    head = " ".join(words[:2])
    if command.program in _LAUNCHERS and command.words and _SCRIPT_FILE.fullmatch(command.words[0]):
        return f"{command.program} {command.words[0]}"
    if not {command.program, head}.isdisjoint((*_LAUNCHERS, *vocabulary().everyday)) or words == ["git"]:
        return None
    return " ".join(words) if words[1:2] == ["run"] or command.program == "gh" else head
