"""Choosing the real hosts that a test runs in."""

import sys
from contextlib import contextmanager

import pytest

from oncue.hosts.capabilities import has
from oncue.hosts.hooks.stopping import stop_servers
from oncue.store.places import find_places
from tests.support.hosts.claude import Claude
from tests.support.hosts.codex import Codex
from tests.support.hosts.gemini import Gemini
from tests.support.hosts.opencode import OpenCode
from tests.support.model import ScriptedModel

DRIVERS = {driver.name: driver for driver in (Claude, Codex, Gemini, OpenCode)}


@contextmanager
def driven(name, box):
    with ScriptedModel() as model:
        try:
            yield DRIVERS[name](box, model)
        finally:
            stop_servers(find_places(box.env))


def on(*names):
    """Runs the test in each of these hosts, or in all four. It takes the fixture `host` or `bare_host`."""
    return pytest.mark.parametrize("host_name", names or DRIVERS)


def shows(*features):
    """Runs the test in each host that has these features, as the proof of those cells of the capability table."""
    names = [name for name in DRIVERS if all(has(name, feature) for feature in features)]

    def mark(test):
        test.cells = {(name, feature) for name in names for feature in features}
        return on(*names)(test)

    return mark


def lacking(feature):
    return on(*(name for name in DRIVERS if not has(name, feature)))


def break_engine(box, script=None):
    """As if the environment that oncue was installed in had been removed, or broken."""
    python = box.root / "python"
    if script:
        box.write(python, script).chmod(0o755)
    stop_servers(find_places(box.env))
    (file,) = [*box.home.rglob("launcher.sh"), *box.home.rglob("engine.json")]
    file.write_text(file.read_text().replace(sys.executable, str(python)))
