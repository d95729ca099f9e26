"""The `modify` action: text added to a shell command, unless the command has it already."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from oncue.engine.effects import Match
from oncue.engine.events import Call
from oncue.matching.shell.script import Command, Inside
from oncue.rules.model import Action

_JOINS_COMMANDS = re.compile(r"[;|\n]|&&|&\s*$")
# Without one of these at its edge, an addition is part of a word: `g` before `grep` is not there already.
_WORD_EDGES = (" ", "\t", "\n", ";", "&", "|")


class _Addition(NamedTuple):
    prefix: str
    suffix: str


def modified(text: str, call: Call, changes: Iterable[tuple[Match, Action]]) -> str:
    """Each addition goes on the commands that its rule matched. Later rules end up outermost."""
    matched: dict[_Addition, list[Command]] = defaultdict(list)
    on_whole: dict[_Addition, None] = {}
    for match, action in changes:
        addition = _Addition(action.prepend, action.append)
        commands = [reason.command for reason in match.reasons if reason.command and reason.key != "branch"]
        # `cd app && ` or ` | tail` in the middle of a pipeline would change what the rest of it means.
        if not commands or _JOINS_COMMANDS.search("".join(addition)):
            on_whole[addition] = None
        else:
            matched[addition] += commands
    before: dict[int, str] = defaultdict(str)
    after: dict[int, str] = defaultdict(str)
    for addition, commands in matched.items():
        for start, end, (prefix, suffix) in _on_commands(text, call, commands, addition):
            before[start] = prefix + before[start]
            after[end] += suffix
    cuts = sorted({*before, *after, 0})
    ends = [*cuts[1:], len(text)]
    text = "".join(after[cut] + before[cut] + text[cut:end] for cut, end in zip(cuts, ends, strict=True))
    return _surrounded(text, on_whole) if on_whole else text


def _on_commands(
    text: str, call: Call, matched: list[Command], addition: _Addition
) -> Iterator[tuple[int, int, _Addition]]:
    """Where each stands, wrappers included, and what it lacks. `CI=1` belongs before `uv run`, not after it."""
    places = filter(None, map(_place, matched))
    ends = {end for (_, end), special in places if set(special).isdisjoint("".join(addition))}
    layers_by_end: dict[int, dict[int, Command]] = defaultdict(dict)
    for command in call.commands:
        if (place := _place(command)) and place.span[1] in ends:
            layers_by_end[place.span[1]][place.span[0]] = command
    prefix, suffix = addition
    for end, layers in layers_by_end.items():
        outer, inner = min(layers), max(layers)
        written = layers[outer].text
        leading = written.partition(text[outer:end])[0] + text[outer:inner]  # Variables, then wrappers.
        has_prefix = _holds(leading.split(), prefix) or any(one.plain.startswith(prefix) for one in layers.values())
        has_options = suffix.lstrip().startswith("-") and suffix in written and _holds(layers[inner].args, suffix)
        yield outer, end, _lacking(addition, has_prefix, has_options or written.endswith(suffix))


def _place(command: Command) -> Inside | None:
    return Inside(command.span, "") if command.span else command.inside


def _holds(words: Sequence[str], phrase: str) -> bool:
    wanted = phrase.split()
    return any([*words[at : at + len(wanted)]] == wanted for at in range(len(words)))


def _lacking(addition: _Addition, has_prefix: bool, has_suffix: bool) -> _Addition:
    from oncue.matching.shell.outline import read

    prefix = "" if has_prefix and addition.prefix.endswith(_WORD_EDGES) else addition.prefix
    suffix = "" if has_suffix and addition.suffix.startswith(_WORD_EDGES) else addition.suffix
    if all(addition) and bool(prefix) != bool(suffix):
        _, stands_alone = read(f"{addition.prefix}command")
        if not stands_alone:
            return addition  # `( ` and ` )` come as a pair.
    return _Addition(prefix, suffix)


def _surrounded(text: str, additions: Iterable[_Addition]) -> str:
    """The suffix continues the last statement, so it comes before a final `&`, comment or heredoc body."""
    from oncue.matching.shell.outline import statements_span

    if not (span := statements_span(text)):
        return text
    start, end = span
    statements, rest = text[start:end], text[end:]
    prefix = suffix = ""
    for addition in additions:
        lacking = _lacking(addition, statements.startswith(addition.prefix), statements.endswith(addition.suffix))
        prefix, suffix = lacking.prefix + prefix, suffix + lacking.suffix
    if rest.strip() and suffix.lstrip(" ").startswith(";"):
        suffix = "\n" + suffix.lstrip("; ")  # Before a final `&`, it would take the command out of the background.
    same_line, newline, later = suffix.partition("\n")
    if same_line.rstrip().endswith(("&", ";")):
        rest = re.sub(r"^[ \t]*[;&]", "", rest)
    return text[:start] + prefix + statements + same_line + rest + newline + later
