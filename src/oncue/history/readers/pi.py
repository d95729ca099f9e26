"""Pi's session files: a tree of entries, in the order of their writing. Those of version 1 have no ids."""

import os
import re
from collections.abc import Iterator

from oncue.history.readers.fields import result, text_of, time_of, total, typed
from oncue.history.steps import (
    Compaction,
    Mark,
    ModelChange,
    Prompt,
    Recording,
    Reply,
    Rewind,
    Said,
    Step,
    ToolCall,
    ToolResult,
    Usage,
    UserCommand,
)
from oncue.store.files import JsonObject
from oncue.store.pi_choices import session_folders
from oncue.store.places import Places


def patterns(folders: list[str], places: Places) -> Iterator[tuple[str, str]]:
    for folder in folders:
        yield os.path.join(places.agent_dir, "sessions"), f"--{_flat(folder)}-*/*.jsonl"
        yield from ((chosen, "*.jsonl") for chosen in session_folders(folder, places))


def _flat(folder: str) -> str:
    return re.sub(r"[*?[]", "?", re.sub(r"[/\\:]", "-", folder.removeprefix("/")))


def recognise(path: str, first: JsonObject, rest: Iterator[JsonObject]) -> Recording | None:
    if first.get("type") != "session":
        return None
    started = time_of(first) if first.get("parentSession") or first.get("branchedFrom") else 0
    return Recording(path, "pi", typed(first["id"], str), typed(first["cwd"], str), started)


class Reader:
    def __init__(self) -> None:
        self._number = 0
        self._leaf: str | None = None
        self._running = False

    def steps(self, entry: JsonObject) -> Iterator[Step]:
        kind = entry["type"]
        if kind == "session":
            if "modelId" in entry:
                yield ModelChange(f"{entry['provider']}/{entry['modelId']}")
            return
        self._number += 1
        parent, leaf = entry.get("parentId", self._leaf), typed(entry.get("id") or str(self._number), str)
        if parent != self._leaf:
            self._running = False
            yield Rewind(None if parent is None else typed(parent, str))
        if kind == "message":
            yield from self._message(entry["message"], time_of(entry))
        elif kind == "model_change":
            yield ModelChange(f"{entry['provider']}/{entry['modelId']}")
        elif kind == "compaction":
            yield Compaction(time_of(entry), str(entry.get("firstKeptEntryId") or entry.get("firstKeptEntryIndex")))
        self._leaf = leaf
        yield Mark(leaf)

    def _message(self, message: JsonObject, time: float) -> Iterator[Step]:
        match message["role"]:
            case "assistant":
                self._running = message.get("stopReason") == "toolUse"
                yield from _reply(message, time)
            case "toolResult":
                yield from _nested(message.get("nestedCalls") or {}, time)
                yield result(time, message["toolCallId"], text_of(message["content"]), bool(message.get("isError")))
            case "user":
                yield Prompt(time, text_of(message["content"]), opens_run=not self._running)
            case "bashExecution":
                yield UserCommand(time, typed(message["command"], str))


def _reply(message: JsonObject, time: float) -> Iterator[Step]:
    usage = message.get("usage") or {}
    sent = total(usage, "input", "cacheRead", "cacheWrite")
    is_cut_off = message.get("stopReason") in ("aborted", "error")
    if is_cut_off and not sent and not message["content"]:
        return
    yield Reply(time, f"{message.get('provider')}/{message.get('model')}")
    yield Usage(sent, total(usage, "output"))
    if not is_cut_off:
        yield Said(time, text_of(message["content"]), is_last=message.get("stopReason") == "stop")
    for part in () if is_cut_off else message["content"]:
        if part["type"] == "toolCall":
            yield ToolCall(time, typed(part["id"], str), typed(part["name"], str), typed(part["arguments"], dict))


def _nested(nested: JsonObject, time: float) -> Iterator[Step]:
    """The calls of a script. Pi keeps no output of theirs, and no arguments of a very large one."""
    for call in nested.get("calls", ()):
        name = typed(call["id"], str)
        yield ToolCall(time, name, typed(call["name"], str), typed(call.get("arguments", {}), dict))
        if call["status"] == "error":
            yield result(time, name, typed(call.get("error", ""), str), True)
        elif call["status"] == "ok":
            yield ToolResult(time, name, "", False)
