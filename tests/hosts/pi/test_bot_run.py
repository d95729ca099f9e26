"""Delegating to a bot."""

import json
import os
import re
import signal
import sys
import threading

import pytest

from tests.bots.support import PERSONA, bot_run, is_one_chain, make_bot, processes_in, sessions_in
from tests.support.model import bash
from tests.support.processes import wait_until

needs_proc = pytest.mark.skipif(sys.platform != "linux", reason="processes are found through /proc")
# One in the background, one in a session of its own, and one that Pi waits for.
SPRAWL = "sleep 300 >/dev/null 2>&1 & setsid sleep 300 >/dev/null 2>&1 & touch started; sleep 300"


def result_of(run):
    return run.requests[-1].tool_results[-1]


def session_of(result):
    return re.search(r"\[bot reviewer, session (\S+)\]$", result)[1]


def test_a_user_without_bots_gets_one_small_tool_and_the_rest_with_the_first_bot(pi):
    create = "bot_manage", {"action": "create", "name": "reviewer", "description": "Reviews", "prompt": PERSONA}
    run = pi.print("go", steps=[create, ("bot_manage", {"action": "list"}), bot_run(), "Looks fine."])
    offered = [tool for tool in run.requests[0]["tools"] if "bot" in tool["function"]["name"]]
    assert [tool["function"]["name"] for tool in offered] == ["bot_manage"]
    assert len(json.dumps(offered, separators=",:")) < 340
    assert "bot_" not in run.requests[0].system
    assert "reviewer: Reviews" in run.requests[2].tool_results[1]
    assert result_of(run).startswith("Looks fine.")


def test_a_run_is_the_bot_in_its_home_and_streams_progress(pi, box):
    home = make_bot(box, defaultModel="large")
    run = pi.json("go", steps=[bot_run(), bash("echo working"), "Looks fine."])
    child = run.requests[1]
    assert (child["model"], child.system.startswith(PERSONA)) == ("large", True)
    assert f"started from {box.project}" in child.system
    (entries,) = sessions_in(box, home)
    assert result_of(run) == f"Looks fine.\n\n[bot reviewer, session {entries[0]['id']}]"
    assert "bash echo working" in str([event for event in run.events if event["type"] == "tool_execution_update"])
    (end,) = [event for event in run.events if event["type"] == "tool_execution_end"]
    assert (end["isError"], end["result"]["details"]["turns"]) == (False, 2)


def test_a_run_continues_by_id_or_last(pi, box):
    make_bot(box)
    first = session_of(result_of(pi.print("go", steps=[bot_run("task one"), "ok", bot_run("task two"), "ok"])))
    steps = [bot_run(session="last"), "ok", bot_run("task three"), "ok", bot_run(session=first), "ok"]
    run = pi.print("go", steps=[*steps, bot_run(session="missing")])
    last, fresh, by_id, missing = run.requests[-1].tool_results
    assert [session_of(result) == first for result in (last, fresh, by_id)] == [True, False, True]
    assert [run.requests[5].count(f"task {number}") for number in ("one", "two", "three")] == [0, 1, 0]
    assert "no single session" in missing


@pytest.mark.parametrize(
    "task",
    ["@AGENTS.md please review this", "--help", "/oncue trust --yes .", "!ls", "é\u2028" * 150_000],
    ids=lambda task: task[:4],
)
def test_any_task_is_a_prompt(pi, box, task):
    make_bot(box)
    pi.configure(compaction={"enabled": False})
    run = pi.print("go", steps=[bot_run(task + ".")])
    assert run.requests[1].messages[-1]["content"][0]["text"] == task + "."


def test_delegation_nests_three_deep(pi, box):
    make_bot(box)
    run = pi.print("go", steps=[bot_run()] * 4)
    assert ["3 levels deep" in request.text for request in run.requests] == [False] * 4 + [True] + [False] * 3


def test_a_child_that_fails_is_a_tool_error(pi, box):
    box.write(make_bot(box) / ".pi/extensions/broken.js", "export default () => { throw new Error('out of order'); };")
    run = pi.json("go", steps=[bot_run(), bot_run(bot="nobody")])
    assert [event["isError"] for event in run.events if event["type"] == "tool_execution_end"] == [True, True]
    broken, unknown = run.requests[-1].tool_results
    assert ("out of order" in broken, "There are: reviewer" in unknown) == (True, True)


@needs_proc
@pytest.mark.parametrize("session", [{}, {"session": "last"}])
def test_eight_parallel_runs_leave_valid_sessions_and_no_process(pi, box, session):
    home = make_bot(box)
    pi.print("earlier", cwd=home)
    together = threading.Barrier(8, timeout=50)
    tasks = [f"task number {number}" for number in range(8)]
    run = pi.print("go", steps=[[bot_run(task, **session) for task in tasks], *[lambda: f"{together.wait()}"] * 8])
    assert len({session_of(result) for result in run.requests[-1].tool_results}) == 8
    sessions = sessions_in(box, home)
    assert all(map(is_one_chain, sessions))
    assert all(any(task in str(entries) for entries in sessions) for task in tasks)
    assert processes_in(home) == []


@needs_proc
def test_the_time_limit_stops_everything_and_outlasts_the_engines_deadline(pi, box):
    home = make_bot(box)
    run = pi.print("go", steps=[bot_run(timeout=12), bash(SPRAWL)])
    assert "time limit of 12 s" in result_of(run)
    assert ((home / "started").exists(), processes_in(home)) == (True, [])


@needs_proc
@pytest.mark.parametrize("ending", ["cancel", "parent", "engine"])
def test_the_child_and_all_it_started_end_with_the_call(pi, box, ending):
    home = make_bot(box)
    with pi.rpc(steps=[bot_run(), bash(SPRAWL)]) as rpc:
        rpc.prompt("go", wait=False)
        wait_until((home / "started").exists)
        assert len(processes_in(home)) >= 5
        if ending == "cancel":
            rpc.command("abort")
            assert processes_in(home) == []
            assert "cancelled" in str(rpc.of_type("tool_execution_end"))
        elif ending == "parent":
            rpc.process.kill()
        else:
            (engine,) = set(processes_in(box.project)) - {str(rpc.process.pid)}
            os.kill(int(engine), signal.SIGKILL)
            rpc.wait_settled(1)
            assert "partly done" in pi.model.requests[-1].tool_results[0]
        wait_until(lambda: not processes_in(home))
    assert len(sessions_in(box, home)) == 1


def test_the_shell_runs_a_bot(pi, box):
    make_bot(box)
    box.rule("wall", "runs: touch\naction: block", "No touching.")
    pi.model.steps += [bash("touch a"), "Looks fine."]
    first = box.oncue("bot", "run", "reviewer", "check", "this", check=True)
    assert (first.stdout, "No touching." in first.stderr) == ("Looks fine.\n", True)
    second = box.oncue("bot", "run", "reviewer", "--session", "last", "--json", input="piped task", check=True)
    assert json.loads(second.stdout)["sessionId"] == session_of(first.stderr.strip())
    assert all(text in pi.model.requests[-1].text for text in ("check this", "piped task"))
