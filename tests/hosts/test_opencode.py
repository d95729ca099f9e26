"""What only OpenCode has, in the real one."""

import sys
from pathlib import Path

import pytest

from tests.support.hosts.codex import patch
from tests.support.hosts.fixtures import break_engine, on
from tests.support.hosts.opencode import PATCHING_MODEL

pytestmark = on("opencode")
MCP_SERVER = Path(__file__).parents[1] / "support" / "mcp_server.py"


def test_patches_a_commands_own_folder_and_mcp_tools_are_judged(host, box):
    notes = box.root / "notes.txt"
    mcp = {"notes": {"type": "local", "command": [sys.executable, str(MCP_SERVER), str(notes)]}}
    host.use_model(PATCHING_MODEL, mcp=mcp)
    box.rule("debugger", "adds: breakpoint()\naction: block")
    box.rule("vault", "paths: secrets/*.txt\naction: block")
    box.rule("saved", "tool: notes_*\naction: annotate", "Notes are public.")
    box.write("secrets/key.txt", "hunter2\n")
    _, text = patch("*** Add File: a.py", "+pass", "*** Add File: b.py", "+breakpoint()")
    steps = [
        ("apply_patch", {"patchText": text}),
        ("bash", {"command": "cat key.txt", "workdir": "secrets", "description": "look"}),
        ("notes_save", {"text": "hello"}),
    ]
    patched, read, saved = host.run("go", steps=steps).requests[-1].tool_results
    assert '"debugger"' in patched
    assert not host.has_file("a.py")
    assert '"vault"' in read
    assert "Notes are public." in saved
    assert "hello" in notes.read_text()


def test_a_run_that_ends_well_prints_nothing_of_oncues(host):
    assert "oncue" not in host.run("go", steps=[host.shell("true")]).stderr


def test_a_batch_is_held_whole_and_a_fork_keeps_what_was_sent(host, box):
    box.rule("care", "runs: touch", "Mind the files.")
    box.rule("topic", "words: deploy", "Deploy on weekdays.")
    host.run("deploy it", steps=[[host.shell("touch a"), host.shell("touch b")]])
    forked = host.run("--fork deploy more", steps=[host.shell("touch c")], resume=True).requests[-1]
    assert (forked.count("Mind the files."), forked.count("Deploy on weekdays.")) == (1, 1)
    assert (host.has_file("a"), host.has_file("c")) == (False, True)


def test_a_once_rule_is_back_in_the_first_request_after_compaction_in_mid_run(host, box):
    box.rule("standing", "words: deploy\naction: {type: inject, once: true}", "Deploy on weekdays.")
    host.run("deploy it")
    host.compact()
    after = host.model.requests[-1]
    assert (after.count("deploy it"), after.count("Deploy on weekdays.")) == (0, 1)


@pytest.mark.parametrize("start", ["", "\ufeff"])
def test_an_excluded_file_that_opencode_loads_itself_is_cut_out(host, box, start):
    box.write("AGENTS.md", f"{start}Root advice.\r\nMore of it.\r\n")
    box.write("api/AGENTS.md", f"{start}Api advice.\n")
    box.write(box.home / ".config/opencode/AGENTS.md", "My advice.\n")
    box.oncue("context", "exclude", "AGENTS.md", "api/AGENTS.md", check=True)
    last = host.run("go", steps=[host.read(box.write("api/a.txt", "the text\n"))]).requests[-1]
    assert [last.count(text) for text in ("Root advice.", "Api advice.", "My advice.", "the text")] == [0, 0, 1, 1]


def test_without_an_engine_a_prompt_that_would_carry_an_excluded_file_is_not_sent(host, box):
    box.write("AGENTS.md", "Root advice.\n")
    box.oncue("context", "exclude", "AGENTS.md", check=True)
    break_engine(box)
    run = host.run("go", check=False)
    assert run.requests == []
    assert "a file that you excluded" in run.stderr


def test_an_engine_that_hangs_blocks_the_call(host, box):
    box.rule("wall", "runs: git push\naction: block")
    break_engine(box, "#!/bin/sh\nexec sleep 60\n")
    run = host.run("go", steps=[host.shell("touch ran")], env={"ONCUE_DEADLINE_MS": "200"})
    assert "no answer in 200 ms" in run.requests[-1].tool_results[0]
    assert not host.has_file("ran")


def test_a_bridge_that_cannot_be_loaded_blocks_the_call_and_doctor_says_so(host, box):
    box.write(box.home / ".config/opencode/oncue/engine.ts", "export class {")
    (result,) = host.run("go", steps=[host.shell("touch ran")]).requests[-1].tool_results
    assert ("oncue install opencode" in result, host.has_file("ran")) == (True, False)
    doctor = box.oncue("doctor", "opencode")
    assert (doctor.returncode, "cannot be loaded" in doctor.stdout) == (1, True)


def test_a_broken_bridge_blocks_where_the_rules_are_further_down(host, box):
    box.write("pkg/.pi/context/wall.md", "---\nruns: touch\naction: block\n---\n")
    break_engine(box)
    assert "ONCUE_OFF=1" in host.run("go", steps=[host.shell("touch pkg/a")]).requests[-1].tool_results[0]
