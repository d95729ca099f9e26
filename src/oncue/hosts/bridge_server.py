"""What the servers behind the bridges share: how they start, and how they answer a request that fails."""

import sys
from collections.abc import Callable
from contextlib import suppress

from oncue.engine.events import LARGEST_EVENT, TOO_LARGE
from oncue.hosts.installing import bridge_files
from oncue.hosts.link import Link
from oncue.problems import Refusal
from oncue.store.files import JsonObject


def connect(host: str, bridge_folder: str, protocol: str, how_to_restart: str) -> Link:
    """Brings the bridge up to date, and exits if the one that is running is too old."""
    link = Link(sys.stdin.buffer, sys.stdout.buffer)
    # A stray print must not corrupt the pipe.
    sys.stdout = sys.stderr
    with suppress(Refusal):
        bridge_files.refresh(host, bridge_folder)
    if protocol != bridge_files.PROTOCOL:
        sys.exit(f"oncue was upgraded. {how_to_restart}")
    return link


def attempt(answer: Callable[[], object], size: int) -> JsonObject:
    """The `result`, `refusal` or `error` of a request of so many bytes."""
    try:
        if size > LARGEST_EVENT:
            raise Refusal(TOO_LARGE)
        return {"result": answer()}
    except Refusal as refusal:
        return {"refusal": f"oncue: {refusal}"}
    except Exception:
        import traceback

        return {"error": traceback.format_exc(limit=-3)}
