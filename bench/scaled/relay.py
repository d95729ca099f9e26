"""Sending requests through an installed bridge's own client and pipe. `relay.mjs` is the other end, and the clock."""

import json
from contextlib import ExitStack, contextmanager
from pathlib import Path

from bench.scaled.table import Trial
from tests.support.processes import started
from tests.support.sandbox import HOSTS

_PI_PACKAGE = HOSTS / "node_modules/@earendil-works/pi-coding-agent"


class Relay:
    def __init__(self, project, process):
        self.project = project
        self._process = process

    def send(self, request, **fields):
        print(json.dumps({"request": request, **fields}), file=self._process.stdin, flush=True)
        if not (answer := self._process.stdout.readline()):
            raise SystemExit(f"The bridge failed on `{request}`.")
        return Trial(*json.loads(answer))


def to_pi(projects):
    return _relays(projects, "pi.mjs", lambda project: [project.places.pi_bridge, _PI_PACKAGE, project.conversation])


def to_opencode(projects):
    return _relays(projects, "opencode.mjs", lambda project: [project.places.opencode_bridge])


def context_files(project):
    """As Pi sends them."""
    file = project.box.project / "AGENTS.md"
    return [{"path": str(file), "content": file.read_text()}]


@contextmanager
def _relays(projects, script, arguments):
    with ExitStack() as stack:
        relays = []
        for project in projects:
            command = ["node", Path(__file__).with_name(script), *arguments(project)]
            relays.append(Relay(project, stack.enter_context(started(command, stderr=None, **project.box.place()))))
        yield relays
