"""The hook client while a check runs for it. `client.py` describes the bytes."""

import os
import socket

from oncue.hosts.heartbeat import beating
from oncue.hosts.portable.attendance import Attendance
from oncue.session.enforcing.running import Runner

_HEARTBEAT_SECONDS = 0.1


def attendance(connection: socket.socket) -> Attendance:
    runner = Runner(lambda: _environment(connection))
    return Attendance(runner, lambda: beating(lambda: _beat(connection, runner), _HEARTBEAT_SECONDS))


def _environment(connection: socket.socket) -> dict[str, str]:
    """A check needs the host's PATH and virtual environment. They are asked for each time, and not kept."""
    reading, writing = os.pipe()
    with open(reading, "rb") as answer:
        with open(writing, "wb"):
            socket.send_fds(connection, [b" "], [writing])
        pairs = os.fsdecode(answer.read()).split("\0")
    return dict(pair.split("=", 1) for pair in pairs if "=" in pair)


def _beat(connection: socket.socket, runner: Runner) -> None:
    """A host cancels a hook by killing it, and the next beat then fails."""
    try:
        connection.sendall(b" ")
    except OSError:
        runner.cancel()
