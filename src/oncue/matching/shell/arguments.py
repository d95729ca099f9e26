"""Sorts a program's arguments into subcommands, options and operands, by its shape."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from oncue.matching.shell import marks
from oncue.matching.shell.programs import Option, Programs, Shape

# From an operand with one of these roles onwards, options belong to what is being run.
_HANDS_OVER = frozenset(["entry", "command", "script", "line", "source"])


class Value(NamedTuple):
    option: str  # "" for an operand.
    role: str
    text: str
    at: int  # Index of the argument that holds it.


class Call(NamedTuple):
    shape: Shape  # Of the innermost subcommand.
    words: list[str]
    flags: set[str]
    values: list[Value]  # Of options, then operands.
    loose: dict[int, str]  # Indexes of the words that follow an unlisted option, and so may be its value.
    subcommand_at: int
    wrapped: Value | None  # The name of the command that this one runs; the rest is that command's.


def program_name(word: str) -> str:
    word = word if word.isascii() else marks.replace_unknown(word, marks.UNKNOWN)  # Its spelling may hold a `\`.
    name = word.rpartition("/")[2].rpartition("\\")[2]
    name = name.partition("@")[0] or name  # `npx prisma@latest`
    if not marks.is_literal(name):
        return ""
    return marks.as_text(name[:-4] if name[-4:].lower() == ".exe" else name)


def read_call(program: str, args: Sequence[str], programs: Programs) -> Call:
    return _Reader(programs.shape(programs.full_name(program)), args, programs).read()


class _Reader:
    def __init__(self, shape: Shape, args: Sequence[str], programs: Programs) -> None:
        if shape.dashless and args and args[0].isalpha():
            args = [f"-{args[0]}", *args[1:]]
        self._shape = shape
        self._args = args
        self._programs = programs
        self._next = 0
        self._options = shape.leading
        self._words = shape.name.split()[1:]
        self._flags: set[str] = set()
        self._own_flags = self._flags  # Those after a script's name are the script's.
        self._values: list[Value] = []
        self._operands: list[int] = []
        self._loose: dict[int, str] = {}
        self._subcommand_at: int | None = None
        self._dashes_at = len(args)
        self._wrapped: Value | None = None

    def read(self) -> Call:
        while self._next < len(self._args) and not self._wrapped:
            at, arg = self._next, self._args[self._next]
            self._next += 1
            if at > self._dashes_at:
                self._operand(arg, at)
            elif arg == "--":
                self._dashes_at = at
            elif self._is_option(arg):
                self._option(arg)
            else:
                self._operand(arg, at)
        values = self._values_with_roles()
        return Call(self._shape, self._words, self._flags, values, self._loose, self._subcommand_at or 0, self._wrapped)

    def _is_option(self, arg: str) -> bool:
        has_sign = len(arg) > 1 and (arg[0] == "-" or (arg[0] == "+" and self._is_shell))
        return has_sign or arg.partition("=")[0] in self._options

    @property
    def _is_shell(self) -> bool:
        """A shell's options also start with `+`, and one in a cluster takes the next word for its value."""
        return "+o" in self._options

    def _option(self, arg: str) -> None:
        name, equals, attached = arg.partition("=")
        if self._shape.single_dash and name.startswith("--") and name not in self._options:
            name = name[1:]
        if name in self._options and (len(name) > 2 or name[0] != "-" or not equals):
            self._record(self._options[name], attached if equals else None)
        elif name.startswith("--") or self._shape.single_dash or name[1:].isdigit():
            self._long_option(name, attached if equals else None)
        else:
            self._cluster(arg)

    def _long_option(self, name: str, attached: str | None) -> None:
        if self._shape.abbreviations and name.startswith("--") and (option := _abbreviated(name, self._options)):
            self._record(option, attached)
            return
        self._record(Option(name, ""), attached)
        if attached is None:
            self._note_loose(name)

    def _cluster(self, arg: str) -> None:
        for end, letter in enumerate(arg[1:], 2):
            if not letter.isascii():
                return
            option = self._options.get(f"-{letter}")
            if option and option.role and not self._is_shell:
                self._record(option, arg[end:].removeprefix("=") or arg[end:] or None)
                return
            self._record(option or Option(f"-{letter}", ""), None)
        if len(arg) == 2:
            self._note_loose(arg)

    def _note_loose(self, name: str) -> None:
        following = self._args[self._next] if self._next < len(self._args) else "-"
        if not following.startswith("-") and following not in self._shape.subcommands:
            self._loose[len(self._words)] = name

    def _record(self, option: Option, value: str | None) -> None:
        self._flags.update(self._shape.implies.get(option.name) or (option.name,))
        if value is None and option.role and self._next < len(self._args):
            following = self._args[self._next]
            # BSD's `sed -i ''` spells an empty attached value as a word of its own.
            if option.role != "attached" or not following:
                value = following
                self._next += 1
        if value is None:
            return
        self._values.append(Value(option.name, option.role or "maybe-read", value, self._next - 1))
        if option.role == "pair":
            self._next += 1
        elif option.role == "command":
            self._wrapped = self._values[-1]

    def _operand(self, arg: str, at: int) -> None:
        shape = self._shape
        if shape.subcommands and not self._operands:
            if self._subcommand_at is None and len(self._words) not in self._loose:
                self._subcommand_at = at
            if name := shape.subcommands.get(arg):
                self._words.append(name)
                self._shape = self._programs.shape(f"{shape.name} {name}")
                self._options = self._shape.leading
                return
            self._options = shape.options
        roles = self._roles()[0]
        role = roles[len(self._operands)] if len(self._operands) < len(roles) else ""
        if role == "command":
            if "=" in arg and arg.partition("=")[0].isidentifier():
                self._values.append(Value("", "assignment", arg, at))
            else:
                self._wrapped = Value("", role, arg, at)
            return
        if role in _HANDS_OVER:
            self._options, self._own_flags = {}, set(self._own_flags)
        if len(arg) > 1 and arg[0] in shape.implies:
            self._flags.update(shape.implies[arg[0]])
            arg = arg[1:]
        self._words.append(arg)
        self._operands.append(at)

    def _roles(self) -> tuple[Sequence[str], dict[str, str]]:
        """The operands' roles under the flags seen so far, and the options whose roles those flags change."""
        for flag, entries in self._shape.when.items():
            if flag in self._own_flags:
                changed = dict(entry.split("=", 1) for entry in entries if "=" in entry)
                return [entry for entry in entries if "=" not in entry], changed
        return self._shape.operands, {}

    def _values_with_roles(self) -> list[Value]:
        roles, changed = self._roles()
        values = [
            value._replace(role=changed[value.option]) if value.option in changed else value for value in self._values
        ]
        for value in values:
            if value.role in ("first", "first-read"):
                roles = roles[1:] if roles and not roles[0].endswith("*") else roles
                break
            if value.role == "into":
                roles = [role for role in roles if role != "into"]
        operands = [(self._args[at], at) for at in self._operands] or [(word, 0) for word in self._shape.default]
        for (text, at), role in zip(operands, _spread(roles, len(operands)), strict=False):
            is_path = at > self._dashes_at and not text.startswith("-")
            values.append(Value("", role.removeprefix("maybe-") if is_path else role, text, at))
        return values


def _abbreviated(name: str, options: Mapping[str, Option]) -> Option | None:
    candidates = {option for spelling, option in options.items() if spelling.startswith(name)}
    return candidates.pop() if len(candidates) == 1 else None


def _spread(roles: Sequence[str], count: int) -> list[str]:
    """A role for each of `count` operands. A starred role takes as many as the others leave."""
    spread = []
    for role in roles:
        spread += [role[:-1]] * (count - len(roles) + 1) if role.endswith("*") else [role]
    return spread + ["text"] * (count - len(spread))
