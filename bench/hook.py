"""The hook of Claude Code as a whole process, beside cc-safety-net, and the resident server's memory."""

import json
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import chdir, contextmanager
from itertools import count, cycle
from pathlib import Path
from statistics import median

from bench.workload import interleaved, shell_commands, write_mixed_rules
from oncue.hosts.hooks.stopping import stop_servers
from oncue.store.places import find_places
from oncue.store.state_folders import state_folder
from tests.support.sandbox import HOSTS_BIN, Sandbox

RULES = 100
ROUNDS = 200
PROJECTS = 20
EVENTS = 100_000
EVENTS_PER_SESSION = 100


def run(corpus: Path | None) -> None:
    commands = shell_commands(corpus)
    with installed() as box:
        speed(box, commands)
    if sys.platform == "linux":
        with installed() as box:
            memory(box, commands)


@contextmanager
def installed():
    with tempfile.TemporaryDirectory() as folder:
        box = Sandbox(folder)
        box.oncue("install", "claude", check=True)
        write_mixed_rules(box, RULES)
        try:
            yield box
        finally:
            stop_servers(find_places(box.env))


def event(name, session, cwd, **fields):
    return json.dumps({"hook_event_name": name, "session_id": session, "cwd": str(cwd), **fields}).encode()


def shell_call(command):
    return {"tool_name": "Bash", "tool_input": {"command": command}}


def hook(box, line, commands, **env):
    """Each use judges the next command. As in a host, the line is run by a shell."""
    commands = cycle(commands)

    def call(command=None):
        payload = event("PreToolUse", "bench", box.project, **shell_call(command or next(commands)))
        options = {"input": payload, "capture_output": True, "check": True, **box.place(None, env)}
        return subprocess.run(["/bin/sh", "-c", line], **options).stdout

    return call


def registered(box):
    settings = json.loads((box.home / ".claude" / "settings.json").read_text())
    return settings["hooks"]["PreToolUse"][0]["hooks"][0]["command"]


def speed(box, commands):
    ours = hook(box, registered(box), commands)
    theirs = hook(box, f"{HOSTS_BIN / 'cc-safety-net'} hook --claude-code", commands)
    bare = hook(box, f"{sys.executable} -I -S -c pass", commands)
    alone = hook(box, registered(box), commands, ONCUE_NO_SERVER="1")
    print(f"first call, nothing cached: {interleaved(1, ours=ours)['ours'] * 1000:.0f} ms")
    assert all(b'"deny"' in contestant("git reset --hard") for contestant in (ours, theirs, alone))
    seconds = interleaved(ROUNDS, oncue=ours, cc_safety_net=theirs, bare_python=bare)
    print(f"{RULES} rules, median of {ROUNDS}:", ", ".join(f"{name} {s * 1000:.1f} ms" for name, s in seconds.items()))
    print(f"oncue is {seconds['cc_safety_net'] / seconds['oncue']:.1f} times as fast")
    starts = []
    for _ in range(10):
        stop_servers(find_places(box.env))
        starts.append(interleaved(1, ours=ours)["ours"])
    print(f"first call, which starts the server: {median(starts) * 1000:.0f} ms")
    print(f"with no socket: {interleaved(20, alone=alone)['alone'] * 1000:.0f} ms")


def memory(box, commands):
    """Straight to the socket, since 100,000 processes would take half an hour."""
    hook(box, registered(box), commands)()
    projects = [box.root / f"project-{number}" for number in range(PROJECTS)]
    for number, project in enumerate(projects):
        box.project = project
        (project / ".git").mkdir(parents=True)
        # The count seeds the rules, so that no two projects have the same.
        write_mixed_rules(box, RULES + number)
    folder = Path(state_folder(find_places(box.env), "run"))
    (name,) = (file.name for file in folder.glob("*.sock"))
    status = _status_file(folder)
    start = time.perf_counter()
    with chdir(folder):
        for number, payload in zip(range(1, EVENTS + 1), _traffic(projects, commands), strict=False):
            with socket.socket(socket.AF_UNIX) as connection:
                connection.connect(name)
                connection.sendall(b"\0".join([b"claude", b"0", b"", payload]))
                connection.shutdown(socket.SHUT_WR)
                assert connection.makefile("rb").readline().endswith(b"\n")
            if number in (1_000, 25_000, 50_000, 75_000, EVENTS):
                kilobytes = int(status.read_text().partition("VmRSS:")[2].split()[0])
                print(f"server with {PROJECTS} projects after {number:,} events: {kilobytes / 1000:.1f} MB", flush=True)
    print(f"{(time.perf_counter() - start) / EVENTS * 1000:.2f} ms an event")


def _traffic(projects, commands):
    """Prompts, calls and results, in sessions that keep being replaced."""
    commands = cycle(commands)
    for step in count():
        for project in projects:
            session, call = f"{project.name}-{3 * step // EVENTS_PER_SESSION}", shell_call(next(commands))
            yield event("UserPromptSubmit", session, project, prompt=f"Please look at step {step}.")
            yield event("PreToolUse", session, project, **call)
            yield event("PostToolUse", session, project, **call, tool_response={"stdout": f"line {step}\n" * 50})


def _status_file(folder):
    for process in Path("/proc").glob("[0-9]*"):
        try:
            if (process / "cwd").readlink() == folder:
                return process / "status"
        except OSError:
            continue
    raise AssertionError("No server is running.")
