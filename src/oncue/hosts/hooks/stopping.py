"""Ending the resident servers from outside."""

import os
import socket
from contextlib import chdir, suppress

from oncue.hosts.hooks.client import DEADLINE_SECONDS
from oncue.store.places import Places
from oncue.store.state_folders import state_folder

STOP = b"stop"


def stop_servers(places: Places) -> None:
    """Asks each resident server of this home to end, and waits until it has."""
    with suppress(FileNotFoundError, NotADirectoryError), chdir(state_folder(places, "run")):
        for name in (name for name in os.listdir() if name.endswith(".sock")):
            with socket.socket(socket.AF_UNIX) as connection, suppress(OSError):
                connection.settimeout(DEADLINE_SECONDS)
                connection.connect(name)
                connection.sendall(STOP)
                connection.shutdown(socket.SHUT_WR)
                connection.recv(1)
