"""Notices where bash may run something other than what following the text has found."""

import re
from collections.abc import Iterable, Set

from oncue.matching.shell import marks
from oncue.matching.shell.scope import Scope, items_of
from oncue.matching.shell.syntax import Variable, Word

# These expand some arguments a second time, so that quotes do not keep a substitution from running.
_EVALUATING = frozenset(["let", "[[", "[", "test", "read", "unset", "printf", "declare", "typeset", "local", "compgen"])
_EVALUATED = re.compile(r"\w\[|^\w+\+?=\(|^(?:PS4|BASH_ENV)=")
_QUOTED_ARRAY = re.compile(r"\w+\+?=\(")
# References to other variables, and changes of case.
_ATTRIBUTES = frozenset(["-n", "-l", "-u", "-c"])


def hides_code(word: str, anywhere: bool = False) -> bool:
    """Whether an expanded word still holds a substitution, in a place where bash may yet run it."""
    if "$(" not in word and "`" not in word:
        return False
    text = marks.as_text(marks.replace_unknown(word, ""))
    place = _EVALUATED.search(text)
    rest = text if anywhere else text[place.end() :] if place else ""
    return "$(" in rest or "`" in rest


def is_opaque(program: str, args: list[str], flags: Set[str]) -> bool:
    if program.find("[") > 0:
        return True  # `a[1 + 1]=x` is one word to bash, and the program follows it.
    if program not in _EVALUATING or (program == "printf" and "-v" not in flags):
        return False
    if program in ("declare", "typeset", "local") and (flags & _ATTRIBUTES or any(map(_QUOTED_ARRAY.match, args))):
        return True
    return any(hides_code(arg, anywhere=program == "compgen") for arg in args)


class Names:
    """A variable can be relied on to name a program only if it has one value throughout the text."""

    def __init__(self) -> None:
        self._naming: set[str] = set()
        self._unsteady: set[str] = set()

    @property
    def are_sure(self) -> bool:
        return not self._naming or self._unsteady.isdisjoint({*self._naming, "IFS"})

    def doubt(self, names: Iterable[str]) -> None:
        self._unsteady.update(names)

    def note_program(self, word: Word, scope: Scope) -> None:
        for part in reversed(word.parts):
            if isinstance(part, str) and "/" in part:
                return
            if isinstance(part, Variable):
                self._naming.add(part.name)
                is_bare = not part.inner and not part.operator and part.name not in "@*"
                if is_bare and len(items_of(scope.value(part.name) or "")) > 1:
                    self._unsteady.add(part.name)  # Of an array, this is only the first item.

    def note_new_shell(self, text: str) -> None:
        """It sees only the variables that were exported."""
        self.doubt(set(re.findall(r"\$\{?([A-Za-z_]\w*)", text)) - set(re.findall(r"\b(\w++)(?:=| in )", text)))
