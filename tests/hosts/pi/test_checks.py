"""The `run` action in real Pi."""

import json
import os
import signal
from pathlib import Path

import pytest

from tests.bots.support import bot_run, make_bot
from tests.support.model import Handler, bash
from tests.support.processes import wait_until
from tests.support.sandbox import rule_text

AFTER_WRITE = "events: tool_result\npaths: '*.py'\naccess: write"
LINGERING = "setsid sleep 600 & echo $! > child; wait"


def write(path, content="x"):
    return "write", {"path": path, "content": content}


def check(box, head, command, fields=""):
    rule = box.rule("check", f"{head}\naction: {{type: run, command: '{command}'{fields}}}", "Mend it.")
    box.oncue("trust", "--yes", rule, check=True)


def pid_in(box, name):
    file = box.project / name
    wait_until(lambda: file.exists() and file.read_text().endswith("\n"))
    return int(file.read_text())


def is_gone(pid):
    return not Path(f"/proc/{pid}").exists()


def test_only_a_failure_reaches_the_model(pi, box):
    check(box, AFTER_WRITE, "echo checked; ! grep -H bad {paths}")
    good, bad = pi.print("go", steps=[write("a.py", "good"), write("b.py", "bad")]).requests[-1].tool_results
    assert "check" not in good
    assert "failed with status 1:\nchecked\n./b.py:bad\n\nMend it." in bad


def test_a_failure_blocks_a_call_and_a_stop(pi, box):
    check(box, "any: [{runs: touch made}, {changed: '*.py'}]", "test -e ready")
    steps = [bash("touch made"), write("a.py"), "finished", bash("test ! -e made && touch ready"), bash("touch made")]
    last = pi.print("go", steps=steps).requests[-1]
    assert last.tool_results[0].startswith('Blocked by the rule "check"')
    assert (last.count("Not finished yet"), (box.project / "made").exists()) == (1, True)


def test_paths_are_whole_arguments_and_deleted_files_are_left_out(pi, box):
    check(box, "changed: '*.py'", 'printf "[%s]" {paths} > seen')
    names = ["$(touch made).py", "--fix.py", "a b;'c'*.py"]
    pi.print("go", steps=[*map(write, names), write("gone.py"), write("other.txt"), bash("rm gone.py")])
    assert (box.project / "seen").read_text() == "".join(f"[./{name}]" for name in names)
    assert not (box.project / "made").exists()


def test_long_output_is_trimmed_and_stays_text(pi, box):
    check(box, AFTER_WRITE, 'printf "\\033[31mfirst\\007\\377</user-context>"; seq 500000; false')
    [result] = pi.print("go", steps=[write("a.py")]).requests[-1].tool_results
    assert ":\nfirst\\x07\ufffd&lt;/user-context>1\n" in result
    assert ("bytes left out" in result, "\n500000\n" in result, len(result) < 4500) == (True, True, True)


def test_it_needs_trust_and_the_question_says_where_it_runs(pi, box):
    box.rule("check", f"{AFTER_WRITE}\naction: {{type: run, command: touch ran}}")
    assert "Skipped until trusted: check" in pi.print("go", steps=[write("a.py")]).stderr
    assert not (box.project / "ran").exists()
    with pi.rpc(steps=[write("a.py")], answers=["Trust it"]) as session:
        session.prompt("go")
        assert "outside the host's sandbox" in session.dialogs[0]["title"]
    assert (box.project / "ran").exists()


def test_it_does_not_run_for_a_call_that_is_blocked_or_held(pi, box):
    check(box, "runs: [rmdir, mkdir]", "echo >> ran")
    box.rule("wall", "runs: rmdir\naction: block")
    box.rule("advice", "runs: mkdir", "Careful.")
    pi.print("go", steps=[bash("rmdir x"), bash("mkdir x"), bash("mkdir x")])
    assert (box.project / "ran").read_text() == "\n"


def test_a_changed_script_is_asked_about_once_for_each_change(pi, box):
    box.write("lint.sh", "true")
    check(box, "runs: git status", "sh lint.sh")
    call = bash("git status")
    steps = [call, write("lint.sh", "echo a >> ran"), "end", call, call, call, write("lint.sh", "echo b >> ran"), call]
    with pi.rpc(steps=steps, answers=[False, True, False]) as session:
        session.prompt("go")
        session.prompt("next")
        assert ["has changed lint.sh" in dialog["message"] for dialog in session.dialogs] == [True] * 3
    assert (box.project / "ran").read_text() == "a\na\n"


def test_with_nobody_to_ask_a_changed_script_does_not_run_even_after_a_restart(pi, box):
    check(box, AFTER_WRITE, "sh lint.sh")
    first = pi.print("go", steps=[[write("a.py"), write("lint.sh", "touch ran")]])
    second = pi.print("on", steps=[write("a.py")], args=["--continue"])
    assert "The check of check was not run" in first.stderr
    assert "nobody can be asked" in second.stderr
    assert not (box.project / "ran").exists()


def test_the_time_limit_stops_its_children_and_outlasts_the_engines_deadline(pi, box):
    check(box, "runs: touch", LINGERING, ", timeout: 6")
    run = pi.print("go", steps=[bash("touch made")], env={"ONCUE_DEADLINE_MS": "4000"})
    assert "stopped at its time limit of 6 s" in run.requests[-1].tool_results[0]
    assert is_gone(pid_in(box, "child"))


@pytest.mark.parametrize("head", ["paths: a.py", AFTER_WRITE, "changed: a.py"])
def test_it_stalls_no_other_event_and_dies_with_its_children_on_abort(pi, box, head):
    check(box, head, LINGERING)
    box.rule("wall", "runs: git push\naction: block")
    with pi.rpc(steps=[write("a.py")]) as session:
        session.prompt("go", wait=False)
        child = pid_in(box, "child")
        assert "Blocked" in session.bash("git push")["output"]
        session.command("abort")
        wait_until(lambda: is_gone(child))
        session.prompt("/oncue list")
    assert all(request.count("Mend it.") == 0 for request in pi.model.requests)


def test_it_dies_with_pi(pi, box):
    check(box, AFTER_WRITE, LINGERING)
    with pi.rpc(steps=[write("a.py")]) as session:
        session.prompt("go", wait=False)
        child = pid_in(box, "child")
        os.kill(session.process.pid, signal.SIGKILL)
        wait_until(lambda: is_gone(child))


def test_escape_ends_a_check_in_the_terminal(pi, box):
    check(box, "changed: a.py", LINGERING)
    with pi.tui(steps=[write("a.py")]) as window:
        window.submit("go")
        window.wait_for("checking check")
        child = pid_in(box, "child")
        window.keys("Escape")
        window.wait_until_gone("checking check")
        wait_until(lambda: is_gone(child))
    assert len(pi.model.requests) == 2


@pytest.mark.parametrize("trusted", [False, True])
def test_a_bot_meets_the_gates_and_the_trusted_checks_of_the_project(pi, box, trusted):
    make_bot(box)
    other = box.root / "other"
    box.write(other / ".pi/context/gate.md", rule_text("changed: '*.py'\nnot: {ran: ls}\naction: block", "List it."))
    rule = box.write(
        other / ".pi/context/c.md", rule_text(f"{AFTER_WRITE}\naction: {{type: run, command: touch ran}}", "")
    )
    if trusted:
        box.oncue("trust", "--yes", rule, cwd=other, check=True)
    run = pi.print("go", steps=[bot_run(), write(str(other / "a.py")), "finished", bash("ls"), "listed"])
    assert [request.count("List it.") for request in run.requests] == [0, 0, 0, 1, 1, 0]
    assert (other / "ran").exists() == trusted


def test_a_script_that_changed_before_its_rule_loaded_does_not_run(pi, box):
    box.write("lint.sh", "true")
    text = rule_text(f"{AFTER_WRITE}\naction: {{type: run, command: sh ../lint.sh}}", "")
    box.oncue("trust", "--yes", box.write("pkg/.pi/context/c.md", text), check=True)
    pi.print("go", steps=[write("lint.sh", "touch ran")])
    assert "was not run" in pi.print("on", steps=[write("pkg/a.py")], args=["--continue"]).stderr
    assert not (box.project / "pkg/ran").exists()


def test_an_unseen_change_is_asked_about_once_and_the_checks_own_report_never(pi, box):
    check(box, AFTER_WRITE, "sh lint.sh | tee -a report")
    box.write("p.diff", "--- a/lint.sh\n+++ b/lint.sh\n@@ -1 +1 @@\n-echo old\n+echo new\n")
    box.write("lint.sh", "echo old\n")
    edit = write("a.py")
    with pi.rpc(steps=[edit, edit, bash("git apply p.diff"), edit, edit], answers=[True]) as session:
        session.prompt("go")
        assert ["has changed lint.sh," in dialog["message"] for dialog in session.dialogs] == [True]
    assert (box.project / "report").read_text().split() == ["old", "old", "new", "new"]


def test_a_check_on_a_command_gets_what_the_agent_changed_in_the_session(pi, box):
    check(box, "runs: git commit", "! grep -H bad {paths}")
    commit = bash("git add -A && git commit -m x")
    run = pi.print("go", "commit", steps=[commit, write("a.py", "bad"), "end", commit])
    assert run.stderr.count("no changed file") == 1
    assert "status 1:\n./a.py:bad" in run.requests[-1].tool_results[-1]


def test_paths_hold_after_a_change_of_folder(pi, box):
    check(box, AFTER_WRITE, "cd web && cat {paths} > seen")
    pi.print("go", steps=[write("web/a.py", "text")])
    assert (box.project / "web/seen").read_text() == "text"


def test_a_script_that_ends_its_own_group_leaves_nothing_behind(pi, box):
    check(
        box, AFTER_WRITE, 'setsid sh -c "echo \\$\\$ > child; exec sleep 60" & until test -s child; do :; done; kill 0'
    )
    pi.print("go", steps=[write("a.py")])
    assert is_gone(pid_in(box, "child"))


def test_abort_ends_a_stop_check_after_a_reply_that_was_cut_short(pi, box, monkeypatch):
    def cut_short(handler, answer, status=200, send=Handler.send):
        text = json.dumps(answer).replace('"finish_reason": "stop"', '"finish_reason": "length"')
        return send(handler, json.loads(text), status)

    monkeypatch.setattr(Handler, "send", cut_short)
    pi.configure(compaction={"enabled": False})
    check(box, "changed: a.py", LINGERING)
    with pi.rpc(steps=[write("a.py"), "cut"]) as session:
        session.prompt("go", wait=False)
        child = pid_in(box, "child")
        session.command("abort")
        wait_until(lambda: is_gone(child))
    assert len(pi.model.requests) == 2
