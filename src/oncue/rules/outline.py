"""Rewrites frontmatter, line for line, as strict YAML in which every scalar is a number.

People write two dialects: YAML, and the line-based one of Cursor and No More Agents Dot MD. They agree on structure and
differ on scalars. So scalars are read here and set aside, and the YAML parser gets only the structure.
"""

import re

from oncue.problems import shown
from oncue.rules.nodes import MAX_DEPTH, TOO_DEEP, Mistake, Scalar
from oncue.rules.scalars import QUOTED, Flow, key_name, opens_collection, plain, quoted, without_comment

STRAY_INDENT = "This line is indented differently from its neighbours. Line it up with the keys or items beside it."

_KEY = rf"({QUOTED}|\w[\w.-]*+|<<)\s*+:"
# In a list, `- db:reset` is text. Alone on a line, so are `https://...` and `C:\...`.
_SPACED_KEY = _KEY + r"(?:\s+|$)"
_TIGHT_KEY = _KEY + r"(?!//|\\)\s*"
_TOP_KEY = rf"""({QUOTED}|[^\s:"'\[{{][^:]*+)\s*+:\s*"""


class Outline:
    def __init__(self, text: str, first_line: int) -> None:
        self.text, self.first_line = text, first_line
        self.lines = text.split("\n")
        self.scalars: list[Scalar] = []
        self.row = 0
        self.offset = 0  # where the current row starts in the text

    def write(self) -> str:
        written = [""] * len(self.lines)
        margin = parent = -1
        while self.row < len(self.lines):
            row, line = self.row, self.lines[self.row]
            if _has_content(line):
                margin = _indent(line) if margin < 0 else margin
                written[row], parent = self._line(line, margin, parent)
            self._advance(1)
        return "\n".join(written)

    @property
    def _number(self) -> int:
        return self.first_line + self.row

    def _advance(self, rows: int) -> None:
        for _ in range(rows):
            self.offset += len(self.lines[self.row]) + 1
            self.row += 1

    def _keep(self, scalar: Scalar) -> str:
        self.scalars.append(scalar)
        return str(len(self.scalars) - 1)

    def _line(self, line: str, margin: int, parent: int) -> tuple[str, int]:
        """The line's outline, and the column of the key or dash that still waits for its value, or -1."""
        rest, column = line.strip(), _indent(line)
        if column < margin:
            raise Mistake(self._number, STRAY_INDENT)
        if rest[0] == "-" and (dashes := re.match(r"(?:-(?:\s+|$))+", rest)):
            return self._item(" " * column + dashes[0], rest[dashes.end() :])
        if key := re.match(_TOP_KEY if column == margin else _TIGHT_KEY, rest):
            return self._entry(" " * column, key, column)
        if 0 <= parent < column:
            return " " * column + self._value(rest, parent, alone=True), -1
        fix = "Write it as `key: value`, or move it below the closing `---`."
        raise Mistake(self._number, f"{shown(rest)} is not a key with a value. {fix}")

    def _item(self, dashes: str, rest: str) -> tuple[str, int]:
        if dashes.count("-") > MAX_DEPTH:
            raise Mistake(self._number, TOO_DEEP)
        lead, dash = re.sub(r"\s", " ", dashes.expandtabs(4)), dashes.expandtabs(4).rindex("-")
        if not without_comment(rest):
            return lead, dash
        key = re.match(_TIGHT_KEY, rest) or re.match(_SPACED_KEY, rest)
        below = [_indent(line) for line in self._deeper(dash) if _starts_node(line)] if key else []
        if not key or not (below or re.match(_SPACED_KEY, rest)):
            return lead + self._value(rest, dash), -1
        # An item's later keys may stand at any depth, so its first key moves to meet them.
        if below and (below[0] > min(below) or without_comment(rest[key.end() :])[:1] not in ("", "|", ">")):
            lead = lead.ljust(min(below))
        return self._entry(lead, key, len(lead))

    def _entry(self, lead: str, key: re.Match[str], column: int) -> tuple[str, int]:
        lead += self._keep(key_name(key[1], self._number)) + ": "
        rest = key.string[key.end() :]
        return (lead + self._value(rest, column), -1) if without_comment(rest) else (lead, column)

    def _deeper(self, column: int) -> list[str]:
        """The lines that follow, as far as they are indented past the column."""
        end = last = self.row + 1
        while end < len(self.lines) and (_indent(self.lines[end]) > column or not _has_content(self.lines[end])):
            end += 1
            last = end if _indent(self.lines[end - 1]) > column and self.lines[end - 1].strip() else last
        return self.lines[self.row + 1 : last]

    def _value(self, rest: str, column: int, alone: bool = False) -> str:
        if rest[0] in "\"'":
            return self._quoted(rest, column)
        if opens_collection(rest, 0):
            return self._flow(rest)
        if rest[0] in "|>" and re.fullmatch(r"[|>][-+1-9]{0,2}", without_comment(rest)):
            return self._keep(self._block(rest[0], column))
        scalar = self._plain(rest, column)
        bullet = alone and re.match(r"-\w|-\*|[*+•–]\s", rest)
        return self._keep(scalar._replace(doubtful=True) if bullet else scalar)

    def _start(self, rest: str) -> int:
        return self.offset + len(self.lines[self.row].rstrip()) - len(rest)

    def _flow(self, rest: str) -> str:
        flow = Flow(self.text, self._start(rest), self._number, self.scalars)
        outline = flow.collection()
        self._advance(flow.line - self._number)
        if after := without_comment(self.text[flow.at : self.offset + len(self.lines[self.row])].strip()):
            fix = "Remove it, or put the whole value in single quotes."
            raise Mistake(self._number, f"{shown(after)} follows the closing bracket. {fix}")
        return outline

    def _quoted(self, rest: str, column: int) -> str:
        number = self._number
        first = re.match(QUOTED, rest)
        if first and not without_comment(rest[first.end() :].lstrip()):
            return self._keep(quoted(first[0], number))
        if first is None:
            return self._keep(self._quoted_lines(rest, column))
        whole = without_comment(rest) if rest[-1] != rest[0] else rest
        if re.fullmatch(rf"(?:(?:{QUOTED})\s*(?:,\s*|$))+", whole):
            return Flow(f"[{whole}]", 0, number, self.scalars).collection()
        if whole[-1] == whole[0] and not re.match(r"[\s,]", rest[first.end()]):  # 'don't', "say "no" twice"
            return self._keep(quoted(whole, number))
        return self._keep(self._plain(rest, column))

    def _quoted_lines(self, rest: str, column: int) -> Scalar:
        number = self._number
        if found := re.compile(rf"({QUOTED})[ \t]*(?:#.*)?$", re.M).match(self.text, self._start(rest)):
            later = found[1].split("\n")[1:]
            if not any(_indent(line) <= column and _starts_node(line) for line in later):
                self._advance(len(later))
                return quoted(found[1], number)
        raise Mistake(number, f"A quote is never closed. Add the closing {rest[0]}, and double a backslash before it.")

    def _plain(self, rest: str, column: int) -> Scalar:
        number, parts = self._number, [without_comment(rest)]
        if (alias := re.fullmatch(r"[*&](\w+)", parts[0])) and all(mark + alias[1] in self.text for mark in "*&"):
            raise Mistake(number, "YAML anchors and aliases are not supported. Write the value out in each place.")
        for line in self._deeper(column):
            self._advance(1)
            if re.match(_TIGHT_KEY, line.strip()):
                raise Mistake(self._number, STRAY_INDENT)
            if not line.lstrip().startswith("#"):
                parts.append(without_comment(line.strip()))
        return plain("\n".join(parts).rstrip(), number)

    def _block(self, style: str, column: int) -> Scalar:
        number, margin, lines = self._number, None, []
        for line in self._deeper(column):
            self._advance(1)
            if margin is None and line.strip():
                margin = line[: len(line) - len(line.lstrip())]
            if line.startswith(margin or "") or not line.strip():
                lines.append(line[len(margin or "") :].rstrip())
            elif _has_content(line):
                raise Mistake(self._number, STRAY_INDENT)
        text = "\n".join(lines).strip("\n")
        if style == ">":
            text = re.sub(r"(?m)^(\S.*)\n(\n*)(?=\S)", lambda line: line[1] + (line[2] or " "), text)
        return Scalar(number, text, True)


def _has_content(line: str) -> bool:
    return line.lstrip()[:1] not in ("", "#")


def _starts_node(line: str) -> bool:
    return re.match(_TIGHT_KEY + r"|-(?:\s|$)", line.strip()) is not None


def _indent(line: str) -> int:
    return len(line[: len(line) - len(line.lstrip())].expandtabs(4))
