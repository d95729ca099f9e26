"""The resident server. The first hook that finds none starts it, and hands it a socket that is already listening."""

import faulthandler
import os
import socket
import sys
import threading
import time
from contextlib import suppress
from typing import NoReturn

import oncue
from oncue.hosts.hooks import protocol
from oncue.hosts.hooks.client import DEADLINE_SECONDS, deadline
from oncue.hosts.hooks.stopping import STOP
from oncue.hosts.installing.hook_client import client_folder, install_client
from oncue.hosts.portable.runtime import Runtime
from oncue.problems import Refusal
from oncue.store.places import Places

_IDLE_SECONDS = 30 * 60
_TICK_SECONDS = 2
# A busy thread gives way this often. At Python's 5 ms, each system call of another project would wait that long.
_SWITCH_SECONDS = 0.0005


class Server:
    def __init__(self, listener: socket.socket, name: str, runtime: Runtime) -> None:
        self._listener = listener
        self._name = name
        self._runtime = runtime
        self._socket_file = _identity(name)
        self._package = _identity(oncue.__file__)
        self._working: dict[threading.Thread, float] = {}  # and when its client will give up
        self._last_request = time.monotonic()

    def serve(self) -> NoReturn:
        threading.Thread(target=self._accept, daemon=True).start()
        while time.monotonic() - self._last_request < _IDLE_SECONDS and _identity(self._name) == self._socket_file:
            # This timer needs no interpreter lock, so it ends even a process that is stuck in a library.
            faulthandler.dump_traceback_later(5 * DEADLINE_SECONDS, exit=True)
            time.sleep(_TICK_SECONDS)
        self._end()

    def _accept(self) -> None:
        try:
            while True:
                connection, _ = self._listener.accept()
                self._last_request = time.monotonic()
                thread = threading.Thread(target=self._handle, args=(connection,), daemon=True)
                self._working[thread] = self._last_request + deadline()
                thread.start()
        finally:
            # A server that is gone gets replaced, and one that is deaf makes every caller wait.
            self._end()

    def _handle(self, connection: socket.socket) -> None:
        """A client that gets no answer runs the engine itself, and so learns what went wrong."""
        with connection:
            try:
                connection.settimeout(DEADLINE_SECONDS)
                request = protocol.receive(connection)
                if request != STOP and _identity(oncue.__file__) == self._package:
                    protocol.answer(request, connection, self._runtime)
                    return
            finally:
                del self._working[threading.current_thread()]
            if request != STOP:
                connection.close()
            self._end()

    def _end(self) -> NoReturn:
        with suppress(OSError):
            if _identity(self._name) == self._socket_file:
                os.remove(self._name)
        # A request that is stuck is not waited for: it holds the record that its client now needs.
        while time.monotonic() < max(self._working.copy().values(), default=0):
            time.sleep(0.01)
        os._exit(0)


def _identity(path: str) -> tuple[int, int] | None:
    """Changes whenever the file is replaced, as every file of a package is by an upgrade."""
    with suppress(OSError):
        status = os.stat(path)
        return status.st_ino, status.st_ctime_ns
    return None


def main(listener: socket.socket, name: str, places: Places) -> NoReturn:
    if os.path.isdir(client_folder(places)):
        with suppress(Refusal, OSError):
            install_client(places)
    sys.setswitchinterval(_SWITCH_SECONDS)
    Server(listener, name, Runtime(places)).serve()
