"""Finding session files and reading them a line at a time. A line that makes no sense is counted and passed over."""

import glob
import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import BinaryIO, Protocol

from oncue import wire
from oncue.engine.events import LARGEST_EVENT
from oncue.history.readers import claude, codex, pi
from oncue.history.steps import Recording, Session, Step
from oncue.matching.paths import is_within
from oncue.problems import Refusal
from oncue.store.files import JsonObject
from oncue.store.places import Places
from oncue.store.repository import find_repository
from oncue.workspace.workspace import Workspace

_MALFORMED = (ValueError, TypeError, LookupError, AttributeError, OverflowError, RecursionError)
_BUFFER = 1 << 18


class Reader(Protocol):
    def steps(self, entry: JsonObject) -> Iterator[Step]: ...


class Format(Protocol):
    @property
    def Reader(self) -> Callable[[], Reader]: ...

    def patterns(self, folders: list[str], places: Places) -> Iterator[tuple[str, str]]:
        """Where the sessions of these folders may be: each a folder, and a glob within it."""

    def recognise(self, path: str, first: JsonObject, rest: Iterator[JsonObject]) -> Recording | None: ...


# Claude Code is last because it alone must read past the first line to know its own.
FORMATS: Mapping[str, Format] = {"pi": pi, "codex": codex, "claude": claude}


def checkouts(workspace: Workspace) -> list[str]:
    """The project's folder and its other worktrees."""
    others = workspace.repository.worktrees() if workspace.repository else []
    return list(dict.fromkeys([workspace.top, *others]))


def found_for(workspace: Workspace, warn: Callable[[str], None]) -> list[Recording]:
    folders = checkouts(workspace)
    patterns = (found for form in FORMATS.values() for found in form.patterns(folders, workspace.places))
    paths = (path for folder, pattern in dict.fromkeys(patterns) for path in _matching(folder, pattern))
    return [recording for recording in recognised(paths, warn) if _belongs(recording.cwd, folders)]


def named(paths: Sequence[str], warn: Callable[[str], None]) -> list[Recording]:
    recordings: dict[str, Recording] = {}
    for path in paths:
        if not os.path.exists(path):
            raise Refusal(f"{path} does not exist. Name a session file, or a folder of them.")
        found = recognised(_matching(path, "**/*.jsonl") if os.path.isdir(path) else [path], warn)
        if not found:
            raise Refusal(f"{path} holds no session of Pi, Claude Code or Codex. Name one of their .jsonl files.")
        recordings |= {recording.path: recording for recording in found}
    return list(recordings.values())


def sessions_of(recordings: Iterable[Recording]) -> list[Session]:
    """Of several copies of a file, the longest counts."""
    files: dict[tuple[str, str], dict[str, Recording]] = {}
    for recording in sorted(recordings, key=lambda recording: recording.size):
        files.setdefault((recording.host, recording.session), {})[recording.agent] = recording
    return [Session(*key, tuple(own[agent] for agent in sorted(own))) for key, own in sorted(files.items())]


def _matching(folder: str, pattern: str) -> list[str]:
    return [os.path.join(folder, path) for path in sorted(glob.glob(pattern, root_dir=folder, recursive=True))]


def _belongs(cwd: str, folders: list[str]) -> bool:
    """A repository further down is a project of its own."""
    if not any(is_within(cwd, folder) for folder in folders):
        return False
    repository = find_repository(cwd)
    return repository.root in folders if repository else cwd in folders


def recognised(paths: Iterable[str], warn: Callable[[str], None]) -> list[Recording]:
    recordings = []
    for path in filter(os.path.isfile, dict.fromkeys(map(os.path.realpath, paths))):
        try:
            if recording := _recording_at(path):
                recordings.append(recording)
        except OSError as error:
            warn(f"{path} is left out: {error.strerror}.")
        except _MALFORMED:
            warn(f"{path} is left out: its first lines, which say where the session ran, are damaged.")
    return recordings


def _recording_at(path: str) -> Recording | None:
    with open(path, "rb") as file:
        entries = filter(None, map(_entry, _lines(file)))
        first = next(entries, {})
        for form in FORMATS.values():
            if recording := form.recognise(path, first, entries):
                status = os.fstat(file.fileno())
                return recording._replace(size=status.st_size, modified=status.st_mtime)
    if "parentId" in first or "payload" in first:
        raise ValueError("entries of Pi or Codex without their header")
    return None


def _entry(line: bytes) -> JsonObject | None:
    with suppress(*_MALFORMED):
        if isinstance(entry := wire.decode(line), dict):
            return entry
    return None


def _lines(file: BinaryIO) -> Iterator[bytes]:
    """Of a line over the limit only the start is given, and so it fails to parse."""
    while line := file.readline(LARGEST_EVENT):
        yield line
        while len(line) == LARGEST_EVENT and not line.endswith(b"\n"):
            line = file.readline(LARGEST_EVENT)


class Transcript:
    """The steps of a recording. `advance` hears of the bytes read."""

    def __init__(self, recording: Recording, advance: Callable[[int], None]) -> None:
        self.recording = recording
        self.damaged = 0
        self.first_damaged = 0  # a line number
        self.failure: str | None = None
        self._advance = advance

    def __iter__(self) -> Iterator[Step]:
        try:
            yield from self._steps()
        except OSError as error:
            self.failure = error.strerror

    def _steps(self) -> Iterator[Step]:
        reader = FORMATS[self.recording.host].Reader()
        untold = 0
        with open(self.recording.path, "rb", buffering=_BUFFER) as file:
            for number, line in enumerate(_lines(file), 1):
                try:
                    steps = [] if line.isspace() else list(reader.steps(wire.decode(line)))
                except _MALFORMED:
                    self.damaged += 1
                    self.first_damaged = self.first_damaged or number
                else:
                    yield from steps
                untold += len(line)
                if untold > _BUFFER:
                    self._advance(untold)
                    untold = 0
        self._advance(untold)
