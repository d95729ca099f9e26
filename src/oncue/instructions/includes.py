"""Following `@path` references from file to file."""

import os
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from oncue.instructions.fence import Fence
from oncue.instructions.items import Item
from oncue.instructions.references import Document, Reference
from oncue.instructions.texts import is_markdown, read_text
from oncue.problems import Problem, Refusal
from oncue.store.places import resolve, shorten
from oncue.store.watch import Watch

_MOST_SKIPS = 1_000


class Origin(NamedTuple):
    """A text whose references are to be followed."""

    path: str
    real_path: str
    text: str
    base: str
    roots: tuple[str, ...]  # allowed unless the settings say otherwise; what it includes inherits them
    depth: int = 0


class Included(NamedTuple):
    path: str
    real_path: str
    text: str
    parent: str
    excluded: bool  # by its own saved exclusion
    sent: bool  # neither it nor anything above it is excluded

    def item(self, head: Item, in_context: bool, cwd: str, home: str) -> Item:
        """`head` is the file or rule from which the includes began."""
        why = f"included by {shorten(self.parent, cwd, home)}"
        item = Item(self.path, self.real_path, "include", head.group, self.text, why, self.parent, self.excluded)
        return item._replace(standing=head.standing, in_context=in_context)


class Skip(NamedTuple):
    reference: str
    file: str
    line: int
    reason: str
    is_fault: bool  # the writer surely meant it to be included, so the user is told unasked

    @property
    def problem(self) -> Problem:
        message = f"@{self.reference} is not included: {self.reason}. `oncue context includes` shows more."
        return Problem(self.file, self.line, "warning", message)


class Expansion(NamedTuple):
    files: tuple[Included, ...] = ()  # depth first
    skips: tuple[Skip, ...] = ()


class Includer:
    """One walk, with one budget, in which no file is taken twice."""

    def __init__(self, fence: Fence, excluded: frozenset[str], home: str, watch: Watch) -> None:
        self.skips: list[Skip] = []
        self._fence = fence
        self._excluded = excluded
        self._home = home
        self._watch = watch
        self._seen: set[str] = set()
        self._room = 0
        self._children: dict[str, list[Included]] = {}

    def follow(self, origins: Sequence[Origin]) -> None:
        """What is switched off comes last, so that it takes neither a file nor room from what is sent."""
        self._seen.update(origin.real_path for origin in origins)
        dormant = [origin for origin in origins if origin.real_path in self._excluded]
        self._room = self._fence.max_bytes
        for origin in origins:
            if origin.real_path not in self._excluded:
                self._descend(origin, dormant)
        self._room = self._fence.max_bytes
        for origin in dormant:
            self._descend(origin, None)

    def under(self, real_path: str) -> Iterator[Included]:
        waiting = self._children.get(real_path, [])[::-1]
        while waiting:
            yield (file := waiting.pop())
            waiting += self._children.get(file.real_path, [])[::-1]

    def _descend(self, origin: Origin, dormant: list[Origin] | None) -> None:
        """`dormant` collects the excluded files on the way. It is None below such a file."""
        live = dormant is not None
        stack = [self._taken_from(origin, live)]
        while stack:
            child = next(stack[-1], None)
            if child is None:
                stack.pop()
            elif dormant is not None and child.real_path in self._excluded:
                dormant.append(child)
            else:
                stack.append(self._taken_from(child, live))

    def _taken_from(self, origin: Origin, live: bool) -> Iterator[Origin]:
        document = Document(origin.text)
        skipped = 0
        for reference in document.references():
            # The name on disk is UTF-8, as it is for the host, whatever the locale.
            path = resolve(os.fsdecode(reference.path.encode(errors="replace")), origin.base, self._home)
            if not (reference.is_include or os.path.isfile(path)) or document.hides(reference):
                continue
            try:
                yield self._take(path, reference, origin, live)
            except Refusal as refusal:
                reason = str(refusal)
                is_fault = live and _is_fault(reference, reason)
                self.skips.append(Skip(reference.path, origin.path, reference.line, reason, is_fault))
                if (skipped := skipped + 1) == _MOST_SKIPS:
                    reason = f"{_MOST_SKIPS:,} references of this file were skipped, so the rest are not tried"
                    self.skips[-1] = self.skips[-1]._replace(reason=reason, is_fault=live)
                    return

    def _take(self, path: str, reference: Reference, origin: Origin, live: bool) -> Origin:
        if not reference.is_include:
            raise Refusal("not at the start of a line" if is_markdown(path) else "not a .md file")
        self._watch.note(path)
        real_path = os.path.realpath(path)
        text = self._read(path, real_path, origin)
        excluded = real_path in self._excluded
        if not excluded:
            if (size := len(text.encode())) > self._room:
                raise Refusal(f"over the size limit (maxBytes is {self._fence.max_bytes:,})")
            self._room -= size
        self._seen.add(real_path)
        file = Included(path, real_path, text, origin.real_path, excluded, live and not excluded)
        self._children.setdefault(origin.real_path, []).append(file)
        return Origin(path, real_path, text, os.path.dirname(real_path), origin.roots, origin.depth + 1)

    def _read(self, path: str, real_path: str, origin: Origin) -> str:
        if real_path in self._seen:
            raise Refusal("duplicate")
        if objection := self._fence.objection(path, real_path, origin.roots):
            raise Refusal(objection)
        if not is_markdown(real_path):
            raise Refusal("a link to something other than a .md file")
        if origin.depth >= self._fence.max_depth:
            raise Refusal(f"over the depth limit (maxDepth is {self._fence.max_depth})")
        text = read_text(real_path)
        if not text.strip():
            raise Refusal("empty")
        return text


def _is_fault(reference: Reference, reason: str) -> bool:
    # "@alice keeps README.md" has the form of a path with spaces.
    may_be_prose = reason == "missing" and " " in reference.path
    return reference.is_include and reason not in ("duplicate", "empty") and not may_be_prose
