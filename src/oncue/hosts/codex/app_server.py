"""Asking Codex which hooks it has found, and which of them its user has approved."""

import json
from collections.abc import Mapping
from contextlib import suppress

from oncue import __version__
from oncue.hosts.doctor.programs import conversation, ending
from oncue.problems import Refusal
from oncue.store.files import JsonObject


def list_hooks(codex: str, cwd: str, environment: Mapping[str, str] | None = None) -> list[JsonObject]:
    messages: list[JsonObject] = [
        {"id": 1, "method": "initialize", "params": {"clientInfo": {"name": "oncue", "version": __version__}}},
        {"method": "initialized"},
        {"id": 2, "method": "hooks/list", "params": {"cwds": [cwd]}},
    ]
    line = ""
    with conversation([codex, "app-server"], cwd, environment) as (send, lines):
        for message in messages:
            send(message)
        with suppress(ValueError, KeyError):
            for line in lines:
                if line.startswith("{") and (answer := json.loads(line)).get("id") == 2:
                    return [hook for folder in answer["result"]["data"] for hook in folder["hooks"]]
    raise Refusal(f"Codex did not list its hooks. It said: {ending(line)}")
