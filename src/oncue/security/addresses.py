"""The web addresses in a command, and which of them are public."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from oncue.engine.events import Call, Event

_URL = re.compile(r"(?i)\b(?:https?|ftp)://(?:[^\s/?#'\"]*@)?([^\s/?#:'\"`<>|;&()\\,]+)(?::\d+)?([^\s#'\"`<>|;()\\]*)")
_NAME = re.compile(r"(?:[a-z0-9_-]{1,63}\.)+[a-z][a-z0-9-]+")
_PRIVATE_ENDINGS = (".localhost", ".local", ".localdomain", ".internal", ".intranet", ".lan", ".home", ".corp",
                    ".private", ".arpa", ".test", ".svc", ".onion", ".ts.net")  # fmt: skip
_LONGEST_NAME = 253
# An address among their arguments is only text.
_OFFLINE = frozenset(["echo", "printf", "grep", "rg", "sed", "awk", "cat", "jq"])


class Address(NamedTuple):
    host: str
    path: str  # with the query


def addresses_in(event: Event, call: Call) -> list[Address]:
    """The public ones that the call may contact."""
    texts = [url] if isinstance(url := event.input.get("url"), str) else []
    feeding = {source for command in call.commands if command.program not in _OFFLINE for source in command.sources}
    for index, command in enumerate(call.commands):
        is_prose = command.program == "git" and command.words[:1] in (("commit",), ("tag",))
        if not is_prose and (command.program not in _OFFLINE or index in feeding):
            texts += command.args
        if command.program in ("curl", "wget"):
            texts += [f"http://{word}" for word in command.words[-1:] if "://" not in word]
    if not call.understood:
        texts.append(event.command)
    return list(dict.fromkeys(address for text in texts if "://" in text for address in public_addresses(text)))


def public_addresses(text: str) -> Iterator[Address]:
    for found in _URL.finditer(text):
        if host := _public(found[1].lower().rstrip(".")):
            yield Address(host, found[2] or "/")


def _public(host: str) -> str:
    """The host as DNS spells it. Empty if it is private, or holds a variable."""
    if len(host) > _LONGEST_NAME:
        return ""
    if re.fullmatch(r"(?:(?:\d+|0x[\da-f]+)\.?){1,4}+", host):
        return _public_number(host)
    try:
        name = host if host.isascii() else host.encode("idna").decode()
    except UnicodeError:
        return ""
    return name if _NAME.fullmatch(name) and not name.endswith(_PRIVATE_ENDINGS) else ""


def _public_number(host: str) -> str:
    """Clients also take an address as one number, or in hex or octal."""
    from ipaddress import IPv4Address
    from socket import inet_aton

    try:
        address = IPv4Address(inet_aton(host))
    except (OSError, ValueError):
        return ""
    return str(address) if address.is_global else ""
