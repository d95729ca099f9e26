"""The table of how programs read their arguments: `programs.toml`, with the user's settings over it."""

import os
import re
from collections.abc import Mapping
from types import MappingProxyType
from typing import Any, NamedTuple

from oncue.problems import Refusal

_RUNNING_ROLES = ("command", "script", "line")
_FILE_ROLES = ("read", "write", "tree", "maybe-read", "maybe-write", "maybe-tree", "into")
_OPERAND_ROLES = ("text", *_FILE_ROLES, "entry", "source", "program", *_RUNNING_ROLES)
_VALUE_ROLES = ("text", *_FILE_ROLES, "upload", "cwd", "first", "first-read", "attached", "pair", *_RUNNING_ROLES)

_WORD_KEYS = ("options", "leading", "operands", "default", "aliases", "also", "subcommands", "standalone")
_SWITCHES = ("abbreviations", "single_dash", "dashless", "remote", "unordered")
_TABLE_KEYS = ("when", "implies")
_VERSION = re.compile(r"(?<=[a-z])\d[\d.]*$")


class Option(NamedTuple):
    name: str  # The spelling that its synonyms fold to.
    role: str  # What its value is; "" if it takes none.


class Shape(NamedTuple):
    """How one program or subcommand reads its arguments. docs/shell.md explains the fields."""

    name: str
    options: Mapping[str, Option]
    leading: Mapping[str, Option]  # `options`, and those that are valid only before a subcommand.
    operands: tuple[str, ...]
    default: tuple[str, ...]
    when: Mapping[str, tuple[str, ...]]
    implies: Mapping[str, tuple[str, ...]]
    subcommands: Mapping[str, str]  # From each spelling to the subcommand's own name.
    abbreviations: bool
    single_dash: bool
    dashless: bool
    remote: bool
    unordered: bool


UNLISTED = Shape("", {}, {}, ("maybe-read*",), (), {}, {}, {}, False, False, False, False, False)


class Programs:
    """Shapes by name (`git`, `git push`), each built when it is first needed."""

    def __init__(self, tables: Mapping[str, Mapping[str, Any]]) -> None:
        self._tables = dict(tables)
        self._shapes: dict[str, Shape] = {}
        self._spellings: dict[str, dict[str, str]] = {"": {}}
        for name, table in tables.items():
            self._register(name, _words(table.get("aliases")))
            self._spellings[""].update(dict.fromkeys(_words(table.get("standalone")), name))
            for subcommand in _words(table.get("subcommands")):
                self._register(f"{name} {subcommand}", ())

    def _register(self, name: str, aliases: tuple[str, ...]) -> None:
        parent, _, own = name.rpartition(" ")
        self._spellings.setdefault(parent, {}).update(dict.fromkeys((own, *aliases), own))
        self._tables.setdefault(name, {})
        if parent and parent not in self._tables:
            self._register(parent, ())

    def canonical(self, program: str) -> str:
        """The table's name for a program: `pip` for `pip3`, `docker` for `docker-compose`."""
        name = self.full_name(program)
        return name if name == program else name.partition(" ")[0]

    def full_name(self, program: str) -> str:
        """The name of its shape, which for a standalone spelling is a subcommand's: `docker compose`."""
        names = self._spellings[""]
        return names.get(program) or names.get(_VERSION.sub("", program), program)

    def shape(self, name: str) -> Shape:
        if name not in self._shapes:
            if name not in self._tables:
                return UNLISTED
            self._shapes[name] = self._build(name, self._tables[name])
        return self._shapes[name]

    def _build(self, name: str, table: Mapping[str, Any]) -> Shape:
        parent = self.shape(name.rpartition(" ")[0])
        options = {**parent.options, **_options(table.get("options"))}
        inherited = tuple(role for role in parent.operands if role != "program")
        return Shape(
            name,
            options,
            {**options, **_options(table.get("leading"))},
            _words(table["operands"]) if "operands" in table else inherited,
            _words(table.get("default")),
            {options.get(flag, Option(flag, "")).name: _words(roles) for flag, roles in table.get("when", {}).items()},
            {flag: _words(flags) for flag, flags in table.get("implies", {}).items()},
            self._spellings.get(name, {}),
            *(table.get(switch, getattr(parent, switch)) for switch in _SWITCHES),
        )


def load_programs(extra: Mapping[str, object] = MappingProxyType({})) -> Programs:
    """The bundled table, with the `[programs.NAME]` tables of a user's settings merged over it."""
    import tomllib

    with open(os.path.join(os.path.dirname(__file__), "programs.toml"), "rb") as file:
        bundled = tomllib.load(file)
    tables: dict[str, dict[str, Any]] = {}
    for name, table in [*bundled.items(), *((name, _checked(name, table)) for name, table in extra.items())]:
        parent = name.split()[:-1]
        for own in (name.split()[-1], *_words(table.get("also"))):
            key = " ".join([*parent, own])
            tables[key] = _merged(tables.get(key, {}), table)
    return Programs(tables)


def _merged(old: Mapping[str, Any], new: Mapping[str, Any]) -> dict[str, Any]:
    merged = {**old, **new}
    for key in old.keys() & new.keys():
        if key in _TABLE_KEYS:
            merged[key] = {**old[key], **new[key]}
        elif key in ("options", "leading", "aliases", "subcommands"):
            merged[key] = [*_words(old[key]), *_words(new[key])]
    return merged


def _words(value: str | list[str] | None) -> tuple[str, ...]:
    return tuple((value if isinstance(value, str) else " ".join(value or ())).split())


def _options(value: str | list[str] | None) -> dict[str, Option]:
    options = {}
    for entry in _words(value):
        names, takes_value, role = entry.partition("=")
        spellings = names.split("|")
        options.update(dict.fromkeys(spellings, Option(spellings[0], role or ("text" if takes_value else ""))))
    return options


def _checked(name: str, table: object) -> Mapping[str, Any]:
    """The table, if it is a well-formed shape."""
    if not name.strip() or not isinstance(table, Mapping):
        raise Refusal(f'programs.{name} is not a named table. Write [programs.NAME], then e.g. operands = "command".')
    for key, value in table.items():
        if fault := _fault(key, value):
            raise Refusal(f"In [programs.{name}], {fault}")
    return table


def _fault(key: str, value: object) -> str | None:
    if key in _SWITCHES:
        return None if isinstance(value, bool) else f"`{key}` is not a switch. Write {key} = true or false."
    if key in _TABLE_KEYS:
        if not isinstance(value, Mapping):
            return f'`{key}` is not a table. Write {key} = {{ "--flag" = "..." }}.'
        return next(filter(None, (_words_fault(key, entry) for entry in value.values())), None)
    if key in _WORD_KEYS:
        return _words_fault(key, value)
    return f"`{key}` is not a known key. Use one of: {', '.join(_WORD_KEYS + _TABLE_KEYS + _SWITCHES)}."


def _words_fault(key: str, value: object) -> str | None:
    if not (isinstance(value, str) or (isinstance(value, list) and all(isinstance(item, str) for item in value))):
        return f"`{key}` is not text. Write its words in quotes, separated by spaces."
    for word in _words(value):
        if key in ("options", "leading") or (key == "when" and "=" in word):
            if not word.startswith(("-", "+")) and "=" not in word:
                return f"`{word}` is not an option. Write it as --{word}, or as --{word}= if it takes a value."
            if (role := word.partition("=")[2]) and role not in _VALUE_ROLES:
                return f"`{role}` is not a role of an option's value. Use one of: {', '.join(_VALUE_ROLES)}."
        elif key in ("operands", "when") and word.removesuffix("*") not in _OPERAND_ROLES:
            return f"`{word}` is not a role of an operand. Use one of: {', '.join(_OPERAND_ROLES)}."
    return None
