"""The words by which a prompt would ask for one part of a file rather than for the others."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

from oncue.authoring.convert.parts import Part
from oncue.authoring.convert.vocabulary import vocabulary
from oncue.matching.words import WordSet

_UNSPACED = "\u3400-\u9fff"
_TERM = re.compile(rf"[^\W\d_{_UNSPACED}\u3040-\u30ff][^\W_{_UNSPACED}\u3040-\u30ff]{{1,30}}|[\u30a0-\u30ff]{{3,20}}")
_HAN = re.compile(f"[{_UNSPACED}]{{2,}}")
_ASIDE = re.compile(r"\b[a-z]{2,10}://\S+|\]\([^)\s]*\)")
_BOLD = re.compile(r"\*\*([^*\n]{1,60})\*\*")
_MOST_FROM_TEXT = 8
_MOST_REMEMBERED = 20_000


class Terms:
    def __init__(self, parts: Sequence[Part]) -> None:
        self._spread = Counter(term for part in parts for term in set(_terms(part.prose)))
        self._scripts = {_script(term) for term in self._spread} | {"LATIN"}
        self._rare = max(2, len(parts) // 6)
        self._common = max(3, len(parts) // 2)

    def in_script(self, word: str) -> bool:
        """Whether the file's authors write in this word's script."""
        return _script(word) in self._scripts

    def of_titles(self, titles: Sequence[str]) -> list[str]:
        """Not those that most of the file is about, such as the project's name."""
        return [term for term in dict.fromkeys(_terms(" ".join(titles))) if self._spread[term] <= self._common]

    def of_text(self, prose: str) -> list[str]:
        counts = Counter([*_terms(prose), *_terms(" ".join(_BOLD.findall(prose)))])
        rare = [term for term, count in counts.items() if count > 1 and 0 < self._spread[term] <= self._rare]
        return sorted(rare, key=lambda term: -counts[term] / self._spread[term])[:_MOST_FROM_TEXT]


def distinct(phrases: Sequence[str]) -> tuple[str, ...]:
    """The first of those that are inflections of one another."""
    every = WordSet(phrases)
    holds = {phrase: frozenset(every.find(phrase)) for phrase in reversed(phrases)}
    firsts = set({found: phrase for phrase, found in holds.items()}.values())
    return tuple(phrase for phrase in phrases if phrase in firsts)


def _script(word: str) -> str:
    return unicodedata.name(word[0], "").partition(" ")[0]


def _terms(text: str) -> list[str]:
    text = _ASIDE.sub(" ", text).lower()
    words = [word for word in _TERM.findall(text) if not _is_plain(word)]
    # Most Chinese words have two characters.
    return [*words, *(run[start : start + 2] for run in _HAN.findall(text) for start in range(0, len(run) - 1, 2))]


@lru_cache(_MOST_REMEMBERED)
def _is_plain(word: str) -> bool:
    known = vocabulary()
    return word in known.extensions or bool(known.plain.find(word))
