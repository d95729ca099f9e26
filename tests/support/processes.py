"""Running programs and waiting for things, always with a deadline."""

import os
import signal
import subprocess
import sys
import time
from contextlib import contextmanager, suppress

DEADLINE = 60  # seconds; generous, because tests share their cores


def wait_until(condition, describe="The condition never held.", timeout=DEADLINE):
    """Return the first true result of `condition()`. `describe` is the failure's text, or a function giving it."""
    end = time.monotonic() + timeout
    while not (result := condition()):
        if time.monotonic() > end:
            raise AssertionError(f"Gave up after {timeout} s. {describe() if callable(describe) else describe}")
        time.sleep(0.02)
    return result


def kill_group(leader):
    # macOS refuses to signal a group whose members have all exited.
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(leader, signal.SIGKILL)


def kill_tree(root):
    """Also what has left its group, as the commands that a host runs do."""
    listing = subprocess.check_output(["ps", "-A", "-o", "pid=", "-o", "ppid="], text=True)
    pairs = [tuple(map(int, line.split())) for line in listing.splitlines()]
    tree = [root]
    for member in tree:
        tree += [child for child, parent in pairs if parent == member]
    for member in tree:
        kill_group(member)


@contextmanager
def reaped(*leaders):
    """Ends these process trees afterwards, even if the tests themselves are killed: that closes the pipe too."""
    command = [sys.executable, "-I", "-S", __file__, *map(str, leaders)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, start_new_session=True):
        yield


@contextmanager
def started(command, **options):
    """Start a program in a process group of its own, and end whatever is left of that group afterwards."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, encoding="utf-8", start_new_session=True, **pipes | options) as process:
        try:
            yield process
        finally:
            if process.poll() is None:
                kill_tree(process.pid)
            kill_group(process.pid)


def run(command, *, input=None, check=False, timeout=DEADLINE, **options):
    with started(command, **options) as process:
        try:
            stdout, stderr = process.communicate(input, timeout)
        except subprocess.TimeoutExpired as late:
            stdout, stderr = ((output or b"").decode(errors="replace") for output in (late.stdout, late.stderr))
            raise AssertionError(f"{command} still ran after {timeout} s.\n{stdout}\n{stderr}") from None
    assert not (check and process.returncode), f"{command} exited with {process.returncode}.\n{stdout}\n{stderr}"
    return subprocess.CompletedProcess(command, process.returncode, stdout, stderr)


if __name__ == "__main__":
    sys.stdin.read()
    for leader in sys.argv[1:]:
        kill_tree(int(leader))
