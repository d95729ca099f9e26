"""The harness against bare Pi: when these fail, the fault is not in oncue."""

import json
import sys
from pathlib import Path

import pytest

from tests.support.model import ScriptedModel, bash
from tests.support.pi import CONTEXT_WINDOW, MCP_TOOL, codemode
from tests.support.processes import started, wait_until
from tests.support.request import Request, assert_each_extends_the_last

ASKING_EXTENSION = """
export default (pi) => pi.on("tool_call", async (event, ctx) => {
  ctx.ui.setStatus("asker", "asking");
  if (await ctx.ui.confirm("Run it?", event.input.command)) return;
  ctx.ui.notify("refused");
  return { block: true, reason: "Not allowed." };
});
"""
# As OpenCode does, it runs a command in a process group of its own.
DETACHING_HOST = """
import os, subprocess
subprocess.run(["sh", "-c", f"echo $$ {os.getpid()} {os.getppid()} > ids; sleep 90"], start_new_session=True)
"""
TERMINAL_TEST = """
import os, sys
from tests.support.tmux import terminal
with terminal([sys.executable, "-c", sys.argv[2]], cwd=sys.argv[1], env=os.environ):
    print("open", flush=True)
    sys.stdin.read()
"""


@pytest.fixture
def asking(box):
    box.write(box.agent_dir / "extensions/asker.js", ASKING_EXTENSION)


@pytest.mark.parametrize(
    "api", ["openai-completions", "openai-responses", "anthropic-messages", "google-generative-ai"]
)
def test_each_wire_format_carries_parallel_calls_and_is_read_back(box, bare_pi, api):
    provider = {"baseUrl": bare_pi.model.url, "api": api, "apiKey": "unused", "models": [{"id": "plain"}]}
    box.write(box.agent_dir / "models.json", json.dumps({"providers": {"fake": provider}}))
    box.write("AGENTS.md", "HOUSE STYLE")
    steps = [lambda: box.write("late", "one"), [bash("cat late"), bash("printf two")], "Finished."]

    run = bare_pi.print("PROMPT", steps=steps)

    assert run.stdout == "Finished.\n"
    last = run.requests[-1]
    assert last.tool_results == ["one", "two"]
    assert "HOUSE STYLE" in last.system
    assert (last.count("PROMPT"), last.system.count("PROMPT")) == (1, 0)
    assert "bash" in last.tools
    assert_each_extends_the_last(run.requests)


def test_a_rewritten_conversation_is_noticed():
    requests = [Request(messages=[{"role": "user", "content": text}]) for text in ("one", "two")]
    with pytest.raises(AssertionError, match="does not extend"):
        assert_each_extends_the_last(requests)


def test_a_failing_step_fails_the_test():
    with pytest.raises(ZeroDivisionError), ScriptedModel([lambda: 1 / 0]) as model:
        model.answer(Request(tools=[{"name": "bash"}]))


def test_mcp_is_reached_directly_and_from_code_mode(bare_pi):
    notes = bare_pi.enable_mcp()
    bare_pi.enable_codemode()
    steps = [(MCP_TOOL, {"text": "direct"}), codemode(f"await tools.{MCP_TOOL}({{text: 'nested'}})")]
    run = bare_pi.json("go", steps=steps)
    assert notes.read_text() == "direct\nnested\n"
    assert run.events[-1]["type"] == "agent_settled"


@pytest.mark.usefixtures("asking")
def test_rpc_answers_dialogs_and_steers(box, bare_pi):
    def interrupt():
        rpc.steer("STEERED")
        rpc.follow_up("FOLLOWED")

    with bare_pi.rpc(steps=[interrupt, bash("touch yes"), bash("touch no")], answers=[True, False]) as rpc:
        rpc.prompt("go")
    assert [file.name for file in box.project.glob("[yn]*")] == ["yes"]
    assert [dialog["message"] for dialog in rpc.dialogs] == ["touch yes", "touch no"]
    assert (rpc.notices, rpc.statuses, rpc.errors) == (["refused"], ["asking", "asking"], [])
    assert bare_pi.model.requests[1].text.endswith("STEERED")
    assert bare_pi.model.requests[-1].text.endswith("FOLLOWED")


def test_rpc_moves_between_sessions_and_compacts(bare_pi):
    requests = bare_pi.model.requests
    with bare_pi.rpc() as rpc:
        rpc.prompt("FIRST")
        rpc.prompt("SECOND")
        original = rpc.session_file()
        rpc.fork("SECOND")
        rpc.prompt("forked")
        assert (requests[-1].count("FIRST"), requests[-1].count("SECOND")) == (1, 0)
        rpc.new_session()
        rpc.set_model("other/small")
        assert rpc.bash("printf hi")["output"] == "hi"
        rpc.prompt("fresh")
        assert (requests[-1]["model"], requests[-1].count("FIRST")) == ("small", 0)
        rpc.switch_session(original)
        rpc.compact()
        rpc.prompt("compacted")
        assert "side reply" in requests[-1].text
        assert "FIRST" not in requests[-1].text
        bare_pi.model.tokens = CONTEXT_WINDOW - 500
        rpc.prompt("full")
        assert [event["reason"] for event in rpc.of_type("compaction_end")] == ["manual", "threshold"]


@pytest.mark.usefixtures("asking")
def test_the_terminal_can_be_typed_into_and_read(box, bare_pi):
    with bare_pi.tui(steps=[bash("touch made"), "Finished."]) as tui:
        tui.submit("go on;")
        tui.wait_for("Run it?")
        tui.keys("Enter")
        tui.wait_for("Finished.")
        tui.resize(50, 20)
        assert len(tui.wait_for("Finished.").splitlines()) == 20
    assert (box.project / "made").exists()
    assert bare_pi.model.requests[0].text.endswith("go on;")


def is_running(box, process):
    return box.run("ps", "-o", "stat=", "-p", process).stdout.strip()[:1] not in ("", "Z")


@pytest.mark.parametrize("end", ["leave", "kill"])
def test_a_terminal_leaves_no_process_behind_even_if_the_tests_are_killed(box, end):
    ids = box.project / "ids"
    command = [sys.executable, "-c", TERMINAL_TEST, box.project, DETACHING_HOST]
    with started(command, cwd=Path(__file__).parents[2]) as test:
        assert test.stdout.readline() == "open\n"
        processes = wait_until(lambda: ids.exists() and ids.read_text().split())
        if end == "kill":
            test.kill()
        test.communicate()
    wait_until(lambda: not any(is_running(box, process) for process in processes), timeout=10)
