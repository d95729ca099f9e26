"""Finds words and phrases in a prompt: whole, in any case, in any English inflection, accents aside."""

import re
import unicodedata
from collections import deque
from collections.abc import Iterable
from functools import lru_cache

# Thai, Lao, Tibetan, Myanmar, Khmer, Chinese and Japanese have no spaces, and Korean joins particles to its words.
# Each of their characters is a word here, which makes a phrase match as a substring.
_UNSPACED = (
    "\u0e00-\u109f\u1100-\u11ff\u1780-\u17ff\u3005-\u3007\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\U00020000-\U000323af"
)
_LETTER = f"(?:[^\\W_{_UNSPACED}]|[\u0900-\u0963\u0966-\u0dff])"  # the vowel signs of Indian scripts are not `\w`
_TOKEN = f"{_LETTER}++(?:'t\\b|\\+\\+(?![a-z])|#(?![a-z0-9]))?-?|\\S"
_LEADING_DOT = r"\.(?<![a-z0-9.]\.)(?=[a-z])"
_ACCENTS = "[\u0300-\u036f\u0591-\u05bd\u05bf\u05c1\u05c2\u05c7\u064b-\u065f\u00ad\u200b-\u200d\ufe00-\ufe0f]"
# Normalising sorts each run of accents, in time that grows with the square of its length.
_SLICE = r"(?s).{1,500}(?:\s|\Z)|.{500}"
_PLAIN = {"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe", "’": "'", "ʼ": "'", "‐": "-"}
_SILENT = frozenset("_`*\"'")  # `pull_request` and "`pull` request" both say `pull request`
_LONGEST_WORD = 40
# Words that the stemmer would confuse with another (locale, local) or part from their inflections (alias, aliases).
_OWN_BASE = frozenset({"alias", "https", "ios", "locale", "setting", "suite"})
_IRREGULAR = {
    "aliased": "alias", "aliases": "alias", "aliasing": "alias", "analyses": "analysis", "broke": "break",
    "broken": "break", "built": "build", "buses": "bus", "children": "child", "embed": "embedded",
    "embeds": "embedded", "goes": "go", "indices": "index", "matrices": "matrix", "menus": "menu", "ran": "run",
    "rebuilt": "rebuild", "rewritten": "rewrite", "rewrote": "rewrite", "sent": "send", "written": "write",
    "wrote": "write",
}  # fmt: skip


class WordSet:
    """An Aho-Corasick automaton over words, so a text is read once however many phrases there are."""

    def __init__(self, phrases: Iterable[str]) -> None:
        self._next: list[dict[str, int]] = [{}]
        self._ending: dict[int, list[str]] = {}
        for phrase in set(phrases):
            if state := self._add(_words(phrase)):
                self._ending.setdefault(state, []).append(phrase)
        self._fallback = [0] * len(self._next)
        pending = deque(self._next[0].values())
        while pending:
            state = pending.popleft()
            for word, child in self._next[state].items():
                self._fallback[child] = self._step(self._fallback[state], word)
                pending.append(child)

    def find(self, text: str) -> set[str]:
        if not self._ending:
            return set()
        reached = {0}
        state = 0
        for word in _words(text):
            suffix = state = self._step(state, word)
            while suffix not in reached:
                reached.add(suffix)
                suffix = self._fallback[suffix]
        return {phrase for state in reached for phrase in self._ending.get(state, ())}

    def _add(self, words: list[str]) -> int:
        state = 0
        for word in words:
            state = self._next[state].setdefault(word, len(self._next))
            if state == len(self._next):
                self._next.append({})
        return state

    def _step(self, state: int, word: str) -> int:
        while state and word not in self._next[state]:
            state = self._fallback[state]
        return self._next[state].get(word, 0)


def _words(text: str) -> list[str]:
    if not text.isascii():
        text = "".join(map(_without_accents, re.findall(_SLICE, text)))
        for letter, plain in _PLAIN.items():
            text = text.replace(letter, plain)
    # The dot of `.net` is part of the name, unlike that of `example.net` or of a sentence.
    tokens = re.findall(_TOKEN, re.sub(_LEADING_DOT, "\0", text.lower()))
    return [
        _base(token) if len(token) < _LONGEST_WORD else token.rstrip("-") for token in tokens if token not in _SILENT
    ]


def _without_accents(text: str) -> str:
    return unicodedata.normalize("NFC", re.sub(_ACCENTS, "", unicodedata.normalize("NFKD", text).casefold()))


@lru_cache(maxsize=16384)
def _base(token: str) -> str:
    """What all inflections of a word share, and other words do not."""
    word = token.removesuffix("-") or token
    word = _IRREGULAR.get(word, word)
    if word in _OWN_BASE:
        return word
    if word.endswith("s") and word[:-1] in _OWN_BASE:
        return word[:-1]
    if re.fullmatch("[b-df-hj-np-tv-xz]{2,}u?(?<!s)s", word):  # PRs, GPUs
        word = word[:-1]
    # The stemmer alone joins `experiment` to `experience`; stripping endings alone joins `string` to `str`.
    bare = re.sub("(?:[seiy]|ed|ing)+$", "", re.sub(r"(.)\1", r"\1", word))
    return f"{_stem(word)} {bare}" if word.isascii() else word


def _stem(word: str) -> str:
    """snowballstemmer uses PyStemmer where that has a wheel. Its own stemmers keep state, so threads share none."""
    from snowballstemmer import stemmer

    stem: str = stemmer("english").stemWord(word)
    return stem
