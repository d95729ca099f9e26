"""Today's rules, held still while a history is replayed."""

import os
from collections.abc import Iterable
from functools import cached_property, lru_cache

from oncue.engine import delivery
from oncue.instructions.discovery import pi_context_files
from oncue.matching.paths import is_within
from oncue.store.places import Places
from oncue.workspace.workspace import Snapshot, Workspace

_MOST_SEEN = 10_000
MOST_SNAPSHOTS = 8


class Rulebook(Workspace):
    """A workspace that does not look at its files again before every event, nor twice at one path."""

    def __init__(self, cwd: str, places: Places, project_trusted: bool) -> None:
        super().__init__(cwd, places, project_trusted)
        self._held: Snapshot | None = None
        self._seen: set[str] = set()
        # Each session starts afresh, and most then reach the same few folders.
        load = super()._load
        self._snapshot_for = lru_cache(MOST_SNAPSHOTS)(lambda *_reached: load())

    def current(self, thorough: bool = False) -> Snapshot:
        self._held = self._held or super().current()
        return self._held

    def reach(self, paths: Iterable[str]) -> bool:
        unseen = [path for path in dict.fromkeys(paths) if path not in self._seen]
        if not unseen:
            return False
        if len(self._seen) > _MOST_SEEN:
            self._seen.clear()
        self._seen.update(unseen)
        if is_new := super().reach(unseen):
            self._held = None
        return is_new

    def leave_nested(self) -> None:
        super().leave_nested()
        self._held = None
        self._seen.clear()

    def _load(self) -> Snapshot:
        return self._snapshot_for(*self._reach.scopes, *self._reach.instruction_files)

    def standing(self, host: str) -> frozenset[str]:
        """The texts that are in the system prompt anyway. oncue knows them only in Pi."""
        return self._standing_in_pi if host == "pi" else frozenset()

    @cached_property
    def _standing_in_pi(self) -> frozenset[str]:
        items = self.assembler.assemble(pi_context_files(self.cwd, self.places), "").items
        return frozenset(delivery.escaped(item.text.strip()) for item in items if item.in_context)


def rulebook_for(cwd: str, top: str, places: Places, project_trusted: bool) -> Rulebook:
    return Rulebook(cwd if is_within(cwd, top) and os.path.isdir(cwd) else top, places, project_trusted)
