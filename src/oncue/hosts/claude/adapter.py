"""Claude Code's hook events into the engine's, and each outcome into the exact reply that Claude Code expects."""

import os
import time
from collections.abc import Mapping
from contextlib import suppress

from oncue.hosts.claude.exclusions import FALLBACK, OWN_FILES, mirrored
from oncue.hosts.hooks import transcripts
from oncue.hosts.hooks.protocol import Handler, Hook
from oncue.hosts.hooks.shapes import arguments_of, decided, on_stop, reply, text_in
from oncue.hosts.installing import off_switches
from oncue.hosts.portable.arguments import renamed
from oncue.hosts.portable.caller import Caller
from oncue.hosts.portable.exchange import Exchange
from oncue.matching.paths import is_within, upwards
from oncue.problems import Refusal
from oncue.store.files import JsonObject, read_json
from oncue.store.places import Places, find_places
from oncue.store.repository import top_of
from oncue.workspace.workspace import Workspace

_TOOLS = {
    "Bash": "bash", "Monitor": "bash", "PowerShell": "powershell", "Read": "read", "Write": "write", "Edit": "edit",
    "NotebookEdit": "edit", "Grep": "grep", "Glob": "find",
}  # fmt: skip
_ARGUMENTS = {
    "file_path": "path", "notebook_path": "path", "old_string": "oldText", "new_string": "newText",
    "new_source": "newText",
}  # fmt: skip
_APPROVED = "hasClaudeMdExternalIncludesApproved"
_USUAL_WINDOW = 200_000
_COPY_SECONDS = 1


def caller(hook: Hook) -> Caller:
    fields = hook.fields
    # With nobody there, a question would come back as a refusal that offers no way out.
    is_attended = hook.environment.get("CLAUDE_CODE_SESSION_ATTENDED") != "0"
    folder = _folder(hook)
    return Caller(
        "claude",
        fields["session_id"],
        folder,
        lambda workspace: [] if hook.environment.get("CLAUDE_CODE_DISABLE_CLAUDE_MDS") else _loads(workspace),
        agent=fields.get("agent_id") or "",
        model=fields.get("model") or "",
        can_ask=is_attended and fields.get("permission_mode") != "dontAsk",
        usage=lambda: transcripts.usage(hook, b'"usage"', lambda entry: _fill(entry, fields)),
        also_nested=lambda workspace: () if _own_files(workspace) else (FALLBACK,),
        imports=lambda importer, path: _imports(importer, path, folder),
        leaks=lambda path: path not in mirrored(find_places()),
    )


def on_start(hook: Hook, exchange: Exchange) -> JsonObject:
    if hook.fields.get("source") == "compact":
        exchange.record.compacted()
    elif hook.fields.get("source") == "fork":
        exchange.record.facts["fork"] = True
        _inherit(hook, exchange)
    outcome = exchange.start()
    exchange.record.next_turn()
    return reply(hook, outcome)


def on_prompt(hook: Hook, exchange: Exchange) -> JsonObject:
    _catch_up(hook, exchange)
    outcome = exchange.prompt(hook.fields["prompt"])
    if not outcome.refusal:
        exchange.record.next_turn()
    return decided(hook, outcome, "block")


def on_call(hook: Hook, exchange: Exchange) -> JsonObject:
    """Never `allow`, which would skip Claude Code's own question."""
    _catch_up(hook, exchange)
    outcome = exchange.call(*_call(hook))
    if outcome.refusal:
        return reply(hook, outcome, permissionDecision="deny", permissionDecisionReason=outcome.refusal)
    specific: JsonObject = {}
    if outcome.question:
        specific |= {"permissionDecision": "ask", "permissionDecisionReason": outcome.question}
    if outcome.command is not None:
        specific["updatedInput"] = {**arguments_of(hook), "command": outcome.command}
    return reply(hook, outcome, **specific)


def on_result(hook: Hook, exchange: Exchange) -> JsonObject:
    tool, arguments, cwd = _call(hook)
    failed = hook.name == "PostToolUseFailure"
    response = hook.fields.get("error" if failed else "tool_response")
    # What comes back from a change repeats the whole file, which the model is not shown.
    text = "" if not failed and tool in ("write", "edit") else text_in(response)
    return reply(hook, exchange.result(tool, arguments, cwd, text, failed))


def on_batch(_: Hook, exchange: Exchange) -> JsonObject:
    exchange.record.next_turn()
    return {}


def on_settings(hook: Hook, exchange: Exchange) -> JsonObject:
    """Claude Code reads all its settings again when one file changes, so a checkout could turn every guard off."""
    places = find_places()
    switch = next(off_switches.in_claude(places, _folder(hook)), None)
    if not switch or switch.path == places.hook_files["claude"] or hook.fields.get("source") == "skills":
        return {}
    reason = (
        f"`disableAllHooks` in {switch.path} would turn your guards off, so changes to settings are held back."
        " Take it out, or the next session runs without your rules."
    )
    # Claude Code shows nothing of this event's reply.
    exchange.record.facts["held_back"] = reason
    return {"decision": "block", "reason": reason}


def _catch_up(hook: Hook, exchange: Exchange) -> None:
    _inherit(hook, exchange)
    if reason := exchange.record.facts.pop("held_back", None):
        exchange.warn_once(reason)


def _folder(hook: Hook) -> str:
    """Not `cwd`, which follows the agent's `cd`."""
    return os.path.realpath(hook.environment.get("CLAUDE_PROJECT_DIR") or hook.cwd)


def _call(hook: Hook) -> tuple[str, JsonObject, str]:
    return *in_pi_terms(hook.fields["tool_name"], arguments_of(hook)), hook.cwd


def in_pi_terms(tool: str, arguments: Mapping[str, object]) -> tuple[str, JsonObject]:
    return (_TOOLS[tool], renamed(arguments, _ARGUMENTS)) if tool in _TOOLS else (tool, dict(arguments))


def _inherit(hook: Hook, exchange: Exchange) -> None:
    """A fork does not name its parent, and `--fork-session` copies the transcript only after the first prompt."""
    if not exchange.record.facts.get("fork"):
        return
    path, is_call = transcripts.path_of(hook), hook.name == "PreToolUse"
    # The file is made a moment before it is filled, and a quick model's first call falls in between.
    end = time.monotonic() + (_COPY_SECONDS if is_call else 0)
    while not (is_copied := _has_a_reply(path)) and time.monotonic() < end:
        time.sleep(0.02)
    if is_copied or is_call:
        del exchange.record.facts["fork"]
        transcripts.inherit(transcripts.lines(path), exchange.record, b'"subtype":"compact_boundary"')


def _has_a_reply(transcript: str) -> bool:
    return any(b'"type":"assistant"' in line for line in transcripts.lines(transcript))


def _loads(workspace: Workspace) -> list[str]:
    fallbacks = [os.path.join(folder, FALLBACK) for folder in upwards(workspace.cwd)]
    paths = [_users_file(workspace.places), *reversed(_own_files(workspace) or fallbacks)]
    excluded = mirrored(workspace.places)
    return [path for path in paths if path not in excluded]


def _own_files(workspace: Workspace) -> list[str]:
    paths = (os.path.join(folder, name) for folder in upwards(workspace.cwd) for name in reversed(OWN_FILES))
    return [path for path in paths if os.path.isfile(path) and path != _users_file(workspace.places)]


def _users_file(places: Places) -> str:
    return os.path.join(places.claude_dir, "CLAUDE.md")


def _imports(importer: str, path: str, folder: str) -> bool:
    """A project's file may leave the starting folder only once the user has approved that."""
    places = find_places()
    if path in mirrored(places):
        return False
    if is_within(path, folder) or is_within(importer, places.claude_dir):
        return True
    with suppress(Refusal):
        state = read_json(os.path.join(os.environ.get("CLAUDE_CONFIG_DIR") or places.home, ".claude.json"))
        projects = state.get("projects", {})
        return bool(projects.get(top_of(folder), {}).get(_APPROVED))
    return False


def _fill(entry: JsonObject, fields: JsonObject) -> float:
    usage = entry["message"]["usage"]
    kinds = ("input_tokens", "cache_read_input_tokens", "cache_creation_input_tokens", "output_tokens")
    window = fields.get("context_window", {}).get("context_window_size", _USUAL_WINDOW)
    return float(100 * sum(usage.get(kind) or 0 for kind in kinds) / window)


HANDLERS: Mapping[str, Handler] = {
    "SessionStart": on_start,
    "SubagentStart": on_start,
    "UserPromptSubmit": on_prompt,
    "PreToolUse": on_call,
    "PostToolUse": on_result,
    "Stop": on_stop,
    "PostToolUseFailure": on_result,
    "PostToolBatch": on_batch,
    "ConfigChange": on_settings,
}
