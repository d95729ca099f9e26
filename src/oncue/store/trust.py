"""Which files the user has approved, by path and content, in `nma-trust.json`.

An approval is for the bytes that were shown, never for whatever the path holds later. It carries to the same
relative path in the repository's other worktrees, where only line endings may differ.
"""

import os
import time
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from oncue.matching.paths import is_within
from oncue.store.files import JsonObject, read_json, updating
from oncue.store.repository import Repository


class Approval(NamedTuple):
    path: str
    data: bytes
    level: str
    provenance: str


class Trust:
    def __init__(self, entries: JsonObject, repository: Repository | None) -> None:
        self._entries = entries
        self._repository = repository

    def covers(self, path: str, data: bytes) -> bool:
        approvals = [self._entries[key] for key in self.keys_of(path)]
        if not approvals:
            return False
        unix = _with_unix_endings(data)
        approved = [entry.get(field) for entry in approvals for field in ("sha256", "textSha256")]
        return any(_sha256(text) in approved for text in (data, unix, unix.replace(b"\n", b"\r\n")))

    def keys_of(self, path: str) -> list[str]:
        """The entries that speak of this file, here or in another worktree."""
        if not self._entries:
            return []
        keys = dict.fromkeys([path, *self._elsewhere(path)])
        return [key for key in keys if isinstance(self._entries.get(key), dict)]

    def identity(self, path: str) -> str | None:
        """Recorded with an approval, so that it outlives the worktree in which it was given."""
        relative = self._relative(path)
        return f"{self._repository.common_dir}:{relative}" if self._repository and relative else None

    def _elsewhere(self, path: str) -> Iterator[str]:
        if relative := self._relative(path):
            yield from (os.path.join(root, relative) for root in self._worktrees)
            yield from self._by_identity.get(self.identity(path), ())

    def _relative(self, path: str) -> str | None:
        if self._repository and is_within(path, self._repository.root):
            return path.removeprefix(self._repository.root).lstrip(os.sep)
        return None

    @cached_property
    def _worktrees(self) -> list[str]:
        return self._repository.worktrees() if self._repository else []

    @cached_property
    def _by_identity(self) -> dict[str | None, list[str]]:
        keys: dict[str | None, list[str]] = {}
        for key, entry in self._entries.items():
            if isinstance(entry, dict) and isinstance(entry.get("repositoryFile"), str):
                keys.setdefault(entry["repositoryFile"], []).append(key)
        return keys


def read_trust(trust_file: str, repository: Repository | None) -> Trust:
    return Trust(read_json(trust_file), repository)


def approve(
    trust_file: str, repository: Repository | None, approvals: Iterable[Approval], report: Callable[[str], None]
) -> None:
    with updating(trust_file, report) as entries:
        trust = Trust(entries, repository)
        for path, data, level, provenance in approvals:
            entries[path] = {
                "sha256": _sha256(data),
                "approvedAt": time.strftime("%Y-%m-%dT%H:%M:%S.000Z", time.gmtime()),
                "provenance": provenance,
                "level": level,
                "textSha256": _sha256(_with_unix_endings(data)),
                "repositoryFile": trust.identity(path),
            }


def revoke(
    trust_file: str, repository: Repository | None, targets: list[str], report: Callable[[str], None]
) -> list[str]:
    """Withdraws every approval of these files, in all worktrees, and returns the files that had one."""
    with updating(trust_file, report) as entries:
        trust = Trust(dict(entries), repository)
        revoked = [path for path in targets if trust.keys_of(path)]
        for key in {key for path in revoked for key in trust.keys_of(path)}:
            del entries[key]
    return revoked


def _with_unix_endings(data: bytes) -> bytes:
    return data.replace(b"\r\n", b"\n")


def _sha256(data: bytes) -> str:
    from hashlib import sha256

    return sha256(data).hexdigest()
