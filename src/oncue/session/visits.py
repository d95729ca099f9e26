"""The other projects in which a bot works. Its own folder is its working directory, but their rules still apply."""

import os
from collections.abc import Iterable

from oncue.engine.events import Call
from oncue.instructions.discovery import nested_file
from oncue.matching.paths import is_within, upwards
from oncue.store.places import RULE_FOLDERS, Places
from oncue.store.repository import find_repository, top_of
from oncue.workspace.workspace import Workspace


def projects_touched(call: Call, own: Workspace) -> list[str]:
    paths = [*(command.cwd for command in call.commands), *(file.path for file in call.files if not file.swept)]
    folders = dict.fromkeys(path if os.path.isdir(path) else os.path.dirname(path) for path in paths)
    tops = (_top(folder, own.places) for folder in [*folders, *call.inner_projects] if not is_within(folder, own.cwd))
    return [top for top in dict.fromkeys(tops) if top]


def projects_of(starts: Iterable[str], own: Workspace) -> list[str]:
    """A folder in which Pi was started is a project in any case: the user's own globs are relative to it."""
    return [top_of(folder) for folder in starts if not is_within(folder, own.cwd)]


def _top(folder: str, places: Places) -> str | None:
    """The repository or, outside one, the outermost folder with rules or instructions. Those below it are nested."""
    if repository := find_repository(folder):
        return repository.root
    # What these hold is the user's own, and is loaded anyway.
    shared = (places.agent_dir, places.home)
    return next((above for above in reversed([*upwards(folder)]) if above not in shared and _has_own(above)), None)


def _has_own(folder: str) -> bool:
    return any(os.path.isdir(os.path.join(folder, name)) for name in RULE_FOLDERS) or bool(nested_file(folder))
