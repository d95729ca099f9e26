"""Asking git about a checkout, which may be a stranger's."""

import os
from collections.abc import Mapping


def ask_git(folder: str, *arguments: str, settings: Mapping[str, str] = {}, seconds: float | None = None) -> str | None:
    """None if git says no, takes too long, or is not there."""
    import subprocess

    command, environment = inert_git(folder, *arguments)
    environment["GIT_CONFIG_COUNT"] = str(len(settings))
    for number, (key, value) in enumerate(settings.items()):
        environment |= {f"GIT_CONFIG_KEY_{number}": key, f"GIT_CONFIG_VALUE_{number}": value}
    try:
        done = subprocess.run(
            command, env=environment, stdin=subprocess.DEVNULL, capture_output=True, timeout=seconds, check=True
        )
    except (OSError, ValueError, subprocess.SubprocessError):
        return None
    return os.fsdecode(done.stdout)


def visible_files(folder: str, *pathspecs: str) -> list[str] | None:
    """Those that git tracks or does not ignore, relative to the folder. None where git cannot say."""
    listing = ask_git(folder, "ls-files", "-z", "--cached", "--others", "--exclude-standard", *pathspecs)
    return None if listing is None else listing.split("\0")[:-1]


def inert_git(folder: str, *arguments: str) -> tuple[list[str], dict[str, str]]:
    """A command and its environment. A repository may name a program as its file monitor, or a remote to fetch from."""
    return ["git", "-c", "core.fsmonitor=false", "-C", folder, *arguments], {**os.environ, "GIT_ALLOW_PROTOCOL": "none"}
