"""Taking an installed file away without a trace."""

import os
from contextlib import suppress


def remove_with_empty_folders(path: str, top: str) -> None:
    with suppress(FileNotFoundError):
        os.remove(path)
    with suppress(OSError):
        while (path := os.path.dirname(path)) != top:
            os.rmdir(path)
