"""The steps from a host that spawns hooks to a rule."""

import json
import os
from collections.abc import Iterator

from oncue.hosts.doctor import steps
from oncue.hosts.doctor.findings import Finding
from oncue.hosts.doctor.programs import output
from oncue.hosts.hooks.client import project_variables
from oncue.hosts.installing import hook_file, off_switches
from oncue.hosts.installing.registration import hook_entries
from oncue.problems import Refusal
from oncue.store.places import Places


def hooks_work(host: str, places: Places, cwd: str, event: str, shell_tool: str) -> Iterator[Finding]:
    """`event` and `shell_tool` are the host's names for a call that is about to run a command."""
    path = places.hook_files[host]
    try:
        present = hook_file.our_entries(hook_file.parse_as(host, hook_file.read(path), path))
    except Refusal as refusal:
        yield Finding(False, "the file that registers the hooks can be read", str(refusal))
        return
    yield Finding.of(present == hook_entries(host), f"{path} registers this oncue's hooks", steps.reinstall(host))
    printed = _probe(present[event][0]["hooks"][0]["command"], event, shell_tool)
    yield steps.probe_is_stopped("the hook stops a command that a test rule forbids", printed, steps.reinstall(host))
    switches = "\n      ".join(
        f"{found.file}: {found.message}" for found in off_switches.problems_in(host, places, cwd)
    )
    yield Finding.of(not switches, "hooks are turned on", switches)


def variables_are_the_users(host: str, places: Places, cwd: str) -> Finding:
    found = project_variables(host, [os.fsencode(cwd)], os.fsencode(places.home))
    lines = " and ".join(os.fsdecode(name + b" out of " + file) for name, file in found)
    fix = f"Take {lines}. oncue ignores what a project sets, but the host may not."
    return Finding.of(not found, "no file of the project sets a variable that oncue reads", fix)


def _probe(command: str, event: str, tool: str) -> str:
    with steps.probe_project() as project:
        call = {"hook_event_name": event, "tool_name": tool, "tool_input": {"command": steps.PROBE}}
        session = {"session_id": f"doctor-{os.path.basename(project)}", "cwd": project}
        return output(["sh", "-c", command], json.dumps(call | session), project)
