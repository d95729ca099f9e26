"""Where the instruction files are: those that Pi loads at start, and those further down."""

import os
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from oncue.instructions.items import ContextFile
from oncue.matching.paths import is_within, upwards
from oncue.store.files import read_bytes
from oncue.store.git import ask_git, visible_files
from oncue.store.places import Places
from oncue.store.repository import find_repository

NAMES = ("AGENTS.override.md", "AGENTS.md", "AGENTS.MD", "CLAUDE.md", "CLAUDE.MD")
VENDORED = frozenset({".git", "node_modules", "site-packages", "vendor", "bower_components", ".venv"})
# Outside a repository the working directory may be a whole home.
_MOST_FOLDERS_WALKED = 5_000


def project_folders(cwd: str, top: str) -> list[str]:
    """Nearest first."""
    return [folder for folder in upwards(cwd) if is_within(folder, top)]


def nested_file(folder: str) -> str | None:
    """The folder's one instruction file, by Pi's order of names."""
    return next(filter(os.path.isfile, (os.path.join(folder, name) for name in NAMES)), None)


def pi_context_files(cwd: str, places: Places) -> list[ContextFile]:
    """As Pi's `loadProjectContextFiles`: the user's file, then from the root down to `cwd`."""
    shadowed = _shadowed(cwd)
    by_real_path: dict[str, ContextFile] = {}
    for folder in (places.agent_dir, *upwards(cwd)):
        if (path := nested_file(folder)) and path != shadowed:
            with suppress(OSError):
                file = ContextFile(path, read_bytes(path).decode("utf-8-sig", "replace"))
                by_real_path.setdefault(os.path.realpath(path), file)
    files = reversed(by_real_path.values())
    return sorted(files, key=lambda file: os.path.dirname(file.path) != places.agent_dir)


def _shadowed(cwd: str) -> str | None:
    """A worktree inside its own repository has a copy of the main checkout's file, which takes its place."""
    repository = find_repository(cwd)
    if not repository or os.path.basename(repository.common_dir) != ".git":
        return None
    main, own = os.path.dirname(repository.common_dir), nested_file(repository.root)
    inside = repository.root != main and is_within(repository.root, main)
    return os.path.join(main, os.path.basename(own)) if inside and own else None


def is_ignored(path: str, repository_root: str) -> bool:
    # The leading `./` keeps a name that starts with a colon from being read as pathspec magic.
    relative = os.path.join(".", os.path.relpath(path, repository_root))
    return ask_git(repository_root, "check-ignore", "--quiet", "--", relative) is not None


def nested_files(cwd: str, repository_root: str | None) -> list[str]:
    patterns = [f":(glob)*/**/{name}" for name in NAMES]
    listing = visible_files(cwd, *patterns) if repository_root else None
    if listing is None:
        folders = set(islice(_folders_below(cwd), _MOST_FOLDERS_WALKED))
    else:
        names = [name for name in listing if VENDORED.isdisjoint(name.split("/"))]
        folders = {os.path.dirname(os.path.join(cwd, name)) for name in names}
    return sorted(filter(None, map(nested_file, folders)))


def _folders_below(top: str) -> Iterator[str]:
    for folder, names, _ in os.walk(top):
        names[:] = sorted(set(names) - VENDORED)
        yield from (os.path.join(folder, name) for name in names)
