"""Cutting a file's lines into the bodies of rules and the file that remains, with its index of those rules."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from oncue.authoring.convert import outline
from oncue.authoring.convert.outline import Passage
from oncue.authoring.convert.placing import Placement

_INDEX = "More instructions, one topic a file, are in"
_BOM = "\ufeff"
# Not `splitlines`, which also breaks at characters that Markdown takes for text.
_LINE = re.compile(r"[^\r\n]*+(?:\r\n?|\n)|[^\r\n]+")


class Page:
    def __init__(self, text: str) -> None:
        self._mark = _BOM if text.startswith(_BOM) else ""
        self._ended: list[str] = _LINE.findall(text.removeprefix(_BOM))
        self._lines = [line.rstrip("\r\n") for line in self._ended]
        self._newline = found[0] if (found := re.search(r"\r\n?|\n", text)) else "\n"
        self._index = next((number for number, line in enumerate(self._lines) if line.startswith(_INDEX)), -1)
        self.passages = [
            passage._replace(fixed=passage.fixed or self._index in passage.lines)
            for passage in outline.passages(self._lines)
        ]
        self._definitions = outline.definitions(self.passages)

    def body(self, passages: Iterable[Passage]) -> str:
        """With a copy of each link definition that it uses."""
        text = "\n".join(self._apart(sorted(outline.line_numbers(passages)))).strip("\n")
        labels = dict.fromkeys(re.findall(r"\[[^\[\]]+\]", text.lower()))
        return "\n\n".join([text, *(self._definitions[label] for label in labels if label in self._definitions)])

    def _apart(self, numbers: Sequence[int]) -> Iterator[str]:
        """A passage that stays behind takes its blank line along, without which the next would join the one before."""
        for previous, number in pairwise([*numbers[:1], *numbers]):
            line = self._lines[number]
            continues_list = line.startswith(("- ", "* ", "+ ")) and self._lines[number - 1].strip()
            if number > previous + 1 and self._lines[previous].strip() and line.strip() and not continues_list:
                yield ""
            yield line

    def remainder(self, placements: Sequence[Placement], folder: str, names: Sequence[str]) -> str:
        moved = [passage for placement in placements for passage in placement.moved]
        spans = {passage.lines for passage in moved}
        staying = (passage for passage in self.passages if passage.lines not in spans and passage.text.strip())
        gone = outline.line_numbers(moved) - outline.line_numbers(staying)
        kept = {number: line for number, line in enumerate(self._ended) if number not in gone}
        if self._index >= 0:
            earlier = re.findall(r"(?<=[:,] )([\w-]+)\.md\b", self._lines[self._index])
            kept[self._index] = self._index_line(folder, [*earlier, *names])
        else:
            # Before the first section, so that the index is not read as part of one.
            first = next(part.headings[0].lines[0] for part, *_ in placements if part.headings)
            spacer = self._newline if first and self._lines[first - 1].strip() else ""
            kept[first] = spacer + self._index_line(folder, names) + self._newline + kept.get(first, "")
        return self._mark + self._spaced(kept)

    def _index_line(self, folder: str, names: Iterable[str]) -> str:
        files = ", ".join(f"{name}.md" for name in dict.fromkeys(names))
        return (
            f"{_INDEX} `{folder}/`. Read any that your task needs and you have not been given: {files}{self._newline}"
        )

    def _spaced(self, kept: dict[int, str]) -> str:
        """One blank line stands where text was cut out, so that its neighbours neither merge nor drift apart."""
        pieces: list[str] = []
        at_cut = False
        for number, line in sorted(kept.items()):
            at_cut |= bool(pieces) and number - 1 not in kept
            if at_cut and not line.strip():
                continue
            if at_cut and pieces[-1].strip() and not pieces[-1].endswith(self._newline * 2):
                pieces.append(self._newline)
            pieces.append(line)
            at_cut = False
        return "".join(pieces)
