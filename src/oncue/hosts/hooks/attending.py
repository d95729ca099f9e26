"""The hook client while a check runs for it. `client.py` describes the bytes."""

import os
import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from oncue.hosts.portable.attendance import Attendance
from oncue.session.enforcing.running import Runner

_HEARTBEAT_SECONDS = 0.1


def attendance(connection: socket.socket) -> Attendance:
    runner = Runner(lambda: _environment(connection))
    return Attendance(runner, lambda: _beating(connection, runner))


def _environment(connection: socket.socket) -> dict[str, str]:
    """A check needs the host's PATH and virtual environment. They are asked for each time, and not kept."""
    reading, writing = os.pipe()
    with open(reading, "rb") as answer:
        with open(writing, "wb"):
            socket.send_fds(connection, [b" "], [writing])
        pairs = os.fsdecode(answer.read()).split("\0")
    return dict(pair.split("=", 1) for pair in pairs if "=" in pair)


@contextmanager
def _beating(connection: socket.socket, runner: Runner) -> Iterator[None]:
    """A host cancels a hook by killing it, and the next beat then fails."""
    done = threading.Event()

    def beat() -> None:
        try:
            while not done.wait(_HEARTBEAT_SECONDS):
                connection.sendall(b" ")
        except OSError:
            runner.cancel()

    thread = threading.Thread(target=beat, daemon=True)
    thread.start()
    try:
        yield
    finally:
        done.set()
        thread.join()
