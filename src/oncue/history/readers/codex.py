"""Codex's session files: what the model saw and wrote (`response_item`), and what the user was shown (`event_msg`)."""

import os
import re
import shlex
from collections.abc import Iterator, Mapping

from oncue import wire
from oncue.engine.events import PATCH_TOOL
from oncue.history.readers.fields import result, text_of, time_of, total, typed
from oncue.history.steps import (
    Compaction,
    ModelChange,
    Place,
    Prompt,
    Recording,
    Reply,
    Said,
    Step,
    ToolCall,
    ToolResult,
    Usage,
)
from oncue.store.files import JsonObject
from oncue.store.places import Places

_SHELL_TOOLS = ("exec_command", "shell_command", "shell")
# No hook sees these. The calls that a script makes are recorded one by one.
_UNHOOKED_TOOLS = ("exec", "wait", "write_stdin")
_SCRIPTS_CALL = "exec-"
_OUTPUT_HEADER = re.compile(r"(?:Chunk ID|Wall time): .*\n(?:.+\n){0,4}?Output:\n")


def patterns(folders: list[str], places: Places) -> Iterator[tuple[str, str]]:
    for name in ("sessions", "archived_sessions"):
        yield os.path.join(places.codex_dir, name), "**/rollout-*.jsonl"


def recognise(path: str, first: JsonObject, rest: Iterator[JsonObject]) -> Recording | None:
    if first.get("type") != "session_meta":
        return None
    meta = first["payload"]
    thread = typed(meta["id"], str)
    session = typed(meta.get("session_id", thread), str)
    return Recording(path, "codex", session, typed(meta["cwd"], str), 0, "" if thread == session else thread)


class Reader:
    def __init__(self) -> None:
        self._model = self._branch = ""
        self._replying = False

    def steps(self, entry: JsonObject) -> Iterator[Step]:
        payload = entry.get("payload") or {}
        match entry["type"]:
            case "response_item" if not (entry.get("metadata") or {}).get("compaction_output"):
                yield from self._item(payload, time_of(entry))
            case "event_msg":
                yield from self._event(payload, time_of(entry))
            case "session_meta":
                self._branch = typed((payload.get("git") or {}).get("branch") or "", str)
            case "turn_context":
                self._model, self._replying = typed(payload["model"], str), False
                yield ModelChange(self._model)
                yield Place(typed(payload["cwd"], str), self._branch)
            case "compacted":
                self._replying = False
                yield Compaction(time_of(entry))

    def _item(self, item: JsonObject, time: float) -> Iterator[Step]:
        kind = item["type"]
        is_call = kind in ("function_call", "custom_tool_call")
        if kind in ("function_call_output", "custom_tool_call_output"):
            self._replying = False
            text = text_of(item["output"])
            header = _OUTPUT_HEADER.match(text)
            # Codex tells a hook nothing of failure, so a rule on `failed` would not have fired.
            yield result(time, item["call_id"], text[header.end() :] if header else text, None)
        elif not self._replying and (is_call or kind == "reasoning" or item.get("role") == "assistant"):
            self._replying = True
            yield Reply(time, self._model)
        if is_call and item["name"] not in _UNHOOKED_TOOLS:
            yield ToolCall(time, typed(item["call_id"], str), *_as_hooks_see(item))

    def _event(self, event: JsonObject, time: float) -> Iterator[Step]:
        """Prompts are taken from here, since Codex sends its own context to the model as user messages too."""
        item = event["item"] if event["type"] == "item_completed" else event
        if item["type"] in ("UserMessage", "user_message"):
            self._replying = False
            yield Prompt(time, text_of(item.get("content") or item.get("message")))
        elif item["type"] == "task_complete":
            yield Said(time, typed(item.get("last_agent_message") or "", str), is_last=True)
        elif item["type"] == "token_count" and (info := item.get("info")):
            usage = info["last_token_usage"]
            yield Usage(
                total(usage, "input_tokens"), total(usage, "output_tokens"), total(info, "model_context_window")
            )
        elif item is not event and item["id"].startswith(_SCRIPTS_CALL):
            yield from _scripts_call(item, time)


def _as_hooks_see(call: JsonObject) -> tuple[str, Mapping[str, object]]:
    name = typed(call["name"], str)
    if call["type"] == "custom_tool_call":
        return name, {"command" if name == PATCH_TOOL else "input": typed(call["input"], str)}
    arguments = typed(wire.decode(call["arguments"].encode() or b"{}"), dict)
    if name in _SHELL_TOOLS:
        return "Bash", {"command": _shell_text(arguments.get("cmd") or arguments["command"])}
    namespace = call.get("namespace") or ""
    return f"{namespace.removesuffix('__')}__{name}" if namespace.startswith("mcp__") else name, arguments


def _scripts_call(item: JsonObject, time: float) -> Iterator[Step]:
    arguments: Mapping[str, object]
    match item["type"]:
        case "CommandExecution":
            tool, arguments = "Bash", {"command": _shell_text(item["command"])}
        case "FileChange":
            tool, arguments = PATCH_TOOL, {"command": _patch(item["changes"])}
        case "McpToolCall":
            tool, arguments = f"mcp__{item['server']}__{item['tool']}", typed(item.get("arguments") or {}, dict)
        case _:
            return
    yield ToolCall(time, item["id"], tool, arguments)
    yield ToolResult(time, item["id"], typed(item.get("aggregated_output") or item.get("stdout") or "", str), None)


def _shell_text(command: str | list[str]) -> str:
    if isinstance(command, str):
        return command
    return typed(command[2], str) if len(command) == 3 and command[1] in ("-c", "-lc") else shlex.join(command)


def _patch(changes: Mapping[str, JsonObject]) -> str:
    lines = ["*** Begin Patch"]
    for path, change in changes.items():
        lines.append(f"*** {change['type'].title()} File: {path}")
        if change.get("move_path"):
            lines.append(f"*** Move to: {change['move_path']}")
        if change["type"] == "add":
            lines += ["+" + line for line in change["content"].removesuffix("\n").split("\n")]
        lines += change.get("unified_diff", "").split("\n")[:-1]
    return "\n".join([*lines, "*** End Patch"])
