"""Proving the path from Codex to a rule. Codex skips an unapproved hook without a word, so it is asked."""

from collections.abc import Iterator

from oncue.hosts.codex.app_server import list_hooks
from oncue.hosts.doctor import hook_steps, steps
from oncue.hosts.doctor.findings import Finding
from oncue.hosts.installing.registration import is_ours
from oncue.problems import Refusal
from oncue.store.places import Places

OLDEST = (0, 177)
_APPROVE = "Start `codex` and approve them when it asks, or in /hooks. Until then it runs without your rules."


def examine(places: Places, cwd: str) -> Iterator[Finding]:
    yield from hook_steps.hooks_work("codex", places, cwd, "PreToolUse", "Bash")
    yield from steps.host_runs("codex", "@openai/codex", OLDEST)
    try:
        ours = [hook for hook in list_hooks("codex", cwd) if is_ours(hook)]
    except Refusal as refusal:
        yield Finding(False, "Codex lists its hooks", str(refusal))
        return
    yield Finding.of(bool(ours), "Codex loads oncue's hooks", "Mend any hook that Codex rejects in its /hooks.")
    approved = all(hook["trustStatus"] in ("trusted", "managed") for hook in ours)
    yield Finding.of(approved, "you have approved oncue's hooks in Codex", _APPROVE)
    yield Finding.of(all(hook["enabled"] for hook in ours), "they are turned on", "Turn them on in Codex's /hooks.")
