import json
import os
from pathlib import Path

import pytest

from oncue.hosts.hooks.stopping import stop_servers
from oncue.hosts.installing.hook_client import client_folder, install_client
from oncue.hosts.installing.registration import hook_entries
from oncue.store.places import find_places
from oncue.store.state_folders import state_folder


class Hooks:
    """Runs the registered command as a host does, with events written by hand."""

    def __init__(self, box):
        self.box = box
        self.places = find_places(box.env)
        self.sockets = Path(state_folder(self.places, "run"))
        self.launcher = Path(client_folder(self.places)) / "launcher.sh"
        install_client(self.places)

    def run(self, event, host="claude", cwd=None, env=None, raw=None, **fields):
        (group,) = hook_entries(host)[event]
        base = {"hook_event_name": event, "session_id": "one", "cwd": str(self.box.project / (cwd or ""))}
        text = json.dumps(base | fields) if raw is None else raw
        return self.box.run("/bin/sh", "-c", group["hooks"][0]["command"], input=text, cwd=cwd, env=env)

    def send(self, event, **fields):
        result = self.run(event, **fields)
        assert (result.returncode, result.stderr) == (0, "")
        return json.loads(result.stdout or "{}")

    def shell(self, command, event="PreToolUse", **fields):
        """The part of the reply that is specific to the event."""
        reply = self.send(event, tool_name="Bash", tool_input={"command": command}, **fields)
        return reply.get("hookSpecificOutput", {})

    def verdict(self, command, **fields):
        return self.shell(command, **fields).get("permissionDecision")

    def prompt(self, text, **fields):
        reply = self.send("UserPromptSubmit", prompt=text, **fields)
        return reply.get("hookSpecificOutput", {}).get("additionalContext", "")

    def servers(self):
        """The ids of the processes that run in this sandbox's own socket folder."""
        if not os.path.isdir("/proc/self"):
            pytest.skip("Finding the server needs /proc.")
        return [int(link.parent.name) for link in Path("/proc").glob("[0-9]*/cwd") if self._is_server(link)]

    def _is_server(self, link):
        try:
            return link.readlink() == self.sockets and b"oncue.hosts.hooks" in (link.parent / "cmdline").read_bytes()
        except OSError:
            return False


@pytest.fixture
def hooks(box):
    hooks = Hooks(box)
    yield hooks
    stop_servers(hooks.places)
