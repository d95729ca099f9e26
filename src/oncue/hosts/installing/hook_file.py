"""oncue's entries in the JSON file where Claude Code, Codex or Gemini CLI keeps its user's hooks."""

import json
import os
from collections.abc import Iterator
from contextlib import suppress
from functools import reduce
from operator import getitem
from typing import Any

from oncue.hosts.installing import json_edits
from oncue.hosts.installing.registration import is_ours
from oncue.problems import Refusal
from oncue.store.files import JsonObject, read_bytes, write_atomically

_BOM = "\ufeff"
_EMPTY = "{}\n"
# A host skips a file that it cannot parse, and with it every guard.
_TAKES_COMMENTS = ("gemini",)
_TAKES_BOM = ("claude",)


def read(path: str) -> str:
    try:
        text = read_bytes(path).decode()
    except FileNotFoundError:
        return _EMPTY
    except OSError as error:
        raise Refusal(f"{path} cannot be read: {error.strerror}.") from error
    except ValueError as error:
        raise Refusal(f"{path} is not UTF-8, so it was left alone. Save it as UTF-8.") from error
    return text if text.strip() else _EMPTY


def write(path: str, text: str) -> None:
    if text == read(path):
        return
    if text == _EMPTY and not os.path.islink(path):
        os.remove(path)
    else:
        write_atomically(path, text.encode())


def parse(text: str, path: str) -> JsonObject:
    try:
        settings = _value(text)
    except (ValueError, RecursionError) as error:
        raise Refusal(f"{path} is not valid JSON ({error}), so it was left alone. Mend it first.") from error
    if not isinstance(settings, dict) or not isinstance(settings.get("hooks", {}), dict):
        raise Refusal(f"{path} and its `hooks` must be JSON objects, so it was left alone. Mend it first.")
    return settings


def parse_as(host: str, text: str, path: str) -> JsonObject:
    """Also refuses what the host itself would."""
    settings = parse(text, path)
    if host not in _TAKES_COMMENTS and json_edits.without_comments(text) != text:
        raise Refusal(f"{path} has comments, so `{host}` ignores it and would run no hook. Take them out.")
    if host not in _TAKES_BOM and text.startswith(_BOM):
        raise Refusal(f"{path} starts with a byte-order mark, so `{host}` cannot read it. Save it without one.")
    return settings


def setting(path: str, *keys: str) -> object:
    """None where the file lacks it or cannot be read."""
    with suppress(Refusal, LookupError, TypeError):
        return reduce(getitem, keys, parse(read(path), path))
    return None


def is_registered(path: str) -> bool:
    text = ""
    try:
        text = read(path)
        return bool(our_entries(parse(text, path)))
    except Refusal:
        # So that `doctor` and `uninstall` name the broken file, and do not pass over it.
        return "oncue" in text


def our_entries(settings: JsonObject) -> JsonObject:
    """In the form of `registration.hook_entries`."""
    hooks = settings.get("hooks", {})
    entries: JsonObject = {}
    for event, group, handler in _our_handlers(settings):
        entries.setdefault(event, []).append({**hooks[event][group], "hooks": [hooks[event][group]["hooks"][handler]]})
    return entries


def with_entries(text: str, entries: JsonObject, path: str) -> str:
    """Ours go last, and stay put if they are right: Codex ties each approval to a hook's position."""
    present = our_entries(_value(text))
    text = without_entries(text, keep=[event for event in present if present[event] == entries.get(event)])
    if "hooks" not in _value(text):
        return json_edits.append(text, [], entries, "hooks")
    for event, groups in entries.items():
        hooks = _value(text)["hooks"]
        if event not in hooks:
            text = json_edits.append(text, ["hooks"], groups, event)
        elif not isinstance(hooks[event], list):
            raise Refusal(f"`hooks.{event}` in {path} must be a list, so the file was left alone. Mend it first.")
        elif present.get(event) != groups:
            for group in groups:
                text = json_edits.append(text, ["hooks", event], group)
    return text


def without_entries(text: str, keep: list[str]) -> str:
    """Whatever held nothing but an entry of ours goes with it."""
    for event, group, handler in reversed(list(_our_handlers(_value(text)))):
        if event not in keep:
            hooks = _value(text)["hooks"]
            path: list[str | int] = ["hooks", event, group, "hooks", handler]
            holders = [(hooks[event][group]["hooks"], 5), (hooks[event], 3), (hooks, 2)]
            text = json_edits.remove(text, path[: next((depth for held, depth in holders if len(held) > 1), 1)])
    return text


def _our_handlers(settings: JsonObject) -> Iterator[tuple[str, int, int]]:
    for event, groups in settings.get("hooks", {}).items():
        for group_number, group in _objects(groups):
            for number, handler in _objects(group.get("hooks")):
                if is_ours(handler):
                    yield event, group_number, number


def _objects(items: object) -> list[tuple[int, JsonObject]]:
    return [pair for pair in enumerate(items) if isinstance(pair[1], dict)] if isinstance(items, list) else []


def _value(text: str) -> Any:
    return json.loads(json_edits.without_comments(text).removeprefix(_BOM))
