"""Adding to and removing from a JSON text, with every other character, comments included, left as it is."""

import json
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

Path = Sequence[str | int]

_STRING_OR_COMMENT = re.compile(r'"(?:[^"\\]|\\.)*"|//[^\r\n]*|/\*.*?(?:\*/|(?P<unclosed>\Z))', re.DOTALL)
_SPACE = " \t\r\n"  # Any other kind can only be part of a comment.
_BETWEEN = re.compile(r"[\s,:]*")
_INDENT = re.compile(r"^[ \t]+(?=\")", re.MULTILINE)


class _Item(NamedTuple):
    """A member of an object, or an element of an array."""

    key: str | int
    start: int
    value: int
    end: int


def without_comments(text: str) -> str:
    """Of the same length, so that positions carry over."""

    def blank(found: re.Match[str]) -> str:
        return found[0] if found[0][0] == '"' or found["unclosed"] is not None else re.sub(r"[^\r\n]", " ", found[0])

    return _STRING_OR_COMMENT.sub(blank, text)


def append(text: str, path: Path, value: Any, key: str | None = None) -> str:
    """Adds the value at the end of the array at `path` or, under `key`, of the object there."""
    _, items, closing = _container(without_comments(text), path)
    newline = "\r\n" if "\r\n" in text else "\n"
    step = found[0] if (found := _INDENT.search(text)) else "  "
    entry = (f"{json.dumps(key)}: " if key else "") + json.dumps(value, indent=step, ensure_ascii=False)
    added = f"\n{entry}".replace("\n", newline + step * (len(path) + 1))
    # After any comment on the last item, which so stays beside it.
    at = len(text[:closing].rstrip(_SPACE))
    if items:
        return f"{text[: items[-1].end]},{text[items[-1].end : at]}{added}{text[at:]}"
    return text[:at] + added + (text[at:closing] or newline + step * len(path)) + text[closing:]


def remove(text: str, path: Path) -> str:
    plain = without_comments(text)
    opening, items, closing = _container(plain, path[:-1])
    item = _find(items, path[-1])
    start = len(text[: item.start].rstrip(_SPACE))
    if len(items) == 1 and not (text[opening + 1 : start] + text[item.end : closing]).strip():
        return text[: opening + 1] + text[closing:]
    cuts = [(start, item.end)]
    follows_line_comment = without_comments(text[:start] + "}").endswith(" ")
    if follows_line_comment and not re.match(r",?\r?\n", text[item.end :]):
        # What follows on this line must not slide into the comment before it.
        cuts = [(item.start, item.end)]
    if len(items) > 1:
        comma = plain.index(",", items[-2].end if item is items[-1] else item.end)
        cuts.append((comma, comma + 1))
    for begin, end in sorted(cuts, reverse=True):
        text = text[:begin] + text[end:]
    return text


def _container(plain: str, path: Path) -> tuple[int, list[_Item], int]:
    opening = plain.index("{")
    for key in path:
        opening = _find(_items(plain, opening), key).value
    items = _items(plain, opening)
    return opening, items, _skip(plain, items[-1].end if items else opening + 1)


def _items(plain: str, opening: int) -> list[_Item]:
    decode = json.JSONDecoder().raw_decode
    items: list[_Item] = []
    start = _skip(plain, opening + 1)
    while plain[start] not in "]}":
        key, after = decode(plain, start) if plain[opening] == "{" else (len(items), start)
        value = _skip(plain, after)
        items.append(_Item(key, start, value, decode(plain, value)[1]))
        start = _skip(plain, items[-1].end)
    return items


def _find(items: list[_Item], key: str | int) -> _Item:
    """Of two members with one name, a parser keeps the last."""
    return next(item for item in reversed(items) if item.key == key)


def _skip(plain: str, at: int) -> int:
    found = _BETWEEN.match(plain, at)
    return found.end() if found else at
