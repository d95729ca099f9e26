"""Text in; the frontmatter's tree and the body out. Faults are raised as `Mistake`."""

import re
from typing import TYPE_CHECKING, NamedTuple

from oncue.problems import shown
from oncue.rules.nodes import MAX_DEPTH, TOO_DEEP, Entry, Items, Map, Mistake, Node, Scalar
from oncue.rules.outline import STRAY_INDENT, Outline

if TYPE_CHECKING:
    import yaml

MAX_BYTES = 64 * 1024


class Document(NamedTuple):
    fields: Map
    body: str  # trimmed, with LF line endings
    body_line: int


class Sections(NamedTuple):
    head: str  # the rest of the file, if the frontmatter is never closed
    head_line: int
    tail: str | None  # None if the frontmatter is never closed


def parse(text: str) -> Document | None:
    """None for a file without frontmatter."""
    sections = split(text)
    if sections is None:
        return None
    head, head_line, tail = sections
    if tail is None:
        raise Mistake(head_line - 1, "The frontmatter is never closed. Add a line of `---` after its last key.")
    if len(head.encode(errors="replace")) > MAX_BYTES:
        raise Mistake(head_line - 1, f"The frontmatter is over {MAX_BYTES // 1024} KB. Split it into several files.")
    skipped = tail.count("\n", 0, len(tail) - len(tail.lstrip()))
    return Document(parse_fields(head, head_line), tail.strip(), head_line + head.count("\n") + skipped)


def with_plain_newlines(text: str) -> str:
    return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def split(text: str) -> Sections | None:
    text = with_plain_newlines(text)
    opener = re.match(r"(\s*+)-{3,}+[^\S\n]*+(?:#.*)?\n", text)
    if opener is None:
        return None
    start, line = opener.end(), opener[0].count("\n") + 1
    # An indented `---` may be part of a long value, so it closes only where no other line does.
    closer = re.compile(r"^(?:-{3,}|\.\.\.[ \t]*$)(?:[ \t]+#.*)?", re.M).search(text, start)
    if closer is None or opener[1].endswith((" ", "\t")):
        closer = re.compile(r"^[ \t]*+-{3,}+[ \t]*+$", re.M).search(text, start)
    if closer is None:
        return Sections(text[start:], line, None)
    return Sections(text[start : closer.start()], line, text[closer.end() :])


def parse_fields(head: str, first_line: int) -> Map:
    import yaml

    # Text pasted from a web page has no-break spaces, which would keep a pattern from ever matching.
    outline = Outline(head.replace("\xa0", " "), first_line)
    try:
        root = yaml.compose(outline.write(), Loader=yaml.CBaseLoader)
    except yaml.MarkedYAMLError as error:
        # The outline has no scalars left to get wrong, so what remains is the layout.
        raise Mistake(first_line + (error.problem_mark.line if error.problem_mark else 0), STRAY_INDENT) from None
    tree = _tree(root, outline, 1) if root else Map(first_line, ())
    if not isinstance(tree, Map):
        raise Mistake(tree.line, "The frontmatter is a list. Write it as `key: value` lines.")
    return tree


def _tree(node: "yaml.Node", outline: Outline, depth: int) -> Node:
    line = outline.first_line + node.start_mark.line
    if isinstance(node.value, str):
        if " " in node.value or "\n" in node.value:  # YAML folded a stray line into the value above it
            stray = re.findall(r"\d+", node.value)[1:2]
            raise Mistake(outline.scalars[int(stray[0])].line if stray else line + 1, STRAY_INDENT)
        return outline.scalars[int(node.value)] if node.value else Scalar(line, "")
    if depth > MAX_DEPTH:
        raise Mistake(line, TOO_DEEP)
    if node.tag.endswith("seq"):
        return Items(line, tuple([_tree(item, outline, depth + 1) for item in node.value]))
    entries: dict[str, Entry] = {}
    for key_node, value in node.value:
        key = outline.scalars[int(key_node.value)]
        if key.text in entries:
            first = entries[key.text].line
            raise Mistake(key.line, f"{shown(key.text)} is already set on line {first}. Keep one, or use a list.")
        entries[key.text] = Entry(key.line, key.text, _tree(value, outline, depth + 1))
    return Map(line, tuple(entries.values()))
