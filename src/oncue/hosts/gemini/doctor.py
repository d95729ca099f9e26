"""Proving the path from Gemini CLI to a rule."""

from collections.abc import Iterator

from oncue.hosts.doctor import hook_steps, steps
from oncue.hosts.doctor.findings import Finding
from oncue.hosts.gemini import extension
from oncue.store.places import Places

OLDEST = (0, 72)


def examine(places: Places, cwd: str) -> Iterator[Finding]:
    yield from hook_steps.hooks_work("gemini", places, cwd, "BeforeTool", "run_shell_command")
    check = "the extension that keeps guards on in untrusted folders is installed"
    yield Finding.of(extension.is_current(places), check, steps.reinstall("gemini"))
    yield from steps.host_runs("gemini", "@google/gemini-cli", OLDEST)
    yield hook_steps.variables_are_the_users("gemini", places, cwd)
