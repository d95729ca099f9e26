"""Which paths git ignores. One git answers question after question, since starting it costs more than a hundred."""

import os
from collections.abc import Iterable, Sequence
from typing import IO, TYPE_CHECKING, cast

from oncue.store.git import inert_git

if TYPE_CHECKING:
    from subprocess import Popen

_SECONDS = 1
# Git stops reading while its answers are unread, so the paths of one round must fit into a pipe.
_PATHS_PER_ROUND = 32
_FIELDS = 4  # of an answer: the file and line of the deciding pattern, the pattern, and the path


class Ignores:
    """Git reads the index and each ignore file once, so this sees no change to them until it is closed."""

    def __init__(self) -> None:
        self._root = ""
        self._git: Popen[bytes] | None = None

    def among(self, root: str, paths: Iterable[str]) -> list[str]:
        """`root` is their checkout's. Where git cannot say, or takes too long, none."""
        from threading import Timer

        asked = list(paths)
        rounds = (asked[start : start + _PATHS_PER_ROUND] for start in range(0, len(asked), _PATHS_PER_ROUND))
        if root != self._root:
            self.close()
        try:
            self._root, self._git = root, self._git or _start(root)
            deadline = Timer(_SECONDS, self._git.kill)
            deadline.start()
            try:
                return [path for some in rounds for path in _ask(self._git, some)]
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

    command, environment = inert_git(root, "check-ignore", "--stdin", "-z", "-v", "--non-matching")
    return Popen(command, bufsize=0, env=environment | {"GIT_FLUSH": "1"}, stdin=PIPE, stdout=PIPE, stderr=DEVNULL)


def _ask(git: "Popen[bytes]", paths: Sequence[str]) -> list[str]:
    cast(IO[bytes], git.stdin).write(b"".join(os.fsencode(path) + b"\0" for path in paths))
    answers = b""
    while answers.count(0) < _FIELDS * len(paths):
        if not (more := cast(IO[bytes], git.stdout).read(65536)):
            raise EOFError
        answers += more
    patterns = answers.split(b"\0")[2::_FIELDS]
    return [path for path, pattern in zip(paths, patterns, strict=True) if pattern and not pattern.startswith(b"!")]
