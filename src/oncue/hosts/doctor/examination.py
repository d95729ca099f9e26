"""`oncue doctor` for one host, whose steps are in `hosts/HOST/doctor.py`."""

import os
from collections.abc import Iterator
from importlib import import_module
from itertools import chain

from oncue.hosts.doctor.findings import Finding
from oncue.store.places import Places


def examine(host: str, places: Places, cwd: str) -> Iterator[Finding]:
    """Ends at the first failure, so each step may rely on those before it."""
    switched_on = Finding.of(os.environ.get("ONCUE_OFF") != "1", "ONCUE_OFF is not set", "Unset ONCUE_OFF.")
    for finding in chain([switched_on], import_module(f"oncue.hosts.{host}.doctor").examine(places, cwd)):
        yield finding
        if not finding.ok:
            return
