"""Proving the path from Gemini CLI to a rule."""

import os
from collections.abc import Iterator

from oncue.hosts.doctor import hook_steps, steps
from oncue.hosts.doctor.findings import Finding
from oncue.store.places import Places

OLDEST = (0, 72)


def examine(places: Places, cwd: str) -> Iterator[Finding]:
    yield from hook_steps.hooks_work("gemini", places, "BeforeTool", "run_shell_command")
    yield from steps.host_runs("gemini", "@google/gemini-cli", OLDEST)
    found = hook_steps.settings_in([places.hook_files["gemini"], os.path.join(cwd, ".gemini", "settings.json")])
    off = [path for path, settings in found if _turns_off(settings.get("hooksConfig"))]
    yield Finding.of(not off, "hooks are turned on", f"Mend `hooksConfig` in {' and '.join(off)}.")
    yield hook_steps.variables_are_the_users("gemini", places, cwd)


def _turns_off(config: object) -> bool:
    return isinstance(config, dict) and (config.get("enabled") is False or "oncue" in str(config.get("disabled")))
