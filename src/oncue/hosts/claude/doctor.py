"""Proving the path from Claude Code to a rule."""

from collections.abc import Iterator

from oncue.hosts.doctor import hook_steps, steps
from oncue.hosts.doctor.findings import Finding
from oncue.store.places import Places

OLDEST = (2, 1)


def examine(places: Places, cwd: str) -> Iterator[Finding]:
    yield from hook_steps.hooks_work("claude", places, cwd, "PreToolUse", "Bash")
    yield from steps.host_runs("claude", "@anthropic-ai/claude-code", OLDEST)
    yield hook_steps.variables_are_the_users("claude", places, cwd)
