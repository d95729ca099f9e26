"""A JSON Schema of a rule's frontmatter, for editors, from the table of keys.

It describes the usual spelling. The reader takes more (any letter case, choices separated by commas) and checks more.
"""

from collections.abc import Iterable

from oncue.rules.keys import ACTION_KEYS, CONDITION_KEYS, EXAMPLE_KEYS, METADATA, TOP_KEYS, Key
from oncue.rules.values import FLAGS
from oncue.store.files import JsonObject

_TEXT = {"type": ["string", "number", "boolean"]}  # YAML makes `3.10` a number, and the reader keeps its text


def rule_schema() -> JsonObject:
    rule = _map(_properties(TOP_KEYS.values()) | {name: {} for name in sorted(METADATA)})
    patterns = {"anyOf": [_TEXT, _map({"contains": _several(_TEXT), "regex": _several(_TEXT)})]}
    return {
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "The frontmatter of an oncue rule",
        **rule,
        "definitions": {
            "conditions": _map(_properties(CONDITION_KEYS.values())),
            "action": _map(_properties(ACTION_KEYS.values())) | {"required": ["type"]},
            "examples": _several({"anyOf": [_TEXT, _map(_properties(EXAMPLE_KEYS.values()))]}),
            "texts": _several(_TEXT),
            "patterns": _several(patterns),
        },
    }


def _properties(keys: Iterable[Key]) -> JsonObject:
    return {key.name: {"description": key.meaning, **_value(key)} for key in keys}


def _value(key: Key) -> JsonObject:
    if key.name == "match":
        return {"anyOf": [_defined("conditions"), {"type": "null"}]}
    choice = {"enum": list(key.choices)}
    # Draft 7 ignores whatever stands beside `$ref`, such as the description.
    texts, patterns = {"allOf": [_defined("texts")]}, {"allOf": [_defined("patterns")]}
    shapes: dict[str, JsonObject] = {
        "text": _TEXT,
        "flag": {"enum": [True, False, *FLAGS]},
        "count": {"type": "integer", "minimum": 0},
        "choice": choice,
        "choices": _several(choice),
        "data": {"type": "object"},
        "actions": _several({"anyOf": [choice, _defined("action")]}),
        "affixes": {"anyOf": [_TEXT, _map({"prepend": _TEXT, "append": _TEXT})]},
        "examples": _map(dict.fromkeys(("fires", "skips"), _defined("examples"))),
        "substrings": patterns,
        "name patterns": patterns | ({"examples": list(key.choices)} if key.choices else {}),
        "range": _range({"type": "number", "minimum": 0}),
        "percent range": _range({"type": ["number", "string"], "minimum": 0, "pattern": r"^[0-9.]+ ?%?$"}),
        "conditions": _several(_defined("conditions")),
        **dict.fromkeys(("names", "words", "commands", "globs"), texts),
    }
    return shapes[key.shape]


def _map(properties: JsonObject) -> JsonObject:
    return {"type": "object", "properties": properties, "additionalProperties": False}


def _several(one: JsonObject) -> JsonObject:
    return {"anyOf": [one, {"type": "array", "items": one, "minItems": 1}]}


def _range(bound: JsonObject) -> JsonObject:
    return {"anyOf": [bound, _map({"min": bound, "max": bound})]}


def _defined(name: str) -> JsonObject:
    return {"$ref": f"#/definitions/{name}"}
