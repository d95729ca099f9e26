"""Expanded shell words, as strings that remember what quoting would otherwise erase.

Unicode's noncharacters, which are set aside for such internal use, stand for live glob and brace characters, the home
folder, the gap between two fields, a field that is empty, the start of an array, and the ends of a part that cannot be
known. So a word can be sliced, joined and normalised like any string, and turned into text or a glob at the end.
"""

import re

STAR, QUESTION, BRACKET = "\ufdd0\ufdd1\ufdd2"
LEFT_BRACE, COMMA, RIGHT_BRACE = "\ufdd3\ufdd4\ufdd5"
HOME, GAP, OPEN, CLOSE = "\ufdd6\ufdd7\ufdd8\ufdd9"
EMPTY, ARRAY = "\ufddf\ufde0"
UNKNOWN = OPEN + CLOSE

_SEPARATORS = " \t\n/="
_HIDDEN_SEPARATORS = "\ufdda\ufddb\ufddc\ufddd\ufdde"
_HIDE = str.maketrans(_SEPARATORS, _HIDDEN_SEPARATORS)
_SHOW = str.maketrans(
    STAR + QUESTION + BRACKET + LEFT_BRACE + COMMA + RIGHT_BRACE + HOME + GAP + _HIDDEN_SEPARATORS,
    "*?[{,}~ " + _SEPARATORS,
    UNKNOWN + EMPTY + ARRAY,
)
_ANY_MARK = re.compile("[\ufdd0-\ufdef]")
_UNKNOWN_PARTS = re.compile(f"(?:{OPEN}[^{OPEN}{CLOSE}]*{CLOSE})+")
_ALL_BUT_GLOBS = re.compile(rf"(?:\$.?|[^{STAR}{QUESTION}{BRACKET}])++")  # `$?` is not a glob.
_GLOB_CHARACTER = re.compile(r"[*?[]")


def without_marks(text: str) -> str:
    """Outside text, at the same length, with nothing that could pass for a mark."""
    return text if text.isascii() else _ANY_MARK.sub("\ufffd", text)


def unknown(written: str) -> str:
    return OPEN + written.translate(_HIDE) + CLOSE


def replace_unknown(word: str, replacement: str) -> str:
    return _UNKNOWN_PARTS.sub(replacement, word)


def is_unknown(word: str) -> bool:
    """Whether nothing at all is known of a path."""
    return OPEN in word and not replace_unknown(word, "").strip("/")


def with_live_globs(text: str) -> str:
    text = text.replace("*", STAR).replace("?", QUESTION)
    return text.replace("[", BRACKET) if "]" in text else text


def has_glob(word: str) -> bool:
    return STAR in word or QUESTION in word or BRACKET in word


def is_literal(word: str) -> bool:
    return word.isascii() or not (OPEN in word or has_glob(word))


def as_text(word: str) -> str:
    return word if word.isascii() else word.translate(_SHOW)


def as_code(word: str) -> str:
    """Text for a shell to read. A glob stands for names that are already found, so quotes there must not undo it."""
    if has_glob(word) and ("'" in word or '"' in word):
        return _ALL_BUT_GLOBS.sub(lambda found: as_text(found[0]), word)
    return as_text(word)


def as_glob(word: str) -> str:
    return as_text(_GLOB_CHARACTER.sub(r"[\g<0>]", replace_unknown(word, STAR)))
