"""A session's `Work` on disk. Subagents share it, and like the files that it speaks of, it outlasts a rewind."""

import os
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property

from oncue.engine.events import Work
from oncue.problems import Refusal
from oncue.session.ports import Person
from oncue.store.files import Corrupt, locked, read_json, set_aside, write_json
from oncue.store.places import Places
from oncue.store.state_folders import SESSION_SECONDS, make_private, prune, state_folder


class Ledger:
    def __init__(self, session: str, places: Places) -> None:
        self._session = session
        self._folder = state_folder(places, "work")
        self._starts = state_folder(places, "starts")
        self._start = 0.0

    def start(self) -> float:
        """When the agent could first act. An empty file keeps the time, by the clock that dates the scripts."""
        if not self._start:
            self._start = time.time()
            mark = os.path.join(self._starts, self._name)
            # A session without checks must not fail for want of a state folder. One with checks is told by `revise`.
            with suppress(OSError):
                if not os.path.exists(mark):
                    make_private(self._starts)
                    prune(self._starts, SESSION_SECONDS)
                    os.close(os.open(mark, os.O_CREAT, 0o600))
                self._start = os.path.getmtime(mark)
        return self._start

    def read(self, person: Person) -> Work:
        try:
            fields = read_json(self._path)
        except Corrupt as error:
            lost = "so stop gates and checks do not know what the agent has changed so far"
            person.notify(f"{error} It was moved to {set_aside(self._path)}, {lost}.", "warning")
            return Work()
        return Work(**{name: fields[name] for name in Work._fields if name in fields})

    def revise(self, change: Callable[[Work], Work], person: Person) -> None:
        """Most events change nothing, and then take no lock."""
        if change(work := self.read(person)) == work:
            return
        if not os.path.exists(self._path):
            try:
                make_private(self._folder)
            except OSError as error:
                raise Refusal(f"{self._folder} cannot be made: {error.strerror}.") from error
            prune(self._folder, SESSION_SECONDS)
        with locked(self._path):
            write_json(self._path, change(self.read(person))._asdict())

    @property
    def _path(self) -> str:
        return os.path.join(self._folder, f"{self._name}.json")

    @cached_property
    def _name(self) -> str:
        from hashlib import sha256

        return sha256(ascii(self._session).encode()).hexdigest()[:32]
