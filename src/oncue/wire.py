"""JSON as it arrives from other programs."""

import json
import re
from typing import Any

_SURROGATE = re.compile(rb"\\u[dD][89a-fA-F]")


def decode(line: bytes) -> Any:
    """Half a surrogate pair becomes U+FFFD, as when a host writes it out, because the matching libraries refuse it."""
    value = json.loads(line)
    if _SURROGATE.search(line):
        return json.loads(re.sub("[\ud800-\udfff]", "\ufffd", json.dumps(value, ensure_ascii=False)))
    return value
