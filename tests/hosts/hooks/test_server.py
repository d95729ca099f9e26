"""The hook client and the resident server, through the command that hosts run."""

import os
import shutil
import signal
import stat
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import oncue
from oncue.hosts.hooks.stopping import stop_servers
from oncue.hosts.installing.hook_client import install_client, remove_client
from oncue.hosts.installing.registration import hook_entries, is_ours
from oncue.store.files import locked
from oncue.store.places import find_places
from tests.support.processes import wait_until

CALL = {"tool_name": "Bash", "tool_input": {"command": "git push"}}
NO_SERVER = {"ONCUE_NO_SERVER": "1"}


@pytest.fixture(autouse=True)
def wall(box):
    return box.rule("wall", "runs: git push\naction: block")


def use_python(hooks, script):
    python = hooks.box.write(hooks.box.root / "python", f"#!/bin/sh\n{script}\n")
    python.chmod(0o755)
    hooks.launcher.write_text(hooks.launcher.read_text().replace(sys.executable, str(python)))


def test_hooks_that_race_at_start_share_one_server_and_send_a_rule_once(hooks, box):
    box.rule("topic", "words: deploy", "Deploy on weekdays.")
    with ThreadPoolExecutor(8) as pool:
        contexts = list(pool.map(hooks.prompt, ["deploy"] * 8))
    assert "".join(contexts).count("Deploy on weekdays.") == 1
    assert len(hooks.servers()) == 1


def test_without_a_server_parallel_hooks_still_send_a_rule_once(hooks, box):
    box.rule("topic", "words: deploy", "Deploy on weekdays.")
    with ThreadPoolExecutor(4) as pool:
        contexts = list(pool.map(lambda text: hooks.prompt(text, env=NO_SERVER), ["deploy"] * 4))
    assert "".join(contexts).count("Deploy on weekdays.") == 1
    assert not hooks.sockets.exists()


def test_only_the_owner_can_reach_the_socket_and_the_records(hooks):
    assert hooks.verdict("git push") == "deny"
    (socket,) = hooks.sockets.glob("*.sock")
    paths = (hooks.sockets, socket, hooks.sockets.parent / "sessions")
    assert [stat.S_IMODE(path.stat().st_mode) for path in paths] == [0o700, 0o600, 0o700]


@pytest.mark.parametrize("obstacle", ["open to others", "a file"])
def test_where_no_private_socket_can_be_made_the_hook_runs_the_engine_itself(hooks, box, obstacle):
    if obstacle == "a file":
        box.write(hooks.sockets, "")
    else:
        hooks.sockets.mkdir(parents=True)
        hooks.sockets.chmod(0o777)
    assert (hooks.verdict("git push"), hooks.verdict("ls")) == ("deny", None)
    assert hooks.servers() == []


def test_a_killed_server_is_replaced_and_the_session_goes_on(hooks, box):
    box.rule("topic", "words: deploy", "Deploy on weekdays.")
    box.write("api/.agents/context/local.md", "---\nruns: make\naction: block\n---\n")
    assert hooks.prompt("deploy")
    hooks.verdict("cat api/a.txt")
    # The record is written after the reply, and before the next event is judged.
    hooks.verdict("ls")
    (first,) = hooks.servers()
    os.kill(first, signal.SIGKILL)
    wait_until(lambda: not hooks.servers())
    assert (hooks.prompt("deploy"), hooks.verdict("make")) == ("", "deny")
    assert len(hooks.servers()) == 1


def test_a_hung_server_is_passed_over_and_then_replaced(hooks):
    env = {"ONCUE_DEADLINE_MS": "4000"}
    # A second event waits until the first has let go of the session's record.
    hooks.verdict("ls", env=env)
    hooks.verdict("ls", env=env, session_id="two")
    (hung,) = hooks.servers()
    os.kill(hung, signal.SIGSTOP)
    try:
        assert hooks.verdict("git push", env=env) == "deny"
        assert hooks.verdict("git push", env=env) == "deny"
    finally:
        os.kill(hung, signal.SIGCONT)
    wait_until(lambda: hung not in hooks.servers())
    assert len(hooks.servers()) == 1


def test_a_slow_project_does_not_stall_another(hooks, box):
    box.write(box.root / "other/.pi/context/wall.md", "---\nruns: make\naction: block\n---\n")
    hooks.verdict("ls")
    record = wait_until(lambda: next((hooks.sockets.parent / "sessions").glob("*.json"), None))
    with ThreadPoolExecutor(1) as pool:
        with locked(str(record)):
            slow = pool.submit(hooks.verdict, "git push")
            assert [hooks.verdict("make", cwd=box.root / "other", session_id="two") for _ in range(3)] == ["deny"] * 3
            assert not slow.done()
        assert slow.result() == "deny"


def test_an_upgrade_takes_effect_at_the_next_event(hooks, box):
    package = Path(shutil.copytree(Path(oncue.__file__).parent, box.root / "site" / "oncue"))
    box.run(sys.executable, "-m", "venv", "--without-pip", box.root / "new env", check=True)
    (site,) = (box.root / "new env").glob("lib/*/site-packages")
    (site / "paths.pth").write_text("\n".join([str(package.parent), *(p for p in sys.path if "site-packages" in p)]))
    hooks.launcher.write_text(hooks.launcher.read_text().replace(sys.executable, f"'{box.root}/new env/bin/python'"))
    assert "Blocked by" in hooks.shell("git push")["permissionDecisionReason"]
    for name in ("engine/wording.py", "__init__.py"):
        (package / name).write_text((package / name).read_text().replace("Blocked by", "Refused under"))
    assert all("Refused under" in hooks.shell("git push")["permissionDecisionReason"] for _ in range(2))
    wait_until(lambda: len(hooks.servers()) == 1)

    stop_servers(hooks.places)
    shutil.rmtree(package)
    gone = hooks.run("PreToolUse", **CALL)
    assert (gone.returncode, "ONCUE_OFF=1" in gone.stderr) == (2, True)


def test_each_caller_gets_the_rules_of_its_own_environment(hooks, box):
    box.write(box.root / "work/context/no-make.md", "---\nruns: make\naction: block\n---\n")
    work = {"PI_CODING_AGENT_DIR": str(box.root / "work")}
    assert [hooks.verdict("make", env=env) for env in (work, {}, work)] == ["deny", None, "deny"]


def test_the_server_holds_no_secret_of_the_host(hooks):
    hooks.verdict("ls", env={"ANTHROPIC_API_KEY": "not-for-oncue"})
    (server,) = hooks.servers()
    assert b"not-for-oncue" not in Path(f"/proc/{server}/environ").read_bytes()


def test_a_home_with_spaces_quotes_and_a_long_path_works(box, monkeypatch):
    home = box.root / ("Ann O'Neil $x " + "long" * 30)
    monkeypatch.setenv("HOME", str(home))
    install_client(find_places())
    (handler,) = hook_entries("codex")["PreToolUse"][0]["hooks"]
    event = f'{{"hook_event_name": "PreToolUse", "session_id": "s", "cwd": "{box.project}", "tool_name": "Bash", '
    event += '"tool_input": {"command": "git push"}}'
    try:
        assert '"deny"' in box.run("sh", "-c", handler["command"], input=event, env={"HOME": str(home)}).stdout
        assert list(home.rglob("*.sock"))
    finally:
        remove_client(find_places())
    assert (is_ours(handler), is_ours({"command": "echo oncue"})) == (True, False)
    assert [*home.rglob("*.sock"), *home.rglob("launcher.sh")] == []


@pytest.mark.parametrize(
    ("raw", "cause"),
    [("{nope", "not valid JSON"), ("[]", "lacks one of"), (" " * 64_000_001, "over 64 MB")],
    ids=range(3),
)
def test_an_event_that_cannot_be_judged_blocks_and_names_the_cause(hooks, raw, cause):
    result = hooks.run("PreToolUse", raw=raw)
    assert (result.returncode, cause in result.stderr) == (2, True)
    assert hooks.verdict("ls") is None


@pytest.mark.parametrize(
    ("host", "event"), [("claude", "PreToolUse"), ("codex", "PreToolUse"), ("gemini", "BeforeTool")]
)
def test_without_python_calls_are_blocked_only_where_there_are_rules(hooks, box, host, event):
    use_python(hooks, "exit 127")
    (box.project / "sub").mkdir()
    (box.root / "bare").mkdir()
    blocked = hooks.run(event, host, cwd="sub", **CALL)
    assert (blocked.returncode, "oncue doctor" in blocked.stderr) == (2, True)
    assert hooks.send(event, host=host, env={"ONCUE_OFF": "1"}, **CALL) == {}
    assert hooks.send(event, host=host, cwd=box.root / "bare", **CALL) == {}
    assert "not working" in hooks.send("SessionStart", host=host, cwd=box.root / "bare")["systemMessage"]
    box.user_rule("mine", "runs: make\naction: block")
    assert hooks.run(event, host, cwd=box.root / "bare", **CALL).returncode == 2


def test_the_client_loads_next_to_nothing(hooks, box):
    hooks.verdict("ls")
    log = box.root / "imports"
    use_python(hooks, f'exec {sys.executable} -X importtime "$@" 2> {log}')
    assert hooks.verdict("git push") == "deny"
    bare = box.run(sys.executable, "-I", "-S", "-X", "importtime", "-c", "pass").stderr

    def modules(text):
        return {line.rpartition("|")[2].strip() for line in text.splitlines()}

    assert modules(log.read_text()) - modules(bare) == {"client", "_socket"}
