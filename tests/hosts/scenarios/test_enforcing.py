"""Stop gates, checks and reply rules, in each real host."""

import re
import threading
from itertools import product
from pathlib import Path

import pytest

from tests.history.sessions import kinds, report
from tests.support.hosts.fixtures import on, shows
from tests.support.processes import wait_until

GATE = "changed: src/**\nnot: {ran: ls src}\naction: block"


def requests_of(host, steps, count):
    """`opencode run` ends before the gate, so OpenCode is driven in its terminal."""
    if host.name != "opencode":
        return host.run("go", steps=steps).requests
    with host.tui("go", steps=steps) as window:
        wait_until(lambda: len(host.model.requests) >= count, window.screen)
        window.wait_for(steps[-1])
    return host.model.requests


def deliveries(host, requests, text):
    """Claude Code shows the model each reason twice."""
    return [request.count(text) / (2 if host.name == "claude" else 1) for request in requests]


def check(box, head, command):
    rule = box.rule("check", f"{head}\naction: {{type: run, command: '{command}'}}", "Mend it.")
    box.oncue("trust", "--yes", rule, check=True)


@shows("before_stop")
def test_a_gate_sends_the_agent_back_until_it_is_met(host, box):
    box.rule("gate", GATE, "List the sources.")
    requests = requests_of(host, [host.write("src/a.py", "x\n"), "early", host.shell("ls src"), "all listed"], 4)
    assert deliveries(host, requests, "List the sources.") == [0, 0, 1, 1]


@on()
def test_a_gate_gives_up_after_three_returns(host, box):
    box.rule("gate", GATE, "List the sources.")
    requests = requests_of(host, [host.write("src/a.py", "x\n"), "one", "two", "three", "the fourth"], 5)
    assert deliveries(host, requests, "List the sources.") == [0, 0, 1, 2, 3]


@on("claude", "codex", "gemini")
def test_a_subagents_changes_count(host, box):
    box.rule("gate", GATE, "List the sources.")
    steps = host.delegate("the subtask", [host.write("src/a.py", "x\n")])
    assert host.run("go", steps=steps).requests[-1].count("List the sources.") > 0


@shows("reply")
def test_the_last_reply_is_judged_and_retried_once(host, box):
    box.rule("excuse", "says: not my fault\naction: block", "Find the cause.")
    requests = requests_of(host, ["It is not my fault.", "Still not my fault."], 2)
    assert deliveries(host, requests, "Find the cause.") == [0, 1]


@shows("run")
def test_a_check_has_the_hosts_environment_and_outlasts_the_deadline(host, box):
    check(box, "runs: touch made", "test -e ready || { sleep 7; echo $FLAVOUR; false; }")
    box.user_rule("lint", "events: tool_result\npaths: '*.py'\naction: {type: run, command: '! grep -H bad {paths}'}")
    call = host.shell("touch made")
    steps = [call, host.shell("test ! -e made && touch ready"), call, host.write("a.py", "bad\n")]
    last = host.run("go", steps=steps, env={"FLAVOUR": "vanilla", "ONCUE_DEADLINE_MS": "5000"}).requests[-1]
    assert "failed with status 1:\nvanilla" in last.tool_results[0]
    assert (host.has_file("made"), last.count("./a.py:bad"), last.count("Mend it")) == (True, 1, 1)


@on()
def test_a_changed_script_waits_for_the_users_approval(host, box):
    check(box, "runs: touch made", "sh lint.sh")
    call = host.shell("touch made")
    refusal = host.run("go", steps=[host.write("lint.sh", "touch ran\n"), call]).requests[-1].tool_results[-1]
    assert (host.has_file("ran"), host.has_file("made")) == (False, False)
    box.oncue("allow", re.search(r"oncue allow (\w+)", refusal)[1], check=True)
    host.run("again", steps=[call], resume=True)
    assert (host.has_file("ran"), host.has_file("made")) == (True, True)


def press_escape(host, window):
    window.keys("Escape")
    if host.name == "opencode":
        window.wait_for("again to interrupt")
        window.keys("Escape")


@pytest.mark.parametrize(
    ("host_name", "head"),
    [*product(("claude", "codex"), ("runs: touch made", "changed: made")), ("opencode", "runs: touch made")],
)
def test_escape_ends_a_check_and_the_agent_is_not_sent_back(host, box, head):
    check(box, head, "sleep 600 & echo $! > child; wait")
    child = box.project / "child"
    with host.tui("go", steps=[host.shell("touch made")]) as window:
        wait_until(lambda: child.exists() and child.read_text(), window.screen)
        press_escape(host, window)
        wait_until(lambda: not Path(f"/proc/{int(child.read_text())}").exists(), window.screen)
    assert host.model.requests[-1].count("Mend it.") == 0
    assert host.has_file("made") == ("changed" in head)


@on()
def test_no_gate_acts_after_the_users_abort(host, box):
    box.rule("gate", "not: {ran: ls}\naction: block", "List the sources.")
    asked, aborted = threading.Event(), threading.Event()

    def stall():
        asked.set()
        aborted.wait(60)

    with host.tui("go", steps=[host.shell("true"), stall]) as window:
        assert asked.wait(60)
        press_escape(host, window)
        wait_until(lambda: re.search("(?i)interrupted|cancelled", window.screen()), window.screen)
        aborted.set()
        host.submit(window, "next prompt")
        wait_until(lambda: len(host.model.requests) > 2, window.screen)
    assert (host.model.requests[2].count("next prompt"), host.model.requests[2].count("List the sources.")) == (1, 0)


@on("claude", "codex")
def test_replay_finds_the_stops_and_replies_of_a_real_session(bare_host, box):
    bare_host.run("go", steps=[bare_host.write("src/a.py", "x\n"), "It is not my fault."])
    box.rule("gate", GATE)
    box.rule("excuse", "says: not my fault\naction: block")
    assert kinds(report(box)) == {"gate": {"blocked": 1}, "excuse": {"blocked": 1}}
