"""The files that decide what the agent may do, and that it therefore may not change unasked."""

import os
from collections.abc import Iterable, Sequence

from oncue.engine.builtins import Protected
from oncue.store.places import Places
from oncue.workspace.standing import Entry

_PROJECT_SETTINGS = (
    ".claude/settings.json",
    ".claude/settings.local.json",
    ".codex/config.toml",
    ".gemini/settings.json",
)


def protected_by(
    entries: Sequence[Entry], places: Places, settings_files: Iterable[str], projects: Iterable[str]
) -> Protected:
    own = [places.trust_file, places.exclusions_file, *settings_files]
    # A host's settings can switch oncue off, which matters only where there is something to enforce.
    if entries:
        own += [*places.host_settings, *(os.path.join(root, name) for root in projects for name in _PROJECT_SETTINGS)]
    files = set(_with_real(own))
    for entry in entries:
        if entry.file.found.scope.is_users or (entry.in_force and entry.in_force.is_guard):
            files |= {entry.path, entry.file.found.real_path}
    broken = [entry.path for entry in entries if entry.reading.broken_guard and entry.status == "error"]
    return Protected(frozenset(files), _with_real([*places.rule_folders, *places.own_folders]), _with_real(broken))


def _with_real(paths: list[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(form for path in paths for form in (path, os.path.realpath(path))))
