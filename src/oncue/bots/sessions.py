"""Pi's session files for one working directory, and the claims that keep two processes from writing to one."""

import fcntl
import json
import os
import re
import time
from collections.abc import Iterator
from contextlib import suppress
from typing import BinaryIO, NamedTuple

from oncue.problems import Refusal, shown
from oncue.store.files import JsonObject, read_bytes, write_atomically
from oncue.store.pi_choices import session_folders
from oncue.store.places import Places

_LONGEST_HEADER = 64 * 1024


class Saved(NamedTuple):
    id: str
    file: str


def custom_folder(cwd: str, places: Places) -> str | None:
    return next(iter(session_folders(cwd, places)), None)


def folder(cwd: str, places: Places) -> str:
    return custom_folder(cwd, places) or _default_folder(os.path.realpath(cwd), places)


def latest(cwd: str, places: Places) -> Saved | None:
    return next(_newest_first(cwd, places), None)


def with_id(wanted: str, cwd: str, places: Places) -> Saved:
    """As in Pi, the start of an id will do, but here only if it fits one session."""
    fitting = []
    for session in _newest_first(cwd, places):
        if session.id == wanted:
            return session
        if session.id.startswith(wanted):
            fitting.append(session)
    if len(fitting) != 1:
        raise Refusal(f"This bot has no single session {shown(wanted)}. Give the id of an earlier run, or `last`.")
    return fitting[0]


def to_continue(cwd: str, places: Places) -> Saved:
    """The latest session, a copy of it if it is in use, or a first one."""
    session = latest(cwd, places)
    if session is None:
        return begin(cwd, places)
    session, held = claim_or_fork(session)
    held.close()
    return session


def begin(cwd: str, places: Places) -> Saved:
    session = _unused(folder(cwd, places))
    _write(session, {"type": "session", "version": 3, "cwd": os.path.realpath(cwd)}, b"")
    return session


def claim(session: Saved) -> BinaryIO | None:
    """None if the session is in use. The claim lasts until the result is closed, or its process ends."""
    # Not on the session file, which Pi creates only with the first message.
    path = os.path.join(os.path.dirname(session.file), ".claims", re.sub(r"[^\w-]", "_", session.id))
    try:
        os.makedirs(os.path.dirname(path), exist_ok=True)
        held = open(path, "ab")  # noqa: SIM115
    except OSError as error:
        raise Refusal(f"{path} cannot be written: {error.strerror}.") from error
    try:
        fcntl.flock(held, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        held.close()
        return None
    return held


def claim_or_fork(session: Saved) -> tuple[Saved, BinaryIO]:
    """Waiting instead could be for ever: the holder may be an open terminal, or the caller's own ancestor."""
    original = session
    while (held := claim(session)) is None:
        session = _unused(os.path.dirname(original.file))
    if session != original:
        header, _, entries = read_bytes(original.file).partition(b"\n")
        # The holder may be half-way through a line.
        _write(session, {**json.loads(header), "parentSession": original.file}, entries[: entries.rfind(b"\n") + 1])
    return session, held


def _default_folder(cwd: str, places: Places) -> str:
    name = re.sub(r"[/\\:]", "-", cwd.removeprefix("/"))
    return os.path.join(places.agent_dir, "sessions", f"--{name}--")


def _newest_first(cwd: str, places: Places) -> Iterator[Saved]:
    """Each header is checked, because directories can share a folder: a custom one, or `a/b` and `a-b`."""
    dated = []
    for place in {folder(cwd, places), custom_folder(cwd, places) or _default_folder(cwd, places)}:
        for entry in os.scandir(place) if os.path.isdir(place) else ():
            if entry.name.endswith(".jsonl"):
                try:
                    dated.append((entry.stat().st_mtime_ns, entry.path))
                except OSError:
                    continue
    for _, path in sorted(dated, reverse=True):
        if session := _session_of(cwd, path):
            yield session


def _session_of(cwd: str, path: str) -> Saved | None:
    with suppress(OSError, ValueError, LookupError, TypeError), open(path, "rb") as file:
        header = json.loads(file.readline(_LONGEST_HEADER))
        if header["type"] == "session" and os.path.samefile(header["cwd"], cwd):
            return Saved(str(header["id"]), path)
    return None


def _unused(place: str) -> Saved:
    from uuid import uuid4

    name = str(uuid4())
    return Saved(name, os.path.join(place, f"{_now().replace(':', '-').replace('.', '-')}_{name}.jsonl"))


def _write(session: Saved, header: JsonObject, entries: bytes) -> None:
    line = json.dumps({**header, "id": session.id, "timestamp": _now()})
    write_atomically(session.file, line.encode() + b"\n" + entries)


def _now() -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%S.000Z", time.gmtime())
