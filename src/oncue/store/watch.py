"""Noticing, before each event, whether anything that was read has changed since."""

import os
import time
from contextlib import suppress
from typing import TYPE_CHECKING, TypeAlias

if TYPE_CHECKING:
    from inotify_simple import INotify

Stamp: TypeAlias = tuple[int, ...] | None

# File times advance in ticks, so a second write within one tick leaves no trace in them.
_TICK_NS = 20_000_000
_COARSE_TICK_NS = 2_000_000_000
UNSETTLED: Stamp = ()
# Up to here, looking at every file takes a fraction of a millisecond.
_MOST_POLLED = 200


def _stamp(path: str) -> Stamp:
    try:
        status = os.stat(path)
    except OSError:
        return None
    return status.st_ctime_ns, status.st_mtime_ns, status.st_size, status.st_ino


class Watch:
    """Note each path before reading it. A change after that moment makes `changed` true."""

    def __init__(self) -> None:
        self._stamps: dict[str, Stamp] = {}
        self._always_polled: dict[str, Stamp] = {}
        self._folders: list[str] = []
        self._kernel: INotify | None = None

    def note(self, path: str) -> Stamp:
        self._always_polled[path] = self.note_member(path)
        return self._always_polled[path]

    def note_folder(self, path: str) -> None:
        self.note_member(path)
        self._folders.append(path)

    def note_member(self, path: str) -> Stamp:
        """For a plain file in a noted folder, on which the kernel can report."""
        stamp = _stamp(path)
        if stamp:
            tick = _TICK_NS if stamp[0] % 1_000_000_000 else _COARSE_TICK_NS
            if abs(time.time_ns() - stamp[0]) < tick:
                stamp = UNSETTLED
        return self._stamps.setdefault(path, stamp)

    def changed(self, thorough: bool) -> bool:
        """`thorough` also finds what the kernel does not report, such as a change made through a network mount."""
        if self._kernel is None and self._folders and len(self._stamps) > _MOST_POLLED:
            self._subscribe()
            thorough = True
        if self._kernel and self._kernel.read(timeout=0):
            return True
        polled = self._always_polled if self._kernel and not thorough else self._stamps
        # Most of these are missing, which `access` tells without the cost of an exception.
        return any(
            _stamp(path) != stamp for path, stamp in polled.items() if stamp is not None or os.access(path, os.F_OK)
        )

    def close(self) -> None:
        if self._kernel:
            self._kernel.close()
            self._kernel = None

    def _subscribe(self) -> None:
        """Linux only. Elsewhere, and when the user's quota of watches is spent, every file is polled."""
        folders, self._folders = self._folders, []
        with suppress(ImportError, OSError):
            from inotify_simple import INotify, flags

            changes = flags.MODIFY | flags.ATTRIB | flags.CREATE | flags.DELETE | flags.MOVED_FROM | flags.MOVED_TO
            kernel = INotify()
            for folder in folders:
                kernel.add_watch(folder, changes)
            self._kernel = kernel
