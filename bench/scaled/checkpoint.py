"""Putting a sandbox's files back, so that each run of a command finds what the first one found."""

import os
from pathlib import Path


class Checkpoint:
    def __init__(self, *folders):
        self._folders = folders
        entries = [entry for folder in folders for entry in _entries(folder)]
        self._subfolders = {entry.path for entry in entries if entry.is_dir()}
        files = (Path(entry.path) for entry in entries if entry.is_file())
        self._files = {str(file): (file.stat(), file.read_bytes()) for file in files}

    def restore(self):
        """Returns whether anything had changed."""
        present = {entry.path: entry for folder in self._folders for entry in _entries(folder)}
        strays = [path for path, entry in present.items() if not self._is_intact(entry)]
        for path in reversed(strays):
            (os.rmdir if os.path.isdir(path) else os.remove)(path)
        lost = self._files.keys() - (present.keys() - strays)
        for path in lost:
            _put_back(Path(path), *self._files[path])
        return bool(strays or lost)

    def _is_intact(self, entry):
        if entry.path in self._files:
            return entry.stat().st_mtime_ns == self._files[entry.path][0].st_mtime_ns
        return entry.path in self._subfolders


def _put_back(file, status, content):
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(content)
    file.chmod(status.st_mode)
    os.utime(file, ns=(status.st_atime_ns, status.st_mtime_ns))


def _entries(folder):
    """Each folder comes before what it holds. The journal is left alone, since a server may have it open."""
    for entry in os.scandir(folder):
        if not entry.name.startswith("journal.sqlite"):
            yield entry
            if entry.is_dir():
                yield from _entries(entry.path)
