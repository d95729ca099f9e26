"""Codex's hook events into the engine's, and each outcome into the exact reply that Codex expects."""

import os
from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import islice

from oncue.engine.events import PATCH_TOOL
from oncue.hosts.codex.folder import session_folder
from oncue.hosts.hooks import transcripts
from oncue.hosts.hooks.protocol import Handler, Hook
from oncue.hosts.hooks.shapes import arguments_of, decided, on_stop, reply, text_in
from oncue.hosts.portable.arguments import renamed
from oncue.hosts.portable.caller import Caller
from oncue.hosts.portable.exchange import Exchange
from oncue.instructions.discovery import project_folders
from oncue.store.files import JsonObject
from oncue.wire import decode
from oncue.workspace.workspace import Workspace

_NAMES = ("AGENTS.override.md", "AGENTS.md")


def caller(hook: Hook) -> Caller:
    """It can never ask: Codex takes `ask` for a broken hook."""
    fields = hook.fields
    return Caller(
        "codex",
        fields["session_id"],
        session_folder(hook),
        _loads,
        agent=fields.get("agent_id") or "",
        model=fields.get("model") or "",
        usage=lambda: transcripts.usage(hook, b'"last_token_usage"', _fill),
    )


def on_start(hook: Hook, exchange: Exchange) -> JsonObject:
    if hook.fields.get("source") == "compact":
        exchange.record.compacted()
    elif hook.fields.get("source") == "fork":
        transcripts.inherit(_history(transcripts.path_of(hook)), exchange.record, b'"type":"compacted"')
    return reply(hook, exchange.start())


def on_prompt(hook: Hook, exchange: Exchange) -> JsonObject:
    return decided(hook, exchange.prompt(hook.fields["prompt"]), "block")


def on_call(hook: Hook, exchange: Exchange) -> JsonObject:
    outcome = exchange.call(*_call(hook))
    if outcome.refusal:
        return reply(hook, outcome, permissionDecision="deny", permissionDecisionReason=outcome.refusal)
    if outcome.command is not None:
        # Codex ignores a new input without `allow`, which lifts neither its sandbox nor its own question.
        changed = {**arguments_of(hook), "command": outcome.command}
        return reply(hook, outcome, permissionDecision="allow", updatedInput=changed)
    return reply(hook, outcome)


def on_result(hook: Hook, exchange: Exchange) -> JsonObject:
    return reply(hook, exchange.result(*_call(hook), text_in(hook.fields.get("tool_response")), failed=None))


def _call(hook: Hook) -> tuple[str, JsonObject, str]:
    return *in_pi_terms(hook.fields["tool_name"], arguments_of(hook)), hook.cwd


def in_pi_terms(tool: str, arguments: Mapping[str, object]) -> tuple[str, JsonObject]:
    if tool == PATCH_TOOL:
        return tool, renamed(arguments, {"command": "patch"})
    return "bash" if tool == "Bash" else tool, dict(arguments)


def _loads(workspace: Workspace) -> list[str]:
    """The first of the two names in each folder."""
    folders = [workspace.places.codex_dir, *reversed(project_folders(workspace.cwd, workspace.top))]
    found = ([path for name in _NAMES if os.path.isfile(path := os.path.join(folder, name))] for folder in folders)
    return [paths[0] for paths in found if paths]


def _history(path: str) -> Iterator[bytes]:
    """A fork's transcript holds only what is new. Its first line says how much of another thread's comes before."""
    with suppress(ValueError, LookupError, TypeError, StopIteration):
        base = decode(next(transcripts.lines(path)))["payload"]["history_base"]
        yield from islice(_history(_transcript_of(base["thread_id"], path)), base["end_ordinal_exclusive"])
    yield from transcripts.lines(path)


def _transcript_of(thread: str, beside: str) -> str:
    from glob import escape, glob

    # They are filed by year, month and day.
    sessions = os.path.normpath(os.path.join(beside, *[os.pardir] * 4))
    return glob(os.path.join(escape(sessions), "*", "*", "*", f"*{escape(thread)}.jsonl"))[0]


def _fill(entry: JsonObject) -> float:
    info = entry["payload"]["info"]
    return float(100 * info["last_token_usage"]["total_tokens"] / info["model_context_window"])


HANDLERS: Mapping[str, Handler] = {
    "SessionStart": on_start,
    "SubagentStart": on_start,
    "UserPromptSubmit": on_prompt,
    "PreToolUse": on_call,
    "PostToolUse": on_result,
    "Stop": on_stop,
}
