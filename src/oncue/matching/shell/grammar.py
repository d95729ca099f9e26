"""Parses an outline with tree-sitter-bash, and puts the simple commands back into the tree."""

from __future__ import annotations

from functools import cache
from typing import TYPE_CHECKING

from oncue.matching.shell.syntax import MAX_DEPTH, Group, Node, Simple

if TYPE_CHECKING:
    import tree_sitter

MAX_COMMANDS = 10_000


class _UnreadableError(Exception):
    pass


def build_tree(outline: bytearray, pieces: dict[int, Simple]) -> tuple[Node, bool]:
    """The tree and True, or else the commands one after another and False."""
    if outline == b"c ":
        return pieces[0], True
    if len(pieces) <= MAX_COMMANDS:
        root = _parser().parse(bytes(outline) + b"\n").root_node
        try:
            if not root.has_error:
                return _convert(root, pieces, 0), True
        except _UnreadableError:
            pass
    return Group("sequence", tuple(pieces.values())), False


@cache
def _parser() -> tree_sitter.Parser:
    import tree_sitter
    import tree_sitter_bash

    return tree_sitter.Parser(tree_sitter.Language(tree_sitter_bash.language()))


def _convert(node: tree_sitter.Node, pieces: dict[int, Simple], depth: int) -> Node:
    kind = node.type
    if kind in ("command", "word", "extglob_pattern"):
        # Anything longer than `c` is a stray keyword that tree-sitter took for a program, or two commands run together.
        if node.end_byte - node.start_byte != 1 or node.start_byte not in pieces:
            raise _UnreadableError
        piece = pieces[node.start_byte]
        return piece if kind == "command" else Group("header", (), piece)
    if depth > MAX_DEPTH:
        raise _UnreadableError
    children: list[Node] = []
    alternatives = []
    for child in _flattened(node):
        if child.type == "&" and children:
            children[-1] = Group("subshell", (children[-1],))
        elif child.type in ("elif_clause", "else_clause", "case_item"):
            alternatives.append(_convert(child, pieces, depth + 1))
        elif child.is_named and child.type != "variable_name":
            children.append(_convert(child, pieces, depth + 1))
    if kind in ("if_statement", "case_statement") or (kind == "list" and b"||" in (node.text or b"")):
        alternatives.append(Group("sequence", ()))  # Even where all succeeds, a part may not run.
    group = _group(kind, tuple(children), alternatives)
    if kind in ("subshell", "compound_statement", "do_group", "if_statement", "case_statement"):
        return _with_redirects(group, pieces.get(node.end_byte - 1))
    if kind in ("for_statement", "while_statement") and isinstance(body := children[-1], Group):
        # What follows `done` applies to the whole loop, its condition included.
        return _group(kind, (*children[:-1], body._replace(redirects=())), [])._replace(redirects=body.redirects)
    return group


def _with_redirects(group: Group, closer: Simple | None) -> Group:
    if closer is None:
        raise _UnreadableError
    return group._replace(redirects=tuple(closer.redirects))


def _group(kind: str, children: tuple[Node, ...], alternatives: list[Node]) -> Group:
    if kind in ("list", "if_statement", "case_statement"):
        return Group("choice", (Group("sequence", children), *alternatives))
    if kind == "while_statement":
        return Group("while", (Group("sequence", children),))
    if kind in ("for_statement", "function_definition") and isinstance(header := children[0], Group):
        return Group("loop" if kind == "for_statement" else "function", children[1:], header.head)
    if kind == "pipeline":
        return Group("pipeline", children)
    return Group("subshell" if kind == "subshell" else "sequence", children)


def _flattened(node: tree_sitter.Node) -> list[tree_sitter.Node]:
    """A node's children. A long chain is nested as deep as it is long, so it is unrolled without recursion."""
    kind = node.type
    if kind not in ("list", "pipeline"):
        return node.children
    links = []
    pending = [node]
    while pending:
        link = pending.pop()
        if link.type == kind:
            pending += reversed(link.named_children)
        else:
            links.append(link)
    return links
