"""Runs checks under the keeper, so that nothing which they start outlives them, their time limit or oncue."""

import os
import re
import sys
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import IO, NamedTuple

from oncue.engine.effects import Check
from oncue.matching.paths import is_within
from oncue.rules.checks import as_script

_HEAD_BYTES = 1000
_TAIL_BYTES = 3000
_WHOLE_PIPE = 1 << 20
_POLL_SECONDS = 0.2
_COLOURS = r"\x1b\[[0-9;?]*[A-Za-z]"
_CHANGES_FOLDER = (
    r"(?<![\w./-])(?:cd|pushd|-C|-w|(?:--)?workspaces?|--(?:prefix|cwd|chdir|dir|directory|filter))(?![\w./-])"
)
_CANCELLED = "was cancelled"


class Failure(NamedTuple):
    how: str  # completes "The check ..."
    output: str = ""


class Runner:
    """For the checks of one event."""

    def __init__(
        self,
        environment: Callable[[], Mapping[str, str]] = lambda: os.environ,
        show: Callable[[str | None], None] = lambda _: None,
    ) -> None:
        """`environment` gives the host's. `show` is told which rule's check is running."""
        self.cancelled = False
        self._environment = environment
        self._show = show
        self._lifeline: IO[bytes] | None = None

    def cancel(self) -> None:
        """From any thread."""
        self.cancelled = True
        if self._lifeline:
            self._lifeline.close()

    def run(self, check: Check, paths: Sequence[str]) -> Failure | None:
        if self.cancelled:
            return Failure(_CANCELLED)
        self._show(check.rule.name)
        try:
            return self._run(check, [_argument(path, check) for path in paths])
        except OSError as error:
            return Failure(f"could not be started: {error.strerror}")
        finally:
            self._show(None)

    def _run(self, check: Check, arguments: list[str]) -> Failure | None:
        import shutil
        import subprocess

        from oncue.session.enforcing import keeper

        shell = [shutil.which("bash") or "/bin/sh", "-c", as_script(check.action.command), "check", *arguments]
        reading, writing = os.pipe()
        with open(reading, "rb", 0), open(writing, "wb", 0) as self._lifeline:
            clock = threading.Timer(0 if self.cancelled else check.action.timeout, self._lifeline.close)
            with subprocess.Popen(
                [sys.executable, "-I", "-S", keeper.__file__, str(reading), *shell],
                cwd=check.rule.root,
                env=self._environment(),
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                pass_fds=[reading],
                start_new_session=True,
            ) as child:
                clock.start()
                assert child.stdout
                output = _both_ends(_chunks(child.stdout, lambda: child.poll() is not None))
            clock.cancel()
            if self._lifeline.closed:
                late = f"was stopped at its time limit of {check.action.timeout} s"
                return Failure(_CANCELLED if self.cancelled else late, output)
        return Failure(f"failed with status {child.returncode}", output) if child.returncode else None


def _argument(path: str, check: Check) -> str:
    """It starts with `.` or `/`, so no program takes it for an option."""
    if re.search(_CHANGES_FOLDER, check.action.command) or not is_within(path, check.rule.root):
        return path
    return os.path.join(os.curdir, os.path.relpath(path, check.rule.root))


def _chunks(output: IO[bytes], has_ended: Callable[[], bool]) -> Iterator[bytes]:
    """Not to the pipe's end, which a process that the keeper could not stop may hold open."""
    from select import select

    ended = False
    while not ended:
        ended = has_ended()
        if select([output], [], [], 0 if ended else _POLL_SECONDS)[0]:
            if not (chunk := os.read(output.fileno(), _WHOLE_PIPE)):
                return
            yield chunk


def _both_ends(chunks: Iterator[bytes]) -> str:
    """Compilers put what matters first, and test runners last."""
    kept, size = b"", 0
    for chunk in chunks:
        kept, size = kept + chunk, size + len(chunk)
        kept = kept[:_HEAD_BYTES] + kept[_HEAD_BYTES:][-_TAIL_BYTES:]
    gap = f"\n[{size - len(kept):,} bytes left out]\n".encode() if size > len(kept) else b""
    return re.sub(_COLOURS, "", (kept[:_HEAD_BYTES] + gap + kept[_HEAD_BYTES:]).decode(errors="replace")).strip()
