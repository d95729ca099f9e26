"""A registry in a git repository. It is read from a bare clone, so none of its files is ever checked out."""

import io
import os
import re
import signal
import subprocess
import time
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from tempfile import TemporaryFile
from typing import IO, NamedTuple

from oncue.authoring.registry.source import Source, too_large
from oncue.problems import Refusal
from oncue.security.network import require_network

SECONDS = 60
LARGEST_CLONE = 200_000_000
_PROTOCOLS = ("https", "http", "ssh", "git", "file")
# A user or host that starts with a dash would be an option to ssh, and `name::address` runs a helper program.
_URL = rf"(?:{'|'.join(_PROTOCOLS)})://(?![^/]*@-)[\w\[/][^\0\n]*|(?:\w[\w.-]*@)?\w[\w.-]+:(?!//)[\w~/.][^\0\n]*"
_LISTED_FILE = r"\d+ blob (\w+) +(\d+)\t([^\0]*)\0"
# Set inside a git hook, where they would point these commands at the user's own repository.
_REPOSITORY_VARIABLES = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY", "GIT_COMMON_DIR")


class _Blob(NamedTuple):
    id: str
    size: int


def is_git_address(address: str) -> bool:
    """As git has it: a colon before any slash, other than a drive's."""
    return re.match(r"[^/]{2,}:", address) is not None


def git_source(name: str, address: str, scratch: str) -> Source:
    """`address` may end in `#BRANCH`. The clone goes into `scratch`, an empty folder that the caller removes."""
    url, _, branch = address.partition("#")
    blobs: dict[str, _Blob] = {}
    fetched: dict[_Blob, bytes] = {}

    def paths() -> list[str]:
        if not re.fullmatch(_URL, url) or not branch.isprintable():
            raise Refusal("Its address is not a git URL. Write https://HOST/PATH, ssh://HOST/PATH or USER@HOST:PATH.")
        if not url.startswith("file://"):
            require_network()
        choice = [f"--branch={branch}"] if branch else []
        _git(scratch, "clone", "--quiet", "--bare", "--depth=1", "--template=", *choice, "--", url, ".")
        listing = _git(scratch, "--git-dir=.", "ls-tree", "-r", "-z", "--long", "HEAD", "registry")
        files = re.findall(_LISTED_FILE, listing.decode(errors="replace"))
        blobs.update((path, _Blob(blob_id, int(size))) for blob_id, size, path in files)
        return list(blobs)

    def read_ahead(paths: Iterable[str], limit: int) -> None:
        wanted = {blob for path in paths if (blob := blobs.get(path)) and blob.size <= limit}
        fetched.update(_contents(scratch, wanted))

    def read(path: str, limit: int) -> bytes:
        if path not in blobs:
            raise Refusal(f"{path} is not in the repository.")
        if blobs[path].size > limit:
            raise too_large(path, limit)
        if blobs[path] not in fetched:
            read_ahead([path], limit)
        return fetched[blobs[path]]

    return Source(name, paths, read, read_ahead)


def _contents(clone: str, blobs: Collection[_Blob]) -> Iterator[tuple[_Blob, bytes]]:
    with TemporaryFile() as questions:
        questions.writelines(f"{blob.id}\n".encode() for blob in blobs)
        questions.seek(0)
        answers = io.BytesIO(_git(clone, "--git-dir=.", "cat-file", "--batch", stdin=questions))
    # Each stands between a line that describes it and a line break.
    for blob in blobs:
        answers.readline()
        yield blob, answers.read(blob.size)
        answers.readline()


def _git(folder: str, *arguments: str, stdin: IO[bytes] | int = subprocess.DEVNULL) -> bytes:
    environment = {name: value for name, value in os.environ.items() if name not in _REPOSITORY_VARIABLES}
    environment |= {"GIT_TERMINAL_PROMPT": "0", "GIT_ALLOW_PROTOCOL": ":".join(_PROTOCOLS)}
    try:
        # In a session of its own, ssh cannot ask for a password across the host's screen.
        process = subprocess.Popen(
            ["git", *arguments], cwd=folder, env=environment, start_new_session=True,
            stdin=stdin, stdout=subprocess.PIPE, stderr=subprocess.PIPE,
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
