"""Fetching from GitHub, within a size and a time, with its failures put into words."""

import math
import time
from collections.abc import Callable
from urllib.parse import unquote, urlsplit
from urllib.request import getproxies, proxy_bypass

import urllib3

from oncue import __version__
from oncue.authoring.registry.source import CONNECTIONS, Unavailable, too_large
from oncue.problems import Refusal
from oncue.security.network import require_network
from oncue.ui.text import counted

SECONDS = 9.0
_MOST_REDIRECTS = 3


def downloader(base: str, accept: str = "*/*") -> Callable[[str, int], bytes]:
    """A function from a path under `base`, and the most bytes to take, to the bytes. It keeps its connections."""
    require_network()
    address = urlsplit(base)
    pool = _pool(address.scheme, address.netloc)
    headers = {"Accept": accept, "User-Agent": f"oncue/{__version__}"}
    # Redirects are followed because a renamed repository answers with one.
    retries = urllib3.Retry(
        total=None, connect=0, read=0, other=0, respect_retry_after_header=False,
        redirect=_MOST_REDIRECTS, raise_on_redirect=False,
    )  # fmt: skip

    def download(path: str, limit: int) -> bytes:
        deadline = time.monotonic() + SECONDS
        try:
            with pool.request(
                "GET", f"{base}/{path}", headers=headers, timeout=SECONDS, retries=retries, preload_content=False
            ) as response:
                if response.status != 200:
                    raise _refusal(response, path)
                return _body(response, path, limit, deadline)
        except (urllib3.exceptions.HTTPError, TimeoutError) as error:
            fault = f"{address.hostname} cannot be reached, or did not answer in full within {SECONDS:g} seconds."
            raise Unavailable(f"{fault} You may be offline: check the connection and any proxy.") from error

    return download


def _pool(scheme: str, host: str) -> urllib3.PoolManager:
    proxy = getproxies().get(scheme)
    if not proxy or proxy_bypass(host):
        return urllib3.PoolManager(maxsize=CONNECTIONS)
    try:
        url = urllib3.util.parse_url(proxy if "://" in proxy else f"http://{proxy}")
        login = urllib3.make_headers(proxy_basic_auth=url.auth and unquote(url.auth))
        return urllib3.ProxyManager(url.url, proxy_headers=login, maxsize=CONNECTIONS)
    except urllib3.exceptions.HTTPError as error:
        raise Refusal(f"{scheme.upper()}_PROXY is not an http or https address. Correct or unset it.") from error


def _body(response: urllib3.BaseHTTPResponse, path: str, limit: int, deadline: float) -> bytes:
    data = bytearray()
    while chunk := response.read1(65_536):
        data += chunk
        if len(data) > limit:
            raise too_large(path, limit)
        if time.monotonic() > deadline:
            raise TimeoutError
    return bytes(data)


def _refusal(response: urllib3.BaseHTTPResponse, path: str) -> Refusal:
    status, headers = response.status, response.headers
    if response.get_redirect_location():
        return Refusal(f"{path} was redirected more than {_MOST_REDIRECTS} times. Check any proxy or mirror.")
    if status not in (403, 429):
        return Refusal(f"GitHub answered {status} for {path}. Try again later.")
    wait, reset = headers.get("retry-after", ""), headers.get("x-ratelimit-reset", "")
    if wait.isdecimal():
        seconds = float(wait[:9])
    elif headers.get("x-ratelimit-remaining") == "0" and reset.isdecimal():
        seconds = float(reset[:12]) - time.time()
    elif status == 429 or b"rate limit" in response.read1(2_000).lower():
        seconds = 60
    else:
        return Refusal(f"GitHub, or a proxy on the way, refused {path} with 403. Check what your network allows.")
    minutes = counted(max(1, math.ceil(seconds / 60)), "minute")
    return Unavailable(f"GitHub's rate limit for your address is used up. Try again in {minutes}.")
