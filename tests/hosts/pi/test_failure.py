"""An engine that dies, hangs or is missing never lets a guarded command run."""

import json
import os
import signal
import sys
from pathlib import Path

import pytest

from tests.support.model import bash
from tests.support.processes import wait_until
from tests.support.rpc import LEAVE_OPEN
from tests.support.sandbox import rule_text

GUARDED = bash("touch guarded")
QUICK = {"ONCUE_DEADLINE_MS": "3000"}


@pytest.fixture
def engine(pi, box):
    """Stands between the bridge and Python. It notes each engine's process id, and first runs any `engine.before`."""

    class Engine:
        script = box.root / "python"

        def before(self, lines=""):
            box.write(self.script, f'#!/bin/sh\necho $$ >> {box.root}/pids\n{lines}\nexec {sys.executable} "$@"\n')
            self.script.chmod(0o755)

        @property
        def pids(self):
            return [int(pid) for pid in (box.root / "pids").read_text().split()]

        def signal(self, number):
            os.kill(self.pids[-1], number)

    engine = Engine()
    engine.before()
    box.write(box.agent_dir / "extensions/oncue/engine.json", json.dumps({"python": str(engine.script)}))
    box.rule("wall", "runs: touch guarded\naction: block")
    return engine


def is_running(pid):
    status = Path(f"/proc/{pid}/status")
    return status.exists() and "zombie" not in status.read_text()


@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGSTOP])
def test_a_killed_or_hung_engine_is_restarted(pi, box, engine, number):
    run = pi.print("go", steps=[lambda: engine.signal(number), GUARDED, bash("touch free")], env=QUICK)
    assert '"wall"' in run.requests[1].tool_results[0]
    assert [(box.project / name).exists() for name in ("guarded", "free")] == [False, True]
    assert len(engine.pids) == 2


@pytest.mark.parametrize("fault", ["exit 1", "read line; exit 0", "exec sleep 60", "read line; echo nonsense"])
def test_when_the_restart_fails_too_calls_are_blocked_until_it_is_mended(pi, box, engine, fault):
    steps = [
        lambda: engine.before(fault),
        lambda: engine.signal(signal.SIGKILL),
        GUARDED,
        engine.before,
        bash("touch free"),
    ]
    run = pi.print("go", steps=steps, env=QUICK)
    assert "oncue doctor" in run.requests[1].tool_results[0]
    assert "oncue doctor" in run.stderr
    assert [(box.project / name).exists() for name in ("guarded", "free")] == [False, True]


def test_an_engine_killed_while_it_asks_asks_again(pi, box, engine):
    box.rule("wall", "runs: touch guarded\naction: confirm")
    with pi.rpc(steps=[GUARDED], answers=[lambda _: engine.signal(signal.SIGKILL) or LEAVE_OPEN, False]) as rpc:
        rpc.prompt("go")
    assert [dialog["title"] for dialog in rpc.dialogs] == ["oncue: wall"] * 2
    assert not (box.project / "guarded").exists()


def test_abort_does_not_wait_for_a_hung_engine(pi, box, engine):
    with pi.rpc(steps=[lambda: engine.signal(signal.SIGSTOP), GUARDED], env={"ONCUE_DEADLINE_MS": "600000"}) as rpc:
        rpc.prompt("go", wait=False)
        rpc.wait_for(lambda: rpc.of_type("tool_execution_start"))
        rpc.command("abort")
        engine.signal(signal.SIGCONT)
    assert not (box.project / "guarded").exists()


def test_with_no_engine_prompts_go_through_and_a_person_may_go_on_without_rules(pi, box, engine):
    engine.script.unlink()
    with pi.rpc(steps=[GUARDED, bash("touch one"), bash("touch two")], answers=[False, False, True]) as rpc:
        assert "oncue doctor" in rpc.bash("touch guarded")["output"]
        rpc.prompt("go")
    assert (len(rpc.dialogs), len(rpc.notices), rpc.statuses[-1]) == (3, 1, "oncue: off")
    assert [(box.project / name).exists() for name in ("guarded", "one", "two")] == [False, True, True]


def test_with_no_engine_and_no_rule_folder_there_is_one_warning(pi, box, engine):
    engine.script.unlink()
    (box.project / ".pi").rename(box.root / "away")
    run = pi.print("go", steps=[GUARDED, GUARDED])
    assert run.stderr.count("oncue doctor") == 1
    assert (box.project / "guarded").exists()


@pytest.mark.parametrize("place", ["web/.pi", "home", "hookify"])
def test_with_no_engine_guards_kept_anywhere_else_block_too(pi, box, engine, place):
    engine.script.unlink()
    if place == "hookify":
        (box.project / ".pi").rename(box.root / "away")
        box.write(".claude/hookify.wall.local.md", rule_text("event: bash\npattern: guarded\naction: block", "No."))
        box.oncue("adopt", "--yes", check=True)
    else:
        os.renames(box.project / ".pi", box.home / ".agents" if place == "home" else box.project / place)
    run = pi.print("go", steps=[GUARDED])
    assert "oncue doctor" in run.requests[1].tool_results[0]
    assert not (box.project / "guarded").exists()


def test_oncue_off(pi, box, engine):
    assert pi.print("go", steps=[GUARDED], env={"ONCUE_OFF": "1"}).stderr == ""
    assert (box.project / "guarded").exists()


def test_the_engine_ends_with_its_session_and_with_pi(pi, engine):
    with pi.rpc() as rpc:
        rpc.new_session()
        wait_until(lambda: [is_running(pid) for pid in engine.pids] == [False, True], lambda: engine.pids)
        rpc.process.kill()
    assert wait_until(lambda: not is_running(engine.pids[-1]), lambda: "The engine outlived Pi.")


def test_odd_text_crosses_the_pipe(pi, box):
    box.rule("wall", "runs: touch guarded\ncommand: {regex: guarded}\naction: block")
    run = pi.print("go", steps=[bash("touch guarded # \u2028 \ud83d \x1b[2J")])
    assert '"wall"' in run.requests[1].tool_results[0]
    assert run.stderr == ""


def test_an_event_over_the_limit_is_blocked(pi, box):
    pi.enable_codemode()
    script = 'await tools.write({path: "big.txt", content: "x".repeat(64_000_001)})'
    run = pi.print("go", steps=[("codemode", {"code": script})])
    assert "over 64 MB" in run.requests[1].tool_results[0]
    assert not (box.project / "big.txt").exists()
