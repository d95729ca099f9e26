"""The rule-writing skill, copied to where a host reads skills. Files that the user adds to the copy are kept."""

import os

from oncue import authoring
from oncue.hosts.installing.removal import remove_with_empty_folders
from oncue.store.files import read_bytes, write_atomically

_NAME = "oncue-rules"
_SOURCE = os.path.join(os.path.dirname(authoring.__file__), "skill", _NAME)


def install(host_dir: str) -> None:
    for source, copy in _files(host_dir):
        write_atomically(copy, read_bytes(source), 0o644)


def uninstall(host_dir: str) -> None:
    for _, copy in _files(host_dir):
        remove_with_empty_folders(copy, host_dir)


def _files(host_dir: str) -> list[tuple[str, str]]:
    target = os.path.join(host_dir, "skills", _NAME)
    # A link is the user's own arrangement, and may well lead to the source.
    if os.path.islink(target):
        return []
    sources = [os.path.join(folder, name) for folder, _, names in os.walk(_SOURCE) for name in names]
    return [(source, os.path.join(target, os.path.relpath(source, _SOURCE))) for source in sources]
