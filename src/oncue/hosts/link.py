"""The server's end of the pipe to a bridge: JSON lines, with calls in both directions.

    bridge -> {"id": 1, "request": NAME, ...}      server -> {"id": 1, "result": ...} (or "refusal", or "error")
    server -> {"id": 1, "call": NAME, "args": [...], "ask": 7}      bridge -> {"answer": 7, "value": ...}

A call without `ask` wants no answer, and {"id": 1, "alive": true} renews the deadline. Escaping a long text costs
more than judging it, so a line with {"attached": {FIELD: LENGTH}} is followed by those fields in UTF-16,
as the bridge holds them.

Requests are handled one at a time, by the thread that read them. A handler that has to wait, for a person say, first
hands the pipe to a new thread, so that other requests are served meanwhile.
"""

import json
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from itertools import count
from queue import SimpleQueue
from typing import Any, BinaryIO

from oncue.hosts.heartbeat import beating
from oncue.store.files import JsonObject
from oncue.wire import decode

_HEARTBEAT_SECONDS = 0.25


class Link:
    def __init__(self, incoming: BinaryIO, outgoing: BinaryIO) -> None:
        self._incoming = incoming
        self._outgoing = outgoing
        self._asks = count(1)
        self._answers: dict[int, SimpleQueue[Any]] = {}
        self._turn = threading.Lock()
        self._writing = threading.Lock()
        self._screen = threading.RLock()
        self._closed = threading.Event()
        self._reader: threading.Thread | None = None

    def serve(self, handle: Callable[[JsonObject, int], None]) -> None:
        """Until the pipe closes, passes on each request with its size. An attached character counts as a byte."""
        self._handle = handle
        self._start_reader()
        self._closed.wait()

    def send(self, message: JsonObject) -> None:
        with self._writing, suppress(BrokenPipeError):
            self._outgoing.write(json.dumps(message).encode() + b"\n")
            self._outgoing.flush()

    def ask(self, message: JsonObject) -> Any:
        number = next(self._asks)
        answer = self._answers[number] = SimpleQueue()
        self.send({**message, "ask": number})
        with self._waiting():
            return answer.get()

    @contextmanager
    def working(self, request: int) -> Iterator[None]:
        """Keeps the request's deadline at bay for as long as this process lives."""
        with beating(lambda: self.send({"id": request, "alive": True}), _HEARTBEAT_SECONDS), self._waiting():
            yield

    @contextmanager
    def screen(self, request: int) -> Iterator[None]:
        """Gives the screen to one request at a time."""
        if not self._screen.acquire(blocking=False):
            with self.working(request):
                self._screen.acquire()
        try:
            yield
        finally:
            self._screen.release()

    @contextmanager
    def _waiting(self) -> Iterator[None]:
        """Lets other requests run. Whatever they may change must not be relied on across this block."""
        if threading.current_thread() is self._reader:
            self._start_reader()
        self._turn.release()
        try:
            yield
        finally:
            self._turn.acquire()

    def _start_reader(self) -> None:
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()

    def _read(self) -> None:
        this = threading.current_thread()
        try:
            while self._reader is this and (line := self._incoming.readline()):
                message = decode(line)
                attached = message.pop("attached", {})
                for field, length in attached.items():
                    message[field] = self._incoming.read(2 * length).decode("utf-16-le", "replace")
                if "answer" in message:
                    self._answers.pop(message["answer"]).put(message.get("value"))
                else:
                    with self._turn:
                        self._handle(message, len(line) + sum(attached.values()))
        finally:
            # Also after a fault in this loop: a server that is gone gets restarted, one that is deaf does not.
            if self._reader is this:
                self._closed.set()
