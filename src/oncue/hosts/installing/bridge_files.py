"""The copy of a bridge in its host's own folder: that host's `bridge/*.ts`, and those that all bridges share.

A host skips a registered path that has vanished without a word, so a link into a virtual environment that is later
rebuilt would turn every guard off. A copy stays, and can say that the engine is missing.
"""

import os
import sys
from contextlib import suppress

from oncue import hosts
from oncue.store.files import read_bytes, write_atomically, write_json

# Raise it with the one in bridge/engine.ts when an older bridge can no longer work with this server.
PROTOCOL = "1"
CONFIG = "engine.json"


def install(host: str, folder: str) -> None:
    write_json(os.path.join(folder, CONFIG), {"python": sys.executable})
    refresh(host, folder)


def refresh(host: str, folder: str) -> None:
    """The entry point comes last, so that the host never finds it without the rest."""
    sources = (os.path.join(os.path.dirname(hosts.__file__), *parts) for parts in (("bridge",), (host, "bridge")))
    files = [entry for source in sources for entry in os.scandir(source) if entry.name.endswith(".ts")]
    for file in sorted(files, key=lambda entry: entry.name == "index.ts"):
        copy, content = os.path.join(folder, file.name), read_bytes(file.path)
        if _content(copy) != content:
            write_atomically(copy, content, 0o644)


def _content(path: str) -> bytes | None:
    with suppress(OSError):
        return read_bytes(path)
    return None
