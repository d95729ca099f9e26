"""What goes into the settings of a host that spawns hooks.

The command names only a launcher in the user's home, which upgrades rewrite in place. Codex asks for approval again
whenever a handler changes in any way.
"""

import os
import shlex

from oncue.hosts.installing.hook_client import LAUNCHER, client_folder
from oncue.store.files import JsonObject
from oncue.store.places import find_places

# The client gives up first, so that it can block the call. To Gemini CLI, a hook that is late has no objection.
# It waits for as long as checks run, and those have time limits of their own.
_TIMEOUT_SECONDS = 24 * 3600


def hook_entries(host: str, **more: object) -> dict[str, list[JsonObject]]:
    """The value to merge under `hooks` in the host's settings. `more` is added to each handler."""
    from oncue.hosts.hooks.protocol import adapter_of

    return {event: [{"hooks": [_handler(host, event) | more]}] for event in adapter_of(host).HANDLERS}


def _handler(host: str, event: str) -> JsonObject:
    launcher = os.path.join(client_folder(find_places()), LAUNCHER)
    script = "; ".join(['[ -r "${0:?}" ] && . "${0:?}"', "cat >/dev/null", *_without_launcher(host, event)])
    handler: JsonObject = {"type": "command", "command": shlex.join(["/bin/sh", "-c", script, launcher, host, event])}
    if host == "gemini":
        return {"name": "oncue", **handler, "timeout": _TIMEOUT_SECONDS * 1000}
    handler["timeout"] = _TIMEOUT_SECONDS
    if event == "PreToolUse":
        handler["onFailure"] = "block"
    if host == "codex" and event != "Stop":
        # Otherwise Codex cuts the middle out of a long text.
        handler["additionalContextLimit"] = 0
    return handler


def _without_launcher(host: str, event: str) -> list[str]:
    """There is no plain `$NAME` in a command, since Gemini CLI would fill it in from a project's `.env`."""
    unless_off = '[ "${ONCUE_OFF:=}" = 1 ] && exit'
    fix = f"Run oncue install {host}, or start the agent with ONCUE_OFF=1."
    if event in ("UserPromptSubmit", "BeforeAgent"):
        return [unless_off, f'echo "{{\\"systemMessage\\": \\"oncue: its hook is missing. {fix}\\"}}"']
    if event not in ("PreToolUse", "BeforeTool"):
        return []
    return [
        unless_off,
        *(['cd "${CLAUDE_PROJECT_DIR:=.}"'] if host == "claude" else []),
        'found=$(find ~/.agents/context "${PI_CODING_AGENT_DIR:=${HOME:?}/.pi/agent}/context" -prune 2>/dev/null'
        "; up() { ls -d .pi/context .agents/context; [ -e .git ] || { ! [ . -ef .. ] && cd .. && up; }; }"
        '; start=$(pwd); up 2>/dev/null || cd "${start:?}"'
        '; find . -xdev \\( -path "*/.pi/context" -o -path "*/.agents/context" \\) -print -quit 2>/dev/null)',
        '[ -z "${found:=}" ] && exit',
        f'echo "oncue: its hook is missing, so this call is blocked. {fix}" >&2',
        "exit 2",
    ]


def is_ours(handler: JsonObject) -> bool:
    return os.path.join("oncue", "hook", LAUNCHER) in str(handler.get("command"))
