"""A registry in a git repository. It is read from a bare clone, so none of its files is ever checked out."""

import os
import re
import signal
import subprocess
import time
from contextlib import suppress

from oncue.authoring.registry.source import Source, too_large
from oncue.problems import Refusal
from oncue.security.network import require_network

SECONDS = 60
LARGEST_CLONE = 200_000_000
_PROTOCOLS = ("https", "http", "ssh", "git", "file")
# A user or host that starts with a dash would be an option to ssh, and `name::address` runs a helper program.
_URL = rf"(?:{'|'.join(_PROTOCOLS)})://(?![^/]*@-)[\w\[/][^\0\n]*|(?:\w[\w.-]*@)?\w[\w.-]+:(?!//)[\w~/.][^\0\n]*"
_LISTED_FILE = r"\d+ blob \w+ +(\d+)\t([^\0]*)\0"
# Set inside a git hook, where they would point these commands at the user's own repository.
_REPOSITORY_VARIABLES = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY", "GIT_COMMON_DIR")


def is_git_address(address: str) -> bool:
    """As git has it: a colon before any slash, other than a drive's."""
    return re.match(r"[^/]{2,}:", address) is not None


def git_source(name: str, address: str, scratch: str) -> Source:
    """`address` may end in `#BRANCH`. The clone goes into `scratch`, an empty folder that the caller removes."""
    url, _, branch = address.partition("#")
    sizes: dict[str, int] = {}

    def paths() -> list[str]:
        if not re.fullmatch(_URL, url) or not branch.isprintable():
            raise Refusal("Its address is not a git URL. Write https://HOST/PATH, ssh://HOST/PATH or USER@HOST:PATH.")
        if not url.startswith("file://"):
            require_network()
        choice = [f"--branch={branch}"] if branch else []
        _git(scratch, "clone", "--quiet", "--bare", "--depth=1", "--template=", *choice, "--", url, ".")
        listing = _git(scratch, "--git-dir=.", "ls-tree", "-r", "-z", "--long", "HEAD", "registry")
        sizes.update((path, int(size)) for size, path in re.findall(_LISTED_FILE, listing.decode(errors="replace")))
        return list(sizes)

    def read(path: str, limit: int) -> bytes:
        if path not in sizes:
            raise Refusal(f"{path} is not in the repository.")
        if sizes[path] > limit:
            raise too_large(path, limit)
        return _git(scratch, "--git-dir=.", "cat-file", "blob", f"HEAD:{path}")

    return Source(name, paths, read)


def _git(folder: str, *arguments: str) -> bytes:
    environment = {name: value for name, value in os.environ.items() if name not in _REPOSITORY_VARIABLES}
    environment |= {"GIT_TERMINAL_PROMPT": "0", "GIT_ALLOW_PROTOCOL": ":".join(_PROTOCOLS)}
    try:
        # In a session of its own, ssh cannot ask for a password across the host's screen.
        process = subprocess.Popen(
            ["git", *arguments], cwd=folder, env=environment, start_new_session=True,
            stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.PIPE,
        )  # fmt: skip
    except OSError as error:
        raise Refusal(f"git cannot be run: {error.strerror}. Install it, or name a folder.") from error
    with process:
        try:
            output, complaint = _within_limits(process, folder)
        finally:
            if process.returncode is None:
                os.killpg(process.pid, signal.SIGKILL)
    if process.returncode:
        said = " ".join(re.sub(r"://[^/\s]*@", "://", complaint[:2000].decode(errors="replace")).split())
        raise Refusal(f"git failed: {said.rstrip('.')}. Check that `git clone` works on its address without asking.")
    return output


def _within_limits(process: subprocess.Popen[bytes], folder: str) -> tuple[bytes, bytes]:
    deadline = time.monotonic() + SECONDS
    while time.monotonic() < deadline:
        with suppress(subprocess.TimeoutExpired):
            return process.communicate(timeout=0.25)
        if _size(folder) > LARGEST_CLONE:
            raise too_large("The repository", LARGEST_CLONE)
    raise Refusal(f"git did not finish in {SECONDS} seconds. Check the connection, or clone it and name the folder.")


def _size(folder: str) -> int:
    total = 0
    for parent, _, names in os.walk(folder):
        for name in names:
            with suppress(FileNotFoundError):  # git renames its files as it goes
                total += os.path.getsize(os.path.join(parent, name))
    return total
