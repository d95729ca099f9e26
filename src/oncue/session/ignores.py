"""Which paths git ignores. One git answers question after question, since starting it costs more than a hundred."""

import os
from collections.abc import Iterable
from typing import IO, TYPE_CHECKING, cast

if TYPE_CHECKING:
    from subprocess import Popen

_SECONDS = 1
_FIELDS = 4  # of an answer: the file and line of the deciding pattern, the pattern, and the path


class Ignores:
    """Git reads the index and each ignore file once, so this sees no change to them until it is closed."""

    def __init__(self) -> None:
        self._root = ""
        self._git: Popen[bytes] | None = None

    def among(self, root: str, paths: Iterable[str]) -> list[str]:
        """`root` is their checkout's. Where git cannot say, or takes too long, none."""
        from threading import Timer

        if root != self._root:
            self.close()
        try:
            self._root, self._git = root, self._git or _start(root)
            deadline = Timer(_SECONDS, self._git.kill)
            deadline.start()
            try:
                return [path for path in paths if _is_ignored(self._git, path)]
            finally:
                deadline.cancel()
        except (OSError, ValueError, EOFError):
            self.close()
            return []

    def close(self) -> None:
        """A later question starts git again."""
        if self._git:
            with self._git as git:
                git.kill()
            self._git = None


def _start(root: str) -> "Popen[bytes]":
    from subprocess import DEVNULL, PIPE, Popen

    # A repository's own configuration may name a program as its file monitor, or a remote to fetch objects from.
    environment = {**os.environ, "GIT_ALLOW_PROTOCOL": "none", "GIT_FLUSH": "1"}
    command = ["git", "-c", "core.fsmonitor=false", "-C", root, "check-ignore", "--stdin", "-z", "-v", "--non-matching"]
    return Popen(command, bufsize=0, env=environment, stdin=PIPE, stdout=PIPE, stderr=DEVNULL)


def _is_ignored(git: "Popen[bytes]", path: str) -> bool:
    cast(IO[bytes], git.stdin).write(os.fsencode(path) + b"\0")
    answer = b""
    while answer.count(0) < _FIELDS:
        if not (more := cast(IO[bytes], git.stdout).read(65536)):
            raise EOFError
        answer += more
    pattern = answer.split(b"\0")[2]
    return bool(pattern) and not pattern.startswith(b"!")
