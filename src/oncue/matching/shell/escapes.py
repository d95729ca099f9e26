"""The backslash escapes of `$'...'`, `printf` and `echo -e`."""

import re
import sys

from oncue.matching.shell.marks import without_marks

_ESCAPE = re.compile(
    r"""\\(?:([0-7]{1,3})|(x[0-9a-fA-F]{1,2}|x\{[0-9a-fA-F]{1,8}\}|u[0-9a-fA-F]{1,4}|U[0-9a-fA-F]{1,8})"""
    r"""|([abefnrtv\\'"]))"""
)
_LETTERS = dict(zip("abefnrtv", "\a\b\x1b\f\n\r\t\v", strict=True))


def decode_escapes(text: str) -> str:
    if "\\" not in text:
        return text
    return re.sub("[\udc80-\udcff]+", _from_utf8, _ESCAPE.sub(_character, text))


def decode_quoted(text: str) -> str:
    """For `$'...'`, which also has control characters, and ends at a NUL."""
    text = re.sub(r"\\\\|\\c([ -~])", lambda found: chr(ord(found[1]) & 0x1F) if found[1] else found[0], text)
    return decode_escapes(text).partition("\0")[0]


def decode_printed(text: str) -> str:
    """For `echo -e` and `%b`, where three octal digits may follow a zero, and `\\c` ends the output."""
    text = re.sub(r"(\\\\)|(\\)0(?=[0-7]{3})|(?s:\\c.*)", r"\1\2", text)
    return decode_escapes(text)


def _character(escape: re.Match[str]) -> str:
    octal, hexadecimal, letter = escape.groups()
    if letter:
        return _LETTERS.get(letter, letter)
    code = int(octal, 8) if octal else int(hexadecimal[1:].strip("{}"), 16)
    if octal or hexadecimal[0] == "x":
        return bytes([code & 0xFF]).decode(errors="surrogateescape")  # It may be one byte of a letter.
    return "\ufffd" if code > sys.maxunicode or 0xD800 <= code <= 0xDFFF else without_marks(chr(code))


def _from_utf8(run: re.Match[str]) -> str:
    return without_marks(run[0].encode(errors="surrogateescape").decode(errors="replace"))
