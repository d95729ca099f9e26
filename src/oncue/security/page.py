"""A text as the signatures read it: UTF-8 without invisible characters, with its lines and code blocks."""

import re
from bisect import bisect_right
from functools import cached_property
from itertools import accumulate

INVISIBLE = (
    "\u00ad\u034f\u061c\u115f\u1160\u17b4\u17b5\u180b-\u180f\u200b-\u200f\u202a-\u202e\u2060-\u206f\u3164"
    "\ufe00-\ufe0f\ufeff\uffa0\U000e0000-\U000e0fff"
)
_FENCE = rb"\n[ \t>]*+(`{3,}+|~{3,}+)([^\n`]*+)(?![^\n])"
_NEARBY = 2000
_SLICE = 128


class Page:
    def __init__(self, text: str) -> None:
        self.data = (text if text.isascii() else _plain(text)).encode(errors="replace")
        self.lowered = self.data.lower()

    def text(self, start: int, end: int) -> str:
        return self.data[max(start, 0) : end].decode(errors="ignore")

    def line_at(self, offset: int) -> int:
        return bisect_right(self._line_starts, offset)

    def line_around(self, offset: int) -> tuple[int, int]:
        line = self.line_at(offset)
        return self._line_starts[line - 1], self._line_starts[line] - 1

    def block_around(self, offset: int) -> tuple[int, int] | None:
        """The inside of the fenced code block that holds this offset."""
        at = bisect_right(self._fences, offset)
        return (self._fences[at - 1], self._fences[at]) if at % 2 else None

    def is_code(self, offset: int) -> bool:
        start = max(self.line_around(offset)[0], offset - _NEARBY)
        return bool(self.block_around(offset) or self.data.count(b"`", start, offset) % 2)

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *accumulate(len(line) + 1 for line in self.data.split(b"\n"))]

    @cached_property
    def _fences(self) -> list[int]:
        edges: list[int] = []
        opening = b""
        for fence in re.finditer(_FENCE, b"\n" + self.data):
            if not opening:
                opening = fence[1]
                edges.append(fence.end())
            elif fence[1].startswith(opening) and not fence[2].strip():
                opening = b""
                edges.append(fence.start())
        return [*edges, len(self.data)] if opening else edges


def _plain(text: str) -> str:
    """Styled letters become plain ones, and accents on them go."""
    from unicodedata import normalize

    # In slices, because sorting a run of accents takes time that grows with the square of its length.
    slices = (normalize("NFKD", text[start : start + _SLICE]) for start in range(0, len(text), _SLICE))
    return re.sub(f"[{INVISIBLE}\u0300-\u036f]", "", "".join(slices)).replace("\u2019", "'")
