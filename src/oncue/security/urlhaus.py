"""Asks URLhaus whether the hosts that a command names are known to spread malware. Only host names are sent."""

import json
import re
import time
from collections.abc import Mapping
from typing import NamedTuple

from oncue.engine.events import Call, Event
from oncue.security.addresses import Address, addresses_in, public_addresses
from oncue.security.findings import Finding, excerpt
from oncue.security.network import network_allowed

_SERVICE = "https://urlhaus-api.abuse.ch"
_SECONDS = 3.0
_FRESH_SECONDS = 3600
_MOST_HOSTS = 8  # for one call
_MOST_CACHED = 1000
_LARGEST_REPLY = 2_000_000
# Anyone can publish on these, so a listing says nothing of the rest of the host.
_SHARED_HOSTS = re.compile(
    r"(?:.*\.)?(?:github\.com|githubusercontent\.com|gitlab\.com|bitbucket\.org|codeberg\.org|sourceforge\.net"
    r"|google\.com|googleapis\.com|googleusercontent\.com|dropbox\.com|dropboxusercontent\.com|live\.com"
    r"|discord(?:app)?\.(?:com|net)|pastebin\.com|archive\.org|huggingface\.co|jsdelivr\.net|unpkg\.com)"
    r"|s3(?:[.-][\w-]+)?\.amazonaws\.com"
)


class _Listing(NamedTuple):
    listed: bool
    paths: frozenset[str]
    complete: bool  # the service gives at most 100 addresses of a host
    expires: float


class _Unknown(Exception):
    """Why there is no answer."""


class UrlHaus:
    def __init__(self, environment: Mapping[str, str]) -> None:
        self._key = environment.get("NMA_URLHAUS_KEY", "").strip()
        self._service = (environment.get("ONCUE_URLHAUS_URL") or _SERVICE).rstrip("/")
        self._cache: dict[str, _Listing] = {}
        self.enabled = bool(self._key) and network_allowed(environment)

    def wanted(self, event: Event, call: Call) -> bool:
        """False only when `check` would find nothing: a host that is cached as listed still needs its finding."""
        listings = [self._cached(address.host) for address in self._addresses(event, call)]
        return any(listing is None or listing.listed for listing in listings)

    def check(self, event: Event, call: Call) -> list[Finding]:
        addresses = self._addresses(event, call)
        known = {address.host for address in addresses if self._cached(address.host)}
        answers = self._answers(list(dict.fromkeys(address.host for address in addresses)))
        judged = ((_judged(address, answers[address.host]), address.host in known) for address in addresses)
        # A mere remark is made once for each answer, not on every call.
        return list(dict.fromkeys(finding for finding, again in judged if finding and (finding.flagged or not again)))

    def _addresses(self, event: Event, call: Call) -> list[Address]:
        return addresses_in(event, call) if self.enabled else []

    def _cached(self, host: str) -> _Listing | None:
        listing = self._cache.get(host)
        return listing if listing and listing.expires > time.monotonic() else None

    def _answers(self, hosts: list[str]) -> dict[str, _Listing | str]:
        """Each host's listing, or why there is none. Threads bound the wait: no socket timeout covers DNS."""
        from threading import Thread

        answers: dict[str, _Listing | str] = {host: self._cached(host) or "it did not answer in time" for host in hosts}
        missing = [host for host in hosts if isinstance(answers[host], str)]
        answers |= dict.fromkeys(missing[_MOST_HOSTS:], f"the call names more than {_MOST_HOSTS} new hosts")
        if len(self._cache) > _MOST_CACHED:
            self._cache.clear()

        def look_up(host: str) -> None:
            try:
                answers[host] = self._cache[host] = _listing(self._ask(host))
            except _Unknown as reason:
                answers[host] = str(reason)

        threads = [Thread(target=look_up, args=(host,), daemon=True) for host in missing[:_MOST_HOSTS]]
        deadline = time.monotonic() + _SECONDS
        for thread in threads:
            thread.start()
        for thread in threads:
            thread.join(max(deadline - time.monotonic(), 0))
        return dict(answers)

    def _ask(self, host: str) -> bytes:
        import urllib3

        try:
            # No retries also means no redirects, which would hand the key to another site.
            with urllib3.PoolManager(timeout=_SECONDS, retries=False) as pool:
                reply = pool.request(
                    "POST",
                    f"{self._service}/v1/host/",
                    fields={"host": host},
                    headers={"Auth-Key": self._key},
                    encode_multipart=False,
                    preload_content=False,
                )
                if reply.status in (401, 403):
                    raise _Unknown("it refused the key in NMA_URLHAUS_KEY")
                if reply.status != 200:
                    raise _Unknown(f"it answered with HTTP status {reply.status}")
                return reply.read(_LARGEST_REPLY)
        except (urllib3.exceptions.HTTPError, OSError, ValueError) as error:
            raise _Unknown("it could not be reached") from error


def _listing(body: bytes) -> _Listing:
    expires = time.monotonic() + _FRESH_SECONDS
    try:
        reply = json.loads(body)
        if reply["query_status"] == "no_results":
            return _Listing(False, frozenset(), True, expires)
        if reply["query_status"] != "ok":
            raise _Unknown(f"it answered {excerpt(str(reply['query_status']))}")
        urls = [entry["url"] for entry in reply.get("urls") or ()]
        paths = frozenset(_comparable(address.path) for url in urls for address in public_addresses(url))
        return _Listing(True, paths, int(reply.get("url_count") or 0) <= len(urls), expires)
    except (ValueError, LookupError, TypeError) as error:
        raise _Unknown("its answer could not be read") from error


def _comparable(path: str) -> str:
    from posixpath import normpath
    from urllib.parse import unquote

    file, _, query = unquote(path).lower().partition("?")
    return f"{normpath('/' + file.lstrip('/'))}?{query}"


def _judged(address: Address, answer: _Listing | str) -> Finding | None:
    host = address.host
    if isinstance(answer, str):
        return Finding("urlhaus-unknown", "medium", 0, f"URLhaus could not say whether {host} is safe: {answer}.")
    if not answer.listed:
        return None
    if not _SHARED_HOSTS.fullmatch(host):
        return Finding("urlhaus-listed", "critical", 0, f"URLhaus lists {host} as a source of malware.")
    path = _comparable(address.path)
    if path in answer.paths or path.partition("?")[0] + "?" in answer.paths:
        return Finding("urlhaus-listed", "critical", 0, f"URLhaus lists this address on {host} as malware.")
    if answer.complete:
        return None
    explanation = f"This address is not among those that URLhaus gave for {host}, but it lists more than it gives."
    return Finding("urlhaus-partial", "low", 0, explanation)
