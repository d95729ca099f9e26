"""Reduces a regex to clues: small regexes that every matching text holds, fit to share one RE2 automaton.

An automaton tracks all its patterns at once, so each `a.*b` or `x{40}` in it multiplies its states.
So does a `\\w+` at a pattern's start, which is under way in every word.
Such a regex is cut at those places, and is tried in full only on a text that holds its pieces.
"""

from functools import lru_cache
from itertools import takewhile
from typing import NamedTuple

from oncue.matching.code_units import EVERY, Ranges, holds, inverted
from oncue.matching.regex_tree import (
    EMPTY,
    Backreference,
    Chars,
    Choice,
    Edge,
    Group,
    Look,
    Node,
    Repeat,
    Series,
    shortest,
    walk,
)  # fmt: skip

_LONG_COUNT = 8
_MOST_CLUES = 3
_SHORTEST_REST = 4
_MOST_ALTERNATIVES = 64


class Reduced(NamedTuple):
    relaxed: Node  # has no look-around or back-reference, and matches wherever the regex does
    exact: bool  # it matches no other text
    clues: list[Node]  # `[relaxed]` when nothing had to be cut


def reduce(tree: Node) -> Reduced:
    nodes = list(walk(tree))
    exact = not any(map(_beyond_re2, nodes))
    relaxed, hints = tree, []
    if not exact:
        parts = _flat(tree)
        if not any(isinstance(node, Backreference) for node in nodes):
            parts = _consume_outer_looks(parts)
        exact = not any(map(_beyond_re2, walk(Series(tuple(parts)))))
        relaxed = _relax(Series(tuple(parts)))
        required = [part.body for part in parts if isinstance(part, Look) and not part.negative]
        hints = [clue for body in required for clue in reduce(body).clues]
    rest = _after_opening_loop(relaxed)
    if not hints and _is_tame(rest):
        return Reduced(relaxed, exact, [rest])
    return Reduced(relaxed, exact, _longest([*_pieces(rest), *hints])[:_MOST_CLUES])


def alternatives(clue: Node) -> list[Node]:
    """The clue with a choice at its start multiplied out, since RE2 shares the common start only of plain series."""
    parts = _flat(clue)
    for at, part in enumerate(parts[:2]):
        if isinstance(part, Choice) and len(part.parts) <= _MOST_ALTERNATIVES:
            return [Series((*parts[:at], branch, *parts[at + 1 :])) for branch in part.parts]
    return [clue]


def _beyond_re2(node: Node) -> bool:
    # RE2 also finds `\B` between the bytes of one character.
    return isinstance(node, (Look, Backreference)) or (isinstance(node, Edge) and node.kind == "not word")


def _flat(node: Node) -> list[Node]:
    if isinstance(node, Series):
        return [inner for part in node.parts for inner in _flat(part)]
    return _flat(node.body) if isinstance(node, Group) else [node]


def _consume_outer_looks(parts: list[Node]) -> list[Node]:
    """Only whether a regex matches is asked, so a look outward from either end may as well consume what it sees."""
    parts = list(parts)
    for end, behind in ((0, True), (-1, False)):
        if parts and isinstance(look := parts[end], Look) and look.behind == behind:
            body = _flat(look.body)
            if not look.negative:
                parts[end] = look.body
            elif len(body) == 1 and isinstance(body[0], Chars):
                parts[end] = Choice((Edge("start" if behind else "end"), Chars(inverted(body[0].ranges))))
    return parts


def _relax(node: Node) -> Node:
    match node:
        case Series() | Choice():
            return type(node)(tuple(map(_relax, node.parts)))
        case Repeat():
            return node._replace(body=_relax(node.body))
        case Group():
            return _relax(node.body)
        case Look():
            return EMPTY
        case Backreference():
            return Repeat(Chars(EVERY), 0, None)
    return node


def _after_opening_loop(node: Node) -> Node:
    """`\\wError` of `[A-Z]\\w+Error`. The node itself if it has no such loop, or too little after it."""
    parts = _flat(node)
    for at, part in reversed(list(enumerate(takewhile(_is_unspecific, parts)))):
        if isinstance(part, Repeat) and part.high is None and _takes_letters(part):
            rest = Series((*[part.body] * min(part.low, 1), *parts[at + 1 :]))
            return rest if shortest(rest) >= _SHORTEST_REST else node
    return node


def _is_unspecific(part: Node) -> bool:
    if isinstance(part, Edge):
        return part.kind != "start"
    chars = part.body if isinstance(part, Repeat) else part
    return isinstance(chars, Chars) and any(high > low for low, high in chars.ranges)


def _takes_letters(repeat: Repeat) -> bool:
    return isinstance(repeat.body, Chars) and holds(repeat.body.ranges, ord("e"))


def _is_tame(node: Node) -> bool:
    return not any(isinstance(part, Repeat) and _lingers(part) for part in walk(node))


def _lingers(repeat: Repeat) -> bool:
    if repeat.high is not None or repeat.low > _LONG_COUNT:
        return (repeat.high or repeat.low) > _LONG_COUNT
    return any(isinstance(part, Chars) and _spans_words(part.ranges) for part in walk(repeat.body))


@lru_cache(maxsize=1024)
def _spans_words(ranges: Ranges) -> bool:
    return holds(ranges, ord(" ")) and holds(ranges, ord("e"))


def _pieces(node: Node) -> list[Node]:
    runs: list[list[Node]] = [[]]
    inner: list[Node] = []
    for part in _flat(node):
        if _is_tame(part):
            runs[-1].append(part)
            continue
        if isinstance(part, Choice):
            best = [_longest(_pieces(branch)) for branch in part.parts]
            inner += [Choice(tuple(clues[0] for clues in best))] if all(best) else []
        elif isinstance(part, Repeat) and isinstance(part.body, Chars):
            runs[-1] += [part.body] * min(part.low, 0 if _spans_words(part.body.ranges) else _LONG_COUNT)
        elif isinstance(part, Repeat) and part.low:
            inner += _pieces(part.body)
        runs.append([])
    return [*(Series(tuple(run)) for run in runs), *inner]


def _longest(clues: list[Node]) -> list[Node]:
    return sorted(filter(shortest, clues), key=shortest, reverse=True)
