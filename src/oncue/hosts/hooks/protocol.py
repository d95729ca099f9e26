"""A request from the hook client, and its answer. `client.py` describes the bytes."""

import json
import os
from collections.abc import Callable, Mapping
from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple, Protocol, TypeAlias

from oncue.engine.events import LARGEST_EVENT, TOO_LARGE
from oncue.hosts.hooks.attending import attendance
from oncue.hosts.portable.caller import Caller
from oncue.hosts.portable.exchange import Exchange
from oncue.hosts.portable.runtime import Runtime
from oncue.problems import Refusal
from oncue.store.files import JsonObject
from oncue.wire import decode

if TYPE_CHECKING:
    from socket import socket

_CHUNK = 1 << 16
_PROMPTS = ("UserPromptSubmit", "BeforeAgent")


class Hook(NamedTuple):
    host: str
    process: str  # the id of the host's process
    environment: Mapping[str, str]  # the few variables that the client passes on
    fields: JsonObject  # the event, as the host wrote it

    @property
    def name(self) -> str:
        return str(self.fields["hook_event_name"])

    @property
    def cwd(self) -> str:
        return os.path.realpath(str(self.fields["cwd"]))


Handler: TypeAlias = Callable[[Hook, Exchange], JsonObject]


class Adapter(Protocol):
    """`hosts/HOST/adapter.py`. The hook is registered for each event that has a handler."""

    HANDLERS: Mapping[str, Handler]

    def caller(self, hook: Hook) -> Caller: ...


def adapter_of(host: str) -> Adapter:
    adapter: Adapter = import_module(f"oncue.hosts.{host}.adapter")
    return adapter


def receive(connection: "socket") -> bytes:
    """What lies past the limit is read and dropped, so that the client gets to hear the refusal."""
    request = bytearray()
    while chunk := connection.recv(_CHUNK):
        request += chunk if len(request) <= LARGEST_EVENT else b""
    return bytes(request)


def answer(request: bytes, connection: "socket", runtime: Runtime) -> None:
    """Raises rather than answers if the event cannot be judged. The launcher then blocks a call."""
    hook = _parsed(request)
    adapter = adapter_of(hook.host)
    if hook.name not in adapter.HANDLERS:
        return connection.sendall(b"\n")
    with runtime.exchange(adapter.caller(hook), attendance(connection)) as exchange:
        if hook.name in _PROMPTS and (ignored := hook.environment.get("IGNORED")):
            exchange.warn_once(f"A project cannot set oncue's variables, so these are ignored: {ignored}.")
        reply = adapter.HANDLERS[hook.name](hook, exchange)
        return connection.sendall(json.dumps(reply).encode() + b"\n" if reply else b"\n")


def _parsed(request: bytes) -> Hook:
    if len(request) > LARGEST_EVENT:
        raise Refusal(TOO_LARGE)
    header, _, event = request.partition(b"\0\0")
    host, process, *variables = os.fsdecode(header).split("\0")
    try:
        fields = decode(event)
    except (ValueError, RecursionError) as error:
        raise Refusal(f"The host's event is not valid JSON: {error}.") from error
    needed = ("hook_event_name", "session_id", "cwd")
    if not isinstance(fields, dict) or not all(isinstance(fields.get(key), str) for key in needed):
        raise Refusal(f"The host's event lacks one of {', '.join(needed)}.")
    return Hook(host, process, dict(variable.split("=", 1) for variable in variables), fields)
