"""Gemini CLI's hook events into the engine's, and each outcome into the exact reply that Gemini CLI expects."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from itertools import pairwise

from oncue.hosts.gemini import paths
from oncue.hosts.gemini.extension import UNTRUSTED
from oncue.hosts.hooks import transcripts
from oncue.hosts.hooks.protocol import Handler, Hook
from oncue.hosts.hooks.shapes import arguments_of, decided, reply, text_in
from oncue.hosts.installing import hook_file
from oncue.hosts.portable.arguments import renamed
from oncue.hosts.portable.caller import Caller
from oncue.hosts.portable.exchange import Exchange
from oncue.hosts.portable.record import Record, digest
from oncue.instructions.discovery import project_folders
from oncue.store.files import JsonObject
from oncue.wire import decode
from oncue.workspace.workspace import Workspace

_TOOLS = {
    "run_shell_command": "bash", "read_file": "read", "write_file": "write", "replace": "edit", "grep_search": "grep",
    "glob": "find", "list_directory": "ls",
}  # fmt: skip
_ARGUMENTS = {"file_path": "path", "dir_path": "path", "old_string": "oldText", "new_string": "newText"}
_SUBAGENT_TOOL = "invoke_agent"
_WINDOW = 1_048_576
_AFTER_SUMMARY = "Got it. Thanks for the additional context!"  # what Gemini CLI has the model answer to one
_OTHER_HOOKS_TEXT = re.compile(r"\A<hook_context>.*?</hook_context>\s*", re.DOTALL)
_EXIT_CODE = re.compile(r"^Exit Code: -?[1-9]", re.MULTILINE)


def caller(hook: Hook) -> Caller:
    return Caller(
        "gemini",
        hook.fields["session_id"],
        hook.cwd,
        _loads,
        model=hook.fields.get("llm_request", {}).get("model", ""),
        can_ask=hook.name == "BeforeTool" and _is_attended(hook),
        trusts_project=UNTRUSTED not in hook.environment,
        usage=lambda: transcripts.usage(hook, b'"tokens":{', lambda entry: 100 * entry["tokens"]["total"] / _WINDOW),
        also_nested=_added_names,
    )


def on_start(_: Hook, __: Exchange) -> JsonObject:
    """This only warms the server. Without a terminal, text sent now would break a prompt that is a /command."""
    return {}


def on_prompt(hook: Hook, exchange: Exchange) -> JsonObject:
    # A subagent that was cancelled has given no result.
    while exchange.record.outer:
        exchange.record.leave_subagent()
    _notice_compaction(exchange.record, _logged_summaries(hook))
    prompt = _OTHER_HOOKS_TEXT.sub("", hook.fields["prompt"])
    # A stop gate's reason comes back as a prompt, with any other hook's beside it.
    if (reason := exchange.record.facts.pop("sent_back", None)) and reason in prompt:
        return {}
    return decided(hook, exchange.prompt(prompt), "deny")


def on_model(hook: Hook, exchange: Exchange) -> JsonObject:
    record = exchange.record
    texts = [message["content"] for message in hook.fields["llm_request"]["messages"][:3]]
    # What came with the latest prompt or result is in this request, whatever went before it.
    latest = {text: turn for text, turn in record.sent.items() if turn == record.turn}
    _notice_compaction(record, [summary for summary, after in pairwise(texts) if after == _AFTER_SUMMARY])
    record.sent |= latest
    record.next_turn()
    return {}


def on_call(hook: Hook, exchange: Exchange) -> JsonObject:
    pinned = _pinned(hook)
    outcome = exchange.call(*_call(hook, pinned))
    if outcome.refusal:
        return decided(hook, outcome, "deny")
    if hook.fields["tool_name"] == _SUBAGENT_TOOL:
        exchange.record.enter_subagent()
    changes = pinned if outcome.command is None else {"command": outcome.command}
    changed = {"tool_input": arguments_of(hook) | changes} if changes else {}
    if outcome.question:
        message = "\n".join(filter(None, [outcome.message, outcome.question]))
        return {**reply(hook, outcome, **changed), "decision": "ask", "systemMessage": message}
    return reply(hook, outcome, **changed)


def on_result(hook: Hook, exchange: Exchange) -> JsonObject:
    if hook.fields["tool_name"] == _SUBAGENT_TOOL:
        exchange.record.leave_subagent()
    tool, arguments, cwd = _call(hook, _pinned(hook))
    response = hook.fields.get("tool_response") or {}
    text, erred = text_in(response.get("llmContent")), bool(response.get("error"))
    failed = erred or (tool == "bash" and bool(_EXIT_CODE.search(text)))
    return reply(hook, exchange.result(tool, arguments, cwd, text, failed, carries=not erred))


def on_stop(hook: Hook, exchange: Exchange) -> JsonObject:
    outcome = exchange.stop(hook.fields.get("prompt_response") or "")
    if outcome.refusal:
        exchange.record.facts["sent_back"] = outcome.refusal.partition("\n")[0]
    return decided(hook, outcome, "deny")


def _pinned(hook: Hook) -> JsonObject:
    return paths.pinned(hook.fields["tool_name"], arguments_of(hook), hook.cwd)


def _call(hook: Hook, pinned: JsonObject) -> tuple[str, JsonObject, str]:
    name, arguments = hook.fields["tool_name"], arguments_of(hook) | pinned
    if name not in _TOOLS:
        return name, arguments, hook.cwd
    if _TOOLS[name] == "bash":
        return "bash", arguments, os.path.normpath(os.path.join(hook.cwd, arguments.get("dir_path") or ""))
    return _TOOLS[name], renamed(paths.as_used(arguments, hook.cwd), _ARGUMENTS), hook.cwd


def _notice_compaction(record: Record, summaries: Iterable[str]) -> None:
    """No event follows compaction. The sign of it is a summary that was not there before."""
    if new := {digest(summary) for summary in summaries}.difference(seen := record.facts.get("summaries", [])):
        record.facts["summaries"] = [*seen, *sorted(new)]
        record.compacted()


def _logged_summaries(hook: Hook) -> Iterator[str]:
    """After `/compress`, the prompt is judged before any request shows the summary."""
    for line, after in pairwise(transcripts.lines(transcripts.path_of(hook))):
        if _AFTER_SUMMARY.encode() in after:
            with suppress(ValueError, KeyError):
                if text_in(decode(after)["content"]) == _AFTER_SUMMARY:
                    yield text_in(decode(line)["content"])


def _is_attended(hook: Hook) -> bool:
    """As Gemini CLI's own `isHeadlessMode`. No event says it, and a question without a terminal ends the run."""
    if "true" in (hook.environment.get("CI"), hook.environment.get("GITHUB_ACTIONS")):
        return False
    with suppress(OSError), open(f"/proc/{hook.process}/cmdline", "rb") as file:
        if any(re.match(rb"-[a-z]*p\Z|-p|--prompt(=|\Z)", word) for word in file.read().split(b"\0")):
            return False
        streams = (os.readlink(f"/proc/{hook.process}/fd/{number}") for number in (0, 1))
        return all(stream.startswith(("/dev/pts/", "/dev/tty")) for stream in streams)
    return False


def _loads(workspace: Workspace) -> list[str]:
    in_project = project_folders(workspace.cwd, workspace.top) if workspace.project_trusted else []
    folders = [workspace.places.gemini_dir, *reversed(in_project)]
    names = ["GEMINI.md", *_added_names(workspace)]
    return [os.path.join(folder, name) for folder in folders for name in names]


def _added_names(workspace: Workspace) -> list[str]:
    in_project = [os.path.join(workspace.cwd, ".gemini")] if workspace.project_trusted else []
    for folder in (*in_project, workspace.places.gemini_dir):
        if names := hook_file.setting(os.path.join(folder, "settings.json"), "context", "fileName"):
            return list(map(str, names if isinstance(names, list) else [names]))
    return []


HANDLERS: Mapping[str, Handler] = {
    "SessionStart": on_start,
    "BeforeAgent": on_prompt,
    "BeforeModel": on_model,
    "BeforeTool": on_call,
    "AfterTool": on_result,
    "AfterAgent": on_stop,
}
