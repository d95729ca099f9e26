"""A tool's arguments under Pi's names, which are those that rules use."""

from collections.abc import Mapping

from oncue.store.files import JsonObject


def renamed(arguments: Mapping[str, object], names: Mapping[str, str]) -> JsonObject:
    return {names.get(name, name): value for name, value in arguments.items()}
