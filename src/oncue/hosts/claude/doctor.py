"""Proving the path from Claude Code to a rule."""

import os
from collections.abc import Iterator

from oncue.hosts.doctor import hook_steps, steps
from oncue.hosts.doctor.findings import Finding
from oncue.store.places import Places

OLDEST = (2, 1)


def examine(places: Places, cwd: str) -> Iterator[Finding]:
    yield from hook_steps.hooks_work("claude", places, "PreToolUse", "Bash")
    yield from steps.host_runs("claude", "@anthropic-ai/claude-code", OLDEST)
    in_project = [os.path.join(cwd, ".claude", name) for name in ("settings.json", "settings.local.json")]
    found = hook_steps.settings_in([places.hook_files["claude"], *in_project])
    # The last file that sets it wins.
    said = [(path, settings["disableAllHooks"]) for path, settings in found if "disableAllHooks" in settings]
    path, is_off = said[-1] if said else ("", False)
    yield Finding.of(not is_off, "hooks are turned on", f"Take `disableAllHooks` out of {path}.")
    yield hook_steps.variables_are_the_users("claude", places, cwd)
