"""Where in an event each pattern is found. Each subject is searched once, for all rules together."""

import json
import os
import re
import time
from collections.abc import Iterator
from typing import NamedTuple

from oncue.engine.events import PATCH_TOOL, SHELL_TOOLS, Call, Event
from oncue.engine.finders import Finders, Target
from oncue.matching.conditions import Key, Pattern
from oncue.matching.paths import as_in_checkout, is_within
from oncue.matching.shell.script import Script
from oncue.problems import Refusal

_GLOB_SYNTAX = re.compile(r"\{[^}]*\}|\[[^]]*\]|[*?/\\!~]")
_SHELL_WORD = re.compile(r"[^\s;&|()<>`'\"\\]+")
_WORDS_PER_GUESS = 12
_MOST_GUESSES = 20_000
# A text has a time limit of its own, but one event may hold thousands of commands and files.
_SECONDS = 3
# For a key with one subject, such as the tool's name, even after another rule's pattern has used the rest up.
_LEAST_SECONDS = 0.1


class Hit(NamedTuple):
    sure: bool = True
    command: int | None = None
    file: int | None = None


_SURE = Hit()
_DOUBTFUL = Hit(sure=False)


class Sightings:
    def __init__(self, finders: Finders, event: Event, call: Call) -> None:
        self.event = event
        self.call = call
        self._finders = finders
        self._seconds_left: float = _SECONDS
        self._found: dict[Key, dict[Target, list[Hit]]] = {}

    def of(self, key: Key) -> dict[Target, list[Hit]]:
        if key not in self._found:
            found = self._found[key] = {}
            for target, hit in self._search(key):
                found.setdefault(target, []).append(hit)
        return self._found[key]

    def _search(self, key: Key) -> Iterator[tuple[Target, Hit]]:
        match key:
            case "words":
                for phrase in self._finders.words.find(self.event.text):
                    yield (key, Pattern("words", phrase), ""), _SURE
            case "runs":
                yield from self._runs()
            case "paths" | "changed":
                # At a stop, the call's files are all that were changed since the prompt.
                if (key == "changed") == (self.event.name == "before_stop"):
                    yield from self._paths()
                    yield from self._paths_by_regex()
            case "ran":
                yield from (((key, Pattern("runs", text), ""), _SURE) for text in self.event.work.ran)
            case "command":
                yield from self._commands()
            case "adds":
                yield from self._additions()
            case "branch" if self.call.branches:
                yield from self._branches()
            case _:
                self._seconds_left = max(self._seconds_left, _LEAST_SECONDS)
                for text in _subjects(key, self.event):
                    yield from self._in_text(key, text, _SURE)

    def _in_text(self, key: Key, text: str, hit: Hit) -> Iterator[tuple[Target, Hit]]:
        patterns = self._finders.text(key)
        start = time.monotonic()
        found = patterns.find(text, self._seconds_left)
        self._seconds_left -= time.monotonic() - start
        for pattern in found.sure:
            yield (key, pattern, ""), hit
        for pattern in found.timed_out:
            yield (key, pattern, ""), hit._replace(sure=False)

    def _additions(self) -> Iterator[tuple[Target, Hit]]:
        for number, file in enumerate(self.call.files):
            if file.added:
                yield from self._in_text("adds", file.added, Hit(True, file.command, number))

    def _branches(self) -> Iterator[tuple[Target, Hit]]:
        for number, branch in enumerate(self.call.branches):
            if branch is None:
                yield from ((target, Hit(False, number)) for target in self._finders.targets["branch"])
            elif branch:
                yield from self._in_text("branch", branch, Hit(True, number))

    def _runs(self) -> Iterator[tuple[Target, Hit]]:
        if not self.event.command:
            return
        for number, command in enumerate(self.call.commands):
            for text in self._finders.runs.find(command):
                yield ("runs", Pattern("runs", text), ""), Hit(True, number)
        script = Script(self.call.commands, (), self.call.understood)
        for text in self._finders.runs.doubtful(self.event.command, script):
            yield ("runs", Pattern("runs", text), ""), _DOUBTFUL

    def _commands(self) -> Iterator[tuple[Target, Hit]]:
        """A pattern is credited to the innermost command that holds it, and to the whole text if none does."""
        innermost: dict[Target, str] = {}
        for number, command in reversed(list(enumerate(self.call.commands))):
            for text in {command.text, command.plain}:
                for target, hit in self._in_text("command", text, Hit(True, number)):
                    inner = innermost.get(target)
                    if inner is None or inner == command.text or not _wraps(command.text, inner):
                        innermost[target] = command.text
                        yield target, hit
        for target, hit in self._in_text("command", self.event.command, _SURE):
            if target not in innermost:
                yield target, hit
        if not self.call.understood:
            yield from self._guessed_commands()

    def _guessed_commands(self) -> Iterator[tuple[Target, Hit]]:
        """In text that was not understood, a command may start at any word."""
        words = _SHELL_WORD.findall(self.event.command)
        if len(words) > _MOST_GUESSES:
            yield from ((target, _DOUBTFUL) for target in self._finders.targets["command"])
            return
        for start in range(len(words)):
            yield from self._in_text("command", " ".join(words[start : start + _WORDS_PER_GUESS]), _DOUBTFUL)

    def _paths(self) -> Iterator[tuple[Target, Hit]]:
        finders = self._finders
        for number, file in enumerate(self.call.files):
            hit = Hit(True, file.command, number)
            globs = finders.globs.find(file.path)
            if finders.checkouts:
                globs |= finders.globs.find(as_in_checkout(file.path, finders.checkouts))
            yield from ((target, hit) for glob in globs for target in finders.anchored[glob])
            if file.tree and file.path in self.call.unlisted:
                for glob in finders.globs.under(file.path):
                    yield from ((target, hit._replace(sure=False)) for target in finders.anchored[glob])
        if not self.call.understood:
            by_glob = (target for target in finders.targets["paths"] if target[1].kind == "path")
            yield from ((target, _DOUBTFUL) for target in by_glob if _mentions(self.event.command, target[1].text))

    def _paths_by_regex(self) -> Iterator[tuple[Target, Hit]]:
        if not (targets := self._finders.path_regexes):
            return
        for number, file in enumerate(self.call.files):
            yield from self._in_text("paths", file.path, Hit(True, file.command, number))
            if file.tree and file.path in self.call.unlisted:
                doubt = Hit(False, file.command, number)
                if is_within(self.event.cwd, file.path):
                    yield from ((target, doubt) for target in targets)
                else:
                    yield from self._in_text("paths", f"{file.path}/", doubt)
        words = set() if self.call.understood else set(_SHELL_WORD.findall(self.event.command))
        if len(words) > _MOST_GUESSES:
            yield from ((target, _DOUBTFUL) for target in targets)
            return
        for word in words:
            yield from self._in_text("paths", os.path.join(self.event.cwd, word), _DOUBTFUL)


def _mentions(text: str, glob: str) -> bool:
    from oncue.matching.globs import expand_braces

    return any(all(word in text for word in _GLOB_SYNTAX.split(one)) for one in expand_braces(glob) or [glob])


def _wraps(outer: str, inner: str) -> bool:
    return inner in outer and not outer.startswith(inner)


def _subjects(key: Key, event: Event) -> list[str]:
    match key:
        case "input" if event.name in ("tool_call", "tool_result"):
            return [_as_json(event.input)]
        case "input":
            return [event.command if event.name == "user_bash" else event.text]
        case "script":
            return [event.command]
        case "result":
            return [event.result]
        case "tool":
            return tool_names(event.tool)
    value: str = getattr(event, key)
    return [value] if value else []


def _as_json(arguments: object) -> str:
    try:
        return json.dumps(arguments, ensure_ascii=False, separators=(",", ":"))
    except RecursionError:
        raise Refusal("The call's arguments are nested too deeply to be judged.") from None


def tool_names(tool: str) -> list[str]:
    """The names by which a rule may call this tool."""
    if tool.lower() in SHELL_TOOLS:
        return list({tool, "bash"})
    return [tool, "edit", "write"] if tool == PATCH_TOOL else [tool] if tool else []
