"""The registered hook command, as Claude Code runs it, with no resident server."""

import json

import pytest

from oncue.hosts.installing.hook_client import install_client
from oncue.hosts.installing.registration import hook_entries
from oncue.store.places import find_places
from tests.faults.capped import PUSH, cap, fill_disk


def is_stopped(box, limits=cap, **fields):
    install_client(find_places())
    ((hook,),) = (group["hooks"] for group in hook_entries("claude")["PreToolUse"])
    event = {"hook_event_name": "PreToolUse", "session_id": "one", "cwd": str(box.project), "tool_name": "Bash"}
    line = json.dumps({**event, "tool_input": {"command": PUSH}, **fields})
    done = box.run("/bin/sh", "-c", hook["command"], input=line, env={"ONCUE_NO_SERVER": "1"}, preexec_fn=limits)
    return done.returncode == 2 or json.loads(done.stdout)["hookSpecificOutput"]["permissionDecision"] == "deny"


def test_a_guard_holds_on_a_full_disk(box, guard):
    assert is_stopped(box, limits=lambda: cap() or fill_disk(0))


def test_a_guard_holds_where_no_record_can_be_kept(box, guard):
    box.write(f"{find_places().state}/sessions", "A file in the folder's place.")
    assert is_stopped(box)


@pytest.mark.parametrize("odd", [chr(0xD83D), "\0"], ids=["half a pair", "NUL"])
def test_a_guard_holds_with_an_odd_character_in_every_field(box, guard, odd):
    names = ["session_id", "transcript_path", "permission_mode", "tool_use_id", "agent_id", "agent_type", "model"]
    assert is_stopped(box, **dict.fromkeys(names, f"/a{odd}"), tool_input={"command": f"{PUSH} {odd}", odd: odd})
    assert is_stopped(box, cwd=f"{box.project}/{odd}")
