"""Proving the path from OpenCode to a rule. OpenCode skips a plugin that fails to load without a word."""

import json
import os
from collections.abc import Iterator
from pathlib import Path

from oncue.hosts.doctor import steps
from oncue.hosts.doctor.findings import Finding
from oncue.hosts.doctor.programs import output
from oncue.hosts.opencode.install import is_current
from oncue.store.places import Places

OLDEST = (1, 19)


def examine(places: Places, cwd: str) -> Iterator[Finding]:
    fix = steps.reinstall("opencode")
    yield from steps.bridge_works("opencode", places.opencode_bridge)
    yield Finding.of(is_current(places), f"{places.opencode_plugin} is this oncue's plugin", fix)
    yield from steps.host_runs("opencode", "opencode-ai", OLDEST)
    settings, said = _probe(places)
    # The settings may hold keys, so they are never shown.
    is_found = "/plugins/oncue.js" in settings and bool(said)
    yield Finding.of(is_found, "OpenCode finds the plugin", f"{fix} Check that `opencode debug config` then lists it.")
    yield steps.probe_is_stopped("the plugin stops a command that a test rule forbids", said, fix)


def _probe(places: Places) -> tuple[str, str]:
    with steps.probe_project() as project:
        answer = Path(project, "answer.json")
        options = {"plugin": places.opencode_plugin, "command": steps.PROBE, "answer": str(answer)}
        added = json.dumps({"plugin": [[Path(__file__).with_name("probe.js").as_uri(), options]]})
        environment = {**os.environ, "OPENCODE_CONFIG_CONTENT": added}
        settings = output(["opencode", "debug", "config"], cwd=project, env=environment)
        return settings, answer.read_text("utf-8") if answer.exists() else ""
