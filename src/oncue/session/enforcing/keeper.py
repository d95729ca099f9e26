"""A script that runs a command and, when that ends or its lifeline closes, stops everything that it started.

    python keeper.py LIFELINE COMMAND...

LIFELINE is the number of a pipe's reading end. The system closes the other end when its holder dies, however it dies,
which is why this is a process of its own. It imports nothing of oncue's, so that it starts fast.
"""

import os
import select
import signal
import sys
import time
from contextlib import suppress

_GRACE_SECONDS = 5
_PR_SET_CHILD_SUBREAPER = 36


def keep(lifeline: int, command: list[str]) -> int:
    _adopt_orphans()
    woken, wake = os.pipe()
    os.set_blocking(wake, False)
    signal.set_wakeup_fd(wake, warn_on_full_buffer=False)
    signal.signal(signal.SIGCHLD, lambda *_: None)
    try:
        # In a group of its own, so that a script's `kill 0` does not reach us.
        child = os.posix_spawnp(
            command[0], command, os.environ, setpgroup=0, setsigdef=[signal.SIGPIPE, signal.SIGXFSZ]
        )
    except OSError as error:
        sys.exit(f"{command[0]} cannot be started: {error.strerror}.")
    codes: dict[int, int] = {}
    while child not in codes and lifeline not in select.select([lifeline, woken], [], [])[0]:
        os.read(woken, 512)
        _reap(codes)
    _stop_all(codes)
    code = codes.get(child, 1)
    return code if code >= 0 else 128 - code


def _adopt_orphans() -> None:
    """A command that was put in the background, or in a session of its own, then stays our descendant."""
    if sys.platform == "linux":
        import ctypes

        ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)


def _reap(codes: dict[int, int]) -> bool:
    """True while a child is left."""
    try:
        while (ended := os.waitpid(-1, os.WNOHANG))[0]:
            codes[ended[0]] = os.waitstatus_to_exitcode(ended[1])
    except ChildProcessError:
        return False
    return True


def _stop_all(codes: dict[int, int]) -> None:
    start = time.monotonic()
    asked: set[int] = set()
    # Another user's process, as under sudo, cannot be stopped, and is not waited for without end.
    while _reap(codes) and (waited := time.monotonic() - start) < 2 * _GRACE_SECONDS:
        overdue = waited > _GRACE_SECONDS
        for pid in _descendants():
            if overdue or pid not in asked:
                asked.add(pid)
                with suppress(ProcessLookupError, PermissionError):
                    os.kill(pid, signal.SIGKILL if overdue else signal.SIGTERM)
        time.sleep(max(0.002, waited / 10))


def _descendants() -> list[int]:
    children: dict[int, list[int]] = {}
    for pid, parent in _parents():
        children.setdefault(parent, []).append(pid)
    family = [os.getpid()]
    for pid in family:
        family.extend(children.pop(pid, ()))
    return family[1:]


def _parents() -> list[tuple[int, int]]:
    pairs = []
    if sys.platform == "linux":
        for name in filter(str.isdecimal, os.listdir("/proc")):
            with suppress(OSError, IndexError), open(f"/proc/{name}/stat", "rb") as stat:
                pairs.append((int(name), int(stat.read().rpartition(b")")[2].split()[1])))
    else:
        with os.popen("ps -A -o pid= -o ppid=") as table:
            pairs = [(int(pid), int(parent)) for pid, parent in map(str.split, table)]
    return pairs


if __name__ == "__main__":
    sys.exit(keep(int(sys.argv[1]), sys.argv[2:]))
