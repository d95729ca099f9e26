"""Proving the path from Gemini CLI to a rule."""

import os
from collections.abc import Iterator

from oncue.hosts.doctor import hook_steps, steps
from oncue.hosts.doctor.findings import Finding
from oncue.hosts.doctor.programs import conversation
from oncue.hosts.gemini import extension
from oncue.store.places import Places

OLDEST = (0, 72)
_ENABLE = (
    "Run `gemini extensions enable oncue`, and take out any `security.allowedExtensions`."
    " Until then, no guard holds in a folder that Gemini CLI does not trust."
)


def examine(places: Places, cwd: str) -> Iterator[Finding]:
    yield from hook_steps.hooks_work("gemini", places, cwd, "BeforeTool", "run_shell_command")
    check = "the extension that keeps guards on in untrusted folders is installed"
    yield Finding.of(extension.is_current(places), check, steps.reinstall("gemini"))
    yield from steps.host_runs("gemini", "@google/gemini-cli", OLDEST)
    yield hook_steps.variables_are_the_users("gemini", places, cwd)
    yield Finding.of(_loads_extension(cwd), "Gemini CLI loads the extension", _ENABLE)


def _loads_extension(cwd: str) -> bool:
    with conversation(["gemini", "extensions", "list"], cwd, os.environ | {"FORCE_COLOR": "0"}) as (_, lines):
        return any(line.startswith("✓ oncue (") for line in lines)
