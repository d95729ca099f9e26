"""Finds encoded text and decodes one layer of it."""

import re
from binascii import a2b_base64
from collections.abc import Iterator
from typing import NamedTuple

from oncue.matching.re2_search import compile_single
from oncue.security.page import Page

_BASE64 = r"[\w+/-]{20,}(?:\n[ \t]*[\w+/-]{20,})*(?:\n[ \t]*[\w+/-]*=)?"
_SPACED_HEX = r"(?:[0-9a-fA-F]{2}[ :]){9,}[0-9a-fA-F]{2}"
_ESCAPE = r"%[0-9a-fA-F]{2}|\\x[0-9a-fA-F]{2}|\\u[0-9a-fA-F]{4}|&#x?[0-9a-fA-F]{2,6};"
_ESCAPED_LETTER = r"(?i)(?:%|\\x|\\u00|&#x)(?:[46][1-9a-f]|[57][0-9a])|&#(?:6[5-9]|[78]\d|9[07-9]|1[01]\d|12[0-2]);"
_ENCODED = rf"(?:{_ESCAPE})(?:[\w.+/:-]*(?:{_ESCAPE}))*|{_SPACED_HEX}|{_BASE64}"
_URL_SAFE = bytes.maketrans(b"-_", b"+/")
_IS_TEXT = bytes(32 <= byte < 127 or byte in b"\t\n\r" for byte in range(256))
_HEX_BYTES = re.compile(rb"(?:0x)?((?:[0-9a-fA-F]{2}[\s:]*+)++)")
_SHORTEST = 10
_MARGIN = 80


class Decoded(NamedTuple):
    offset: int
    encoding: str
    text: str
    opaque: bool  # a reader can make nothing of the encoded form


def decodings(page: Page) -> Iterator[Decoded]:
    for found in compile_single(_ENCODED).finditer(page.data):
        start, end = found.span()
        token = page.data[start:end]
        if token[:1] in b"%\\&":
            yield _from_escapes(page, start, end)
        elif text := _from_hex(token):
            yield Decoded(start, "hex", text, True)
        elif text := _from_base64(token):
            yield Decoded(start, "base64", text, True)


def _from_escapes(page: Page, start: int, end: int) -> Decoded:
    """Escapes stand among plain letters. Nobody needs to escape a letter, so around that the whole phrase is read."""
    token = page.text(start, end)
    edge = r"\n" if re.search(_ESCAPED_LETTER, token) else r"[^\w.+-]"
    head, tail = re.split(edge, page.text(start - _MARGIN, start))[-1], re.split(edge, page.text(end, end + _MARGIN))[0]
    written = head + token + tail
    text = _unescaped(written)
    return Decoded(start, "URL or escape encoding", text, 2 * len(text) <= len(written))


def _unescaped(written: str) -> str:
    from html import unescape
    from urllib.parse import unquote_plus

    text = re.sub(
        r"\\(?:x([0-9a-fA-F]{2})|u([0-9a-fA-F]{4}))", lambda found: chr(int(found[1] or found[2], 16)), written
    )
    return unescape(unquote_plus(text))


def _from_hex(token: bytes) -> str:
    found = _HEX_BYTES.fullmatch(token)
    return _as_text(bytes.fromhex(found[1].decode().replace(":", ""))) if found else ""


def _from_base64(token: bytes) -> str:
    if token.islower() or token.isupper():
        return ""
    letters = token.translate(_URL_SAFE, b" \t\n=")
    # The encoded part may follow a path or a name, and so start at any of four offsets.
    for skipped in range(4):
        rest = letters[skipped:]
        if text := _as_text(a2b_base64((rest[:-1] if len(rest) % 4 == 1 else rest) + b"==")):
            return text
    return ""


def _as_text(data: bytes) -> str:
    """Empty for binary data. A few stray bytes do not make a message binary."""
    if len(data) < _SHORTEST:
        return ""
    if data.translate(_IS_TEXT).count(0) <= len(data) // 8:
        return data.decode(errors="ignore")
    text = data.decode(errors="replace")
    return text if "\ufffd" not in text and "".join(text.split()).isprintable() else ""
