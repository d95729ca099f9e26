"""Running a host's program, always with a deadline."""

import json
import subprocess
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from threading import Timer

from oncue.store.files import JsonObject

_SECONDS = 60
_GRACE_SECONDS = 2
_SHOWN = 600


def output(command: list[str], given: str = "", cwd: str | None = None, env: Mapping[str, str] | None = None) -> str:
    try:
        done = subprocess.run(command, capture_output=True, input=given.encode(), cwd=cwd, env=env, timeout=_SECONDS)
    except (OSError, subprocess.TimeoutExpired) as error:
        return str(error)
    return (done.stdout or done.stderr[-_SHOWN:]).decode(errors="replace").strip()


@contextmanager
def conversation(
    command: list[str], cwd: str, env: Mapping[str, str] | None = None
) -> Iterator[tuple[Callable[[JsonObject], None], Iterable[str]]]:
    """A way to send JSON lines, and the lines printed. For a program that ends, unanswered, when its input does."""
    pipe, merged = subprocess.PIPE, subprocess.STDOUT
    with subprocess.Popen(
        command, cwd=cwd, env=env, stdin=pipe, stdout=pipe, stderr=merged, encoding="utf-8", errors="replace"
    ) as program:

        def send(message: JsonObject) -> None:
            with suppress(BrokenPipeError):
                print(json.dumps(message), file=program.stdin, flush=True)

        # A launcher can pass the first signal on to the real program, but not the second.
        deadlines = [Timer(_SECONDS, program.terminate), Timer(_SECONDS + _GRACE_SECONDS, program.kill)]
        for deadline in deadlines:
            deadline.start()
        try:
            yield send, program.stdout or ()
            program.communicate()
        finally:
            for deadline in deadlines:
                deadline.cancel()


def ending(printed: str) -> str:
    """As much as a finding quotes."""
    return printed.strip()[-_SHOWN:]
