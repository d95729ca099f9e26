"""Proving the path from Pi to a rule, one step at a time."""

import json
import os
from collections.abc import Iterator

from oncue.hosts.doctor import steps
from oncue.hosts.doctor.findings import Finding
from oncue.hosts.doctor.programs import conversation
from oncue.hosts.pi import originals
from oncue.problems import Refusal
from oncue.store.places import Places

OLDEST = (1, 6)


def examine(places: Places, cwd: str) -> Iterator[Finding]:
    yield from steps.bridge_works("pi", places.pi_bridge)
    yield from steps.host_runs("pi", "@earendil-works/pi-coding-agent", OLDEST)
    yield _end_to_end()
    if fixes := list(_rivals(places, cwd)):
        yield Finding(False, "no extension that oncue replaces is loaded", "\n      ".join(fixes))


def _end_to_end() -> Finding:
    """Real Pi, with the user's own set-up, on a scratch project. A `!` command needs no model, key or network."""
    printed, command = "", ["pi", "--offline", "--no-session", "--mode", "rpc"]
    with steps.probe_project() as project, conversation(command, project) as (send, lines):
        send({"type": "bash", "command": steps.PROBE})
        for line in lines:
            printed += line
            if '"method":"select"' in line:
                send({**json.loads(line), "type": "extension_ui_response", "cancelled": True})
            elif '"type":"response"' in line or '"method":"confirm"' in line:
                break
    fix = f"Check with `pi config` that the extension oncue is enabled, then: {steps.reinstall('pi')}"
    return steps.probe_is_stopped("Pi stops a command that a test rule forbids", printed, fix)


def _rivals(places: Places, cwd: str) -> Iterator[str]:
    for folder, flag in ((places.agent_dir, ""), (os.path.join(cwd, ".pi"), " --local")):
        for path in originals.copied(folder):
            yield f"Move {path} out of that folder."
        try:
            for found in originals.registered(os.path.join(folder, "settings.json"), places.home):
                yield f"Run `pi remove{flag} {found.source}`, or take it out of {folder}/settings.json."
        except Refusal as refusal:
            yield str(refusal)
