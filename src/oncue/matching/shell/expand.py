"""Expands words as the shell would, as far as the text alone allows."""

import re
from collections.abc import Callable, Iterable

from oncue.matching.shell import marks
from oncue.matching.shell.builtins import DECLARATIONS
from oncue.matching.shell.scope import Scope, Stream
from oncue.matching.shell.syntax import Array, Part, Simple, Substitution, Variable, Word

ASSIGNMENT = re.compile(r"[A-Za-z_](?:\w|\\\n)*+(?:\[[^\]]*\])?\+?(?:\\\n)*+=")
_MAX_BRACE_FIELDS = 1024
_MAX_BRACES = 8

_BRACE_MARKS = marks.LEFT_BRACE + marks.COMMA + marks.RIGHT_BRACE + "\ufdef"
# bracex must see the live braces as braces, and must not see quoted ones or backslashes.
_SWAP_BRACES = str.maketrans(_BRACE_MARKS + "{,}\\", "{,}\\" + _BRACE_MARKS)
_PLAIN_BRACES = str.maketrans(_BRACE_MARKS[:3], "{,}")
_BLANKS = re.compile(r"[ \t\n]+")


class Expander:
    """`substitute` follows a substitution and returns its output; `afford` says whether so much text may be made."""

    def __init__(
        self, scope: Scope, substitute: Callable[[Substitution], str], afford: Callable[[int], bool], fed: list[Stream]
    ) -> None:
        self.fed = fed  # The output of each substitution so far.
        self._scope = scope
        self._substitute = substitute
        self._afford = afford

    def command(self, simple: Simple) -> tuple[list[Word], list[str], list[Word]]:
        """The assignments before the program, not yet expanded; the other fields; and the word that each came from."""
        assignments: list[Word] = []
        argv: list[str] = []
        places: list[Word] = []
        for word in simple.words:
            assigns = (not argv or argv[0] in DECLARATIONS) and ASSIGNMENT.match(simple.source, word.start, word.end)
            if assigns and not argv:
                assignments.append(word)
            else:
                fields = [self.text(word.parts)] if assigns else self.fields(word)
                argv += fields
                places += [word] * len(fields)
        return assignments, argv, places

    def fields(self, word: Word) -> list[str]:
        first = word.parts[0] if len(word.parts) == 1 else None
        if isinstance(first, str) and first.isascii():
            return [first]
        text = self._join(word.parts, split=True)
        if not text:
            return [""] if "" in word.parts and not any(map(_is_list, word.parts)) else []
        return [field for choice in self._braces(text) for field in choice.split(marks.GAP) if field]

    def text(self, parts: Iterable[Part]) -> str:
        """The value of an assignment, a here-string or a heredoc, none of which is split into fields."""
        plain = [part.translate(_PLAIN_BRACES) if isinstance(part, str) else part for part in parts]
        text = self._join(plain, split=False)
        return text if any(isinstance(part, Array) for part in plain) else text.replace(marks.GAP, " ")

    def _join(self, parts: Iterable[Part], split: bool) -> str:
        return "".join([part if isinstance(part, str) else self._part(part, split) for part in parts])

    def _part(self, part: Variable | Substitution | Array, split: bool) -> str:
        if isinstance(part, Array):
            items = marks.GAP.join(field for item in part.items for field in self.fields(item))
            return f"={marks.GAP}{items}" if part.appends else f"={items}"
        value = self._variable(part) if isinstance(part, Variable) else self._substitute(part)
        if value is None or not self._afford(len(value)):
            return marks.unknown(part.written)
        if split and not part.quoted:
            return marks.with_live_globs(_BLANKS.sub(marks.GAP, value))
        return value if _is_list(part) else value.replace(marks.GAP, " ")

    def _variable(self, variable: Variable) -> str | None:
        operation = self._join(variable.inner, split=False)
        value = self._scope.value(variable.name)
        if value is None:
            return None
        value = value.lstrip(marks.GAP)  # Left by `+=` on an empty array.
        if operation in ("[@]", "[*]"):
            return value
        if variable.name not in ("@", "*"):
            value = value.partition(marks.GAP)[0]  # Of an array, the first item.
        if not operation:
            return value
        if default := re.match(r":?[-=?]", operation):
            value = value or (operation[default.end() :] if default[0] in (":-", ":=") else "")
            if default[0] == ":=":
                self._scope.variables[variable.name] = value
            return value
        return None

    def _braces(self, text: str) -> list[str]:
        if marks.LEFT_BRACE not in text or (marks.COMMA not in text and ".." not in text):
            return [text.translate(_PLAIN_BRACES)]
        import bracex

        if text.count(marks.LEFT_BRACE) <= _MAX_BRACES:
            choices = []
            try:
                for choice in bracex.iexpand(text.translate(_SWAP_BRACES), limit=_MAX_BRACE_FIELDS):
                    if not self._afford(len(choice) + 1):
                        break
                    choices.append(choice.translate(_SWAP_BRACES).translate(_PLAIN_BRACES))
                else:
                    return choices
            except (bracex.ExpansionLimitException, ValueError, OverflowError):
                pass
        start, end = text.index(marks.LEFT_BRACE), text.rfind(marks.RIGHT_BRACE) + 1
        if end <= start:
            return [text.translate(_PLAIN_BRACES)]
        return [(text[:start] + marks.unknown(marks.as_text(text[start:end])) + text[end:]).translate(_PLAIN_BRACES)]


def _is_list(part: Part) -> bool:
    """Whether it gives a field for each item, even in quotes."""
    return isinstance(part, Variable) and "@" in part.written
