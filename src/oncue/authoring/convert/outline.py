"""An instruction file as passages under headings. Every line belongs to a passage or a heading, and none is changed."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, pairwise
from typing import Literal, NamedTuple, TypeAlias

Kind: TypeAlias = Literal["heading", "text", "item", "code", "break", "fixed"]

_FRONTMATTER = re.compile(r"---[ \t]*\n(?=[\w-]+:).*?\n---[ \t]*(?:\n|\Z)", re.DOTALL)
_TAG = re.compile(r"<(/?)([A-Za-z][\w-]*)(?:[ \t][^<>]*)?>[ \t]*$")
_COMMENT = re.compile(r"<!--.*-->[ \t]*$")
_DEFINITION = re.compile(r" {0,3}\[([^\]]+)\]:[ \t]*\S")


class Heading(NamedTuple):
    """A Markdown heading, or a pair of tags such as `<TESTING>` on lines of their own."""

    title: str
    level: int  # 0 for tags
    lines: tuple[int, ...]


class Passage(NamedTuple):
    """The least that can move: a paragraph, table or list item, with the code or list that it introduces."""

    lines: range
    trail: tuple[Heading, ...]  # outermost first
    text: str
    prose: str  # the text without its code blocks
    code: tuple[tuple[str, str], ...]  # the language and text of each block
    fixed: bool  # frontmatter, a comment or a link's definition, which means something only where it is


class _Block(NamedTuple):
    line: int
    kind: Kind
    title: str = ""
    level: int = 0


class _Code(NamedTuple):
    lines: range
    language: str
    text: str


def passages(lines: Sequence[str]) -> list[Passage]:
    """`lines` have no line endings."""
    found = _FRONTMATTER.match("\n".join(lines))
    above = found[0].rstrip("\n").count("\n") + 1 if found else 0
    body = [""] * above + list(lines[above:])
    # Markdown takes all that follows a tag for HTML, headings and lists too, so the parser does not get the tags.
    blocks, code = _parsed(["" if _TAG.match(line) else line for line in body])
    in_code = {number: block for block in code for number in block.lines}
    outside = [(number, line) for number, line in enumerate(body) if number not in in_code]
    tags = _paired_tags(outside)
    starts = {block.line: block for block in blocks}
    starts |= {number: _Block(number, "fixed") for number, line in outside if _DEFINITION.match(line)}
    starts |= {number: _Block(number, "heading") for number in tags}
    starts |= {0: _Block(0, "fixed")} if above else {}
    return [
        _passage(span, trail, kind, lines, in_code)
        for span, trail, kind in _joined(_spans(sorted(starts.values()), tags, lines), lines)
    ]


def line_numbers(chosen: Iterable[Passage]) -> set[int]:
    """The passages' own lines, and those of the headings above them."""
    numbers: set[int] = set()
    for passage in chosen:
        numbers.update(passage.lines, *(heading.lines for heading in passage.trail))
    return numbers


def definitions(chosen: Iterable[Passage]) -> dict[str, str]:
    """The `[label]: target` lines, by the label as a link writes it."""
    found = (_DEFINITION.match(passage.text) for passage in chosen if passage.fixed)
    return {f"[{match[1].lower()}]": match.string.strip() for match in found if match}


def _parsed(lines: Sequence[str]) -> tuple[list[_Block], list[_Code]]:
    import pyromark

    offsets = list(accumulate((len(line.encode()) + 1 for line in lines), initial=0))
    blocks, code = [], []
    depth = 0
    for event, place in pyromark.events_with_range("\n".join(lines), options=pyromark.Options.ENABLE_TABLES):
        first = bisect_right(offsets, place["start"]) - 1
        match event:
            case {"Start": {"Heading": {"level": level}}} if depth == 0:
                blocks.append(_Block(first, "heading", lines[first].strip("# \t"), int(level[1])))
            case {"Start": {"CodeBlock": style}}:
                span = range(first, bisect_right(offsets, place["end"] - 1))
                language = "".join(style["Fenced"].lower().split()[:1]) if isinstance(style, dict) else ""
                inner = (lines[number] for number in span if not lines[number].lstrip().startswith(("```", "~~~")))
                code.append(_Code(span, language, "\n".join(inner)))
                if depth == 0:
                    blocks.append(_Block(first, "code"))
            case {"Start": "Item"} if depth == 1:
                blocks.append(_Block(first, "item"))
            case {"Start": _} if depth == 0:
                blocks.append(_Block(first, "fixed" if _COMMENT.match(lines[first]) else "text"))
            case "Rule" if depth == 0:
                blocks.append(_Block(first, "break"))
        depth += ("Start" in event) - ("End" in event)
    return list({block.line: block for block in blocks}.values()), code


def _paired_tags(lines: Iterable[tuple[int, str]]) -> dict[int, Heading]:
    """By the line of each tag."""
    tags = {}
    opened: dict[str, list[int]] = {}
    for number, line in lines:
        if (tag := _TAG.match(line)) and not tag[1]:
            opened.setdefault(tag[2], []).append(number)
        elif tag and opened.get(tag[2]):
            first = opened[tag[2]].pop()
            tags[first] = tags[number] = Heading(tag[2].replace("_", " "), 0, (first, number))
    return tags


_Span: TypeAlias = tuple[range, tuple[Heading, ...], Kind]
_DEEPEST = 32


def _spans(blocks: list[_Block], tags: dict[int, Heading], lines: Sequence[str]) -> Iterator[_Span]:
    trail: tuple[Heading, ...] = ()
    for block, following in pairwise([*blocks, _Block(len(lines), "fixed")]):
        span = range(block.line, following.line)
        if block.kind != "heading":
            yield span, trail, block.kind
        elif (tag := tags.get(block.line)) is None:
            while trail and trail[-1].level >= block.level:
                trail = trail[:-1]
            trail = (*trail, Heading(block.title, block.level, tuple(span)))
        elif block.line == tag.lines[0]:
            # Tags divide a file more strongly than the headings that happen to come before them.
            trail = (*(outer for outer in trail[:_DEEPEST] if outer.level <= 1), tag)
            yield span[1:], trail, "break"
        else:
            yield span[:0], trail, "break"
            trail = trail[: trail.index(tag)] if tag in trail else trail
            yield span[1:], trail, "break"


def _joined(spans: Iterable[_Span], lines: Sequence[str]) -> list[_Span]:
    joined: list[_Span] = []
    introduces = False
    for span, trail, kind in spans:
        if not span:
            continue
        before = joined[-1] if joined and joined[-1][1] == trail and joined[-1][0].stop == span.start else None
        if before and before[2] != "fixed" and (kind in ("code", "break") or (introduces and kind == "item")):
            joined[-1] = range(before[0].start, span.stop), trail, before[2]
        else:
            joined.append((span, trail, kind))
            last = "".join(lines[span.start : span.stop]).rstrip("*_ \t")
            introduces = kind == "text" and last.endswith((":", "："))
    return joined


def _passage(
    span: range, trail: tuple[Heading, ...], kind: Kind, lines: Sequence[str], in_code: dict[int, _Code]
) -> Passage:
    blocks = {block.lines: (block.language, block.text) for number in span if (block := in_code.get(number))}
    prose = "\n".join(lines[number] for number in span if number not in in_code)
    text = "\n".join(lines[span.start : span.stop])
    return Passage(span, trail, text, prose, tuple(blocks.values()), kind == "fixed")
