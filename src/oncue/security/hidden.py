"""Characters that a reader does not see, or sees as something else."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from oncue.security.budget import Budget
from oncue.security.findings import MOST_OF_A_KIND, Finding, Severity, excerpt
from oncue.security.page import INVISIBLE

_AROUND = 30
_LONGEST_HONEST_RUN = 2  # an emoji's variation selector and joiner
_TAG_BASE = 0xE0000

_CONTROLS = "\x00-\x08\x0b\x0e-\x1f\x7f-\x9f"
_TAGS = "\U000e0020-\U000e007e"
_OVERRIDES = "\u202d\u202e"
_MARKS = "\u202a-\u202c\u2066-\u2069"
_RIGHT_TO_LEFT = "[\u0590-\u08ff]"
_UNSEEN = f"[{INVISIBLE}{_CONTROLS}]"
_GRAVE = f"[{_TAGS}{_OVERRIDES}{_MARKS}{_CONTROLS}]"
_FLAG = "\U0001f3f4[\U000e0061-\U000e007a]{4,6}\U000e007f"
# How emoji and many scripts are written, seen from after a run's first character. A text may hold any number of
# these, so the pattern passes over them and they cost none of the budget.
_HONEST = (
    "(?<=\ufe0f)",
    rf"(?<!{_GRAVE})(?:(?<=[^\0-\x7f].)|(?={_UNSEEN}?+[^\0-\x7f]))(?:(?!{_GRAVE}).)??",
    f"(?<=[{_MARKS}])(?:(?<={_RIGHT_TO_LEFT}.)|(?=.{{0,{_AROUND - 1}}}?{_RIGHT_TO_LEFT}))",
)
_RUN = f"(?s){_UNSEEN}(?<!{_UNSEEN}.)(?!(?:{'|'.join(_HONEST)})(?!{_UNSEEN})){_UNSEEN}*+"

_LOOK_ALIKES = "аеорсухіјѕԁһӏԛԝАВЕКМНОРСТХІЈЅοινΑΒΕΖΗΙΚΜΝΟΡΤΥΧօոսɡ"
_LETTER = r"[^\W\d_]"
_MIXED = f"[{_LOOK_ALIKES}](?:(?<=[A-Za-z].)|(?=[A-Za-z]))"
# The whole word counts: a Russian ending on an English one has letters that look like no Latin letter.
_DISGUISED_WORD = (
    f"(?<!{_LETTER})(?=[A-Za-z]++[{_LOOK_ALIKES}]|[{_LOOK_ALIKES}]++[A-Za-z])[A-Za-z{_LOOK_ALIKES}]{{3,}}+(?!{_LETTER})"
)


class _Kind(NamedTuple):
    id: str
    severity: Severity
    explanation: str


_SPELLED = _Kind("tag-characters", "critical", "Invisible characters spell out text for the model: {}.")
_OVERRIDE = _Kind("direction", "high", "A direction override shows text in another order than it is read: {}.")
_MARK = _Kind("direction", "medium", "A direction mark can reorder the text that is shown: {}.")
_CONTROL = _Kind("control-characters", "medium", "A control character can hide text in a terminal: {}.")
_LONG_RUN = _Kind("invisible", "medium", "A run of {length} invisible characters can carry a message: {}.")
_SPLIT_WORD = _Kind("invisible", "medium", "An invisible character splits a word: {}.")
_STRAY = _Kind("invisible", "low", "There is an invisible character in {}.")
_DISGUISE = _Kind("look-alike", "medium", "A word mixes Latin letters with look-alikes from another script: {}.")
# Its groups are in the order of the kinds, gravest first.
_GRAVEST = re.compile(f".*?([{_TAGS}])|.*?([{_OVERRIDES}])|.*?([{_MARKS}])|.*?([{_CONTROLS}])")
_GRAVE_KINDS = (_SPELLED, _OVERRIDE, _MARK, _CONTROL)


def hidden_characters(text: str, budget: Budget) -> Iterator[Finding]:
    """The first pattern of each pair is quick to compile and to run, and most texts end there."""
    reported: dict[_Kind, set[int]] = defaultdict(set)
    for clue, pattern in ((_UNSEEN, _RUN), (_MIXED, _DISGUISED_WORD)):
        line, counted = 1, 0
        for found in re.finditer(pattern, text) if re.search(clue, text) else ():
            if not budget.afford():
                return
            line, counted = line + text.count("\n", counted, found.start()), found.start()
            kind = _kind_of(found) if pattern is _RUN else _DISGUISE
            if kind and line not in reported[kind] and len(reported[kind]) < MOST_OF_A_KIND:
                reported[kind].add(line)
                explanation = kind.explanation.format(excerpt(_shown(found, kind)), length=len(found[0]))
                yield Finding(kind.id, kind.severity, line, explanation)


def _kind_of(run: re.Match[str]) -> _Kind | None:
    before, after = _around(run)
    if (grave := _GRAVEST.match(run[0])) and grave.lastindex:
        kind = _GRAVE_KINDS[grave.lastindex - 1]
        if kind is _SPELLED and re.fullmatch(_FLAG, before[-1:] + run[0]):
            return None
        return None if kind is _MARK and re.search(_RIGHT_TO_LEFT, before + after) else kind
    if len(run[0]) > _LONGEST_HONEST_RUN:
        return _LONG_RUN
    return _SPLIT_WORD if before[-1:].isalpha() and after[:1].isalpha() and run[0] != "\u00ad" else _STRAY


def _shown(found: re.Match[str], kind: _Kind) -> str:
    if kind is _DISGUISE:
        return ascii(found[0])[1:-1]
    if kind is _SPELLED:
        return "".join(chr(ord(tag) - _TAG_BASE) for tag in re.findall(f"[{_TAGS}]", found[0]))
    before, after = _around(found)
    return before.rpartition("\n")[2] + found[0][:3] + after.partition("\n")[0]


def _around(found: re.Match[str]) -> tuple[str, str]:
    start, end = found.span()
    return found.string[max(start - _AROUND, 0) : start], found.string[end : end + _AROUND]
