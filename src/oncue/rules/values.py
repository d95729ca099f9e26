"""Reads a node as the shape that its key asks for, or raises `Mistake`."""

import math
import re
from collections.abc import Callable, Mapping

from oncue.problems import shown
from oncue.rules.escapes import prose
from oncue.rules.frontmatter import parse_fields
from oncue.rules.keys import Key, Shape, folded
from oncue.rules.nodes import Items, Map, Mistake, Node, Scalar
from oncue.rules.spelling import listed, nearest

FLAGS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


def read_value(key: Key, node: Node) -> object:
    return _READERS[key.shape](key, node)


def scalar(key: Key, node: Node, wanted: str) -> Scalar:
    if isinstance(node, Scalar):
        if node.is_null:
            raise Mistake(node.line, f"`{key.name}` has no value. Give it {wanted}, in quotes if it starts with `#`.")
        return node
    found = "a list" if isinstance(node, Items) else "a map"
    raise Mistake(node.line, f"`{key.name}` takes {wanted}, not {found}. If this is meant as text, put it in quotes.")


def items(key: Key, node: Node) -> tuple[Node, ...]:
    """A list's items, or a lone value as the only item."""
    if not isinstance(node, Items):
        return (node,)
    if not node.items:
        raise Mistake(node.line, f"`{key.name}` is an empty list. Add an item, or remove the key.")
    return node.items


def as_map(node: Node, keys: str = r"\w+") -> Node:
    """Where a map may stand, `- tool:bash` and `[tool: bash]` are maps. Elsewhere they are text."""
    if isinstance(node, Scalar) and not node.quoted and ":" in node.text and re.match(rf"(?i)({keys}) *:", node.text):
        return parse_fields(node.text, node.line)
    return node


def text(key: Key, node: Node) -> str:
    return prose(scalar(key, node, "text"))


def flag(key: Key, node: Node) -> bool:
    word = scalar(key, node, "`true` or `false`").text
    if word.lower() not in FLAGS:
        raise Mistake(node.line, f"`{key.name}` cannot be {shown(word)}. Write `true` or `false`.")
    return FLAGS[word.lower()]


def count(key: Key, node: Node) -> int:
    word = scalar(key, node, "a whole number").text
    if not re.fullmatch(r"[0-9]{1,9}", word):
        raise Mistake(node.line, f"`{key.name}` cannot be {shown(word)}. Write a whole number, such as 10.")
    return int(word)


def choose(key: Key, word: str, line: int) -> str:
    if word in key.choices:
        return word
    for option in key.choices:
        if folded(option) == folded(word.strip()):
            return option
    meant = nearest(word, key.choices)
    fix = f"Did you mean `{meant}`?" if meant else f"Write {listed(key.choices)}."
    raise Mistake(line, f"`{key.name}` cannot be {shown(word)}. {fix}")


def choice(key: Key, node: Node) -> str:
    return choose(key, scalar(key, node, "one word").text, node.line)


def choices(key: Key, node: Node) -> tuple[str, ...]:
    return tuple(dict.fromkeys(choose(key, name, item.line) for item in items(key, node) for name in _names(key, item)))


def names(key: Key, node: Node) -> tuple[str, ...]:
    found = [name for item in (node.items if isinstance(node, Items) else (node,)) for name in _names(key, item)]
    if any(name.lower() in FLAGS for name in found):
        raise Mistake(node.line, f"`{key.name}` takes names of tools. To turn the rule on or off, write `enabled`.")
    return tuple(found)


def _names(key: Key, node: Node) -> list[str]:
    found = scalar(key, node, "a name or a list of names").text.replace(",", " ").split()
    if not found:
        raise Mistake(node.line, f"`{key.name}` has an empty name. Fill it in, or remove it.")
    return found


def data(key: Key, node: Node) -> object:
    if not isinstance(node, Map):
        raise Mistake(node.line, f"`{key.name}` takes a map. Write it as `{{key: value}}`.")
    return _json(node)


def _json(node: Node) -> object:
    if isinstance(node, Map):
        return {entry.key: _json(entry.value) for entry in node.entries}
    if isinstance(node, Items):
        return [_json(item) for item in node.items]
    if node.quoted:
        return prose(node)
    if number := re.fullmatch(r"-?(?:0|[1-9][0-9]{0,14})(\.[0-9]+)?", node.text):
        return float(node.text) if number[1] else int(node.text)
    return None if node.is_null else {"true": True, "false": False}.get(node.text.lower(), node.text)


def bounds(key: Key, node: Node) -> tuple[float, float]:
    if not isinstance(node, Map):
        return _measure(key, node), math.inf
    given = {entry.key.lower(): entry.value for entry in node.entries}
    if not given or len(given) < len(node.entries) or given.keys() - {"min", "max"}:
        raise Mistake(node.line, f"`{key.name}` takes only `min` and `max`. Write it as `{{min: 50, max: 80}}`.")
    low = _measure(key, given["min"]) if "min" in given else 0.0
    high = _measure(key, given["max"], upper=True) if "max" in given else math.inf
    if low > high:
        raise Mistake(node.line, f"`{key.name}` can never hold, as `min` is above `max`. Swap them.")
    return low, high


def _measure(key: Key, node: Node, upper: bool = False) -> float:
    word, is_percent = scalar(key, node, "a number or `{min, max}`").text, key.shape == "percent range"
    digits = word.removesuffix("%").strip() if is_percent else word
    if not re.fullmatch(r"[0-9]*\.?[0-9]{1,15}([eE][0-9])?", digits[:40]) or len(digits) > 40:
        fix = "Write a number, which means at least that, or `{min: 50, max: 80}`."
        raise Mistake(node.line, f"`{key.name}` cannot be {shown(word)}. {fix}")
    if is_percent and not upper and float(digits) > 100:
        raise Mistake(node.line, f"`{key.name}` never reaches {shown(word)}. Write a percentage from 0 to 100.")
    return float(digits)


_READERS: Mapping[Shape, Callable[[Key, Node], object]] = {
    "text": text, "flag": flag, "count": count, "choice": choice, "choices": choices, "names": names, "data": data,
}  # fmt: skip
