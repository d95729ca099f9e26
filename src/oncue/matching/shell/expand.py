"""Expands words as the shell would, as far as the text alone allows."""

import re
from collections.abc import Callable, Iterable

from oncue.matching.shell import marks
from oncue.matching.shell.builtins import DECLARATIONS
from oncue.matching.shell.scope import Scope, Stream, items_of
from oncue.matching.shell.syntax import Array, Part, Simple, Substitution, Unquoted, Variable, Word

ASSIGNMENT = re.compile(r"[A-Za-z_](?:\w|\\\n)*+(?:\[[^\]]*\])?\+?(?:\\\n)*+=")
_MAX_BRACE_FIELDS = 1024
_MAX_BRACES = 8

_BRACE_MARKS = marks.LEFT_BRACE + marks.COMMA + marks.RIGHT_BRACE + "\ufdef"
# bracex must see the live braces as braces, and must not see quoted ones or backslashes.
_SWAP_BRACES = str.maketrans(_BRACE_MARKS + "{,}\\", "{,}\\" + _BRACE_MARKS)
_SUBSCRIPTED = re.compile(rf"[\[{marks.BRACKET}].*\]\+?=")
# In a default, bash splits a list by rules of its own and, within quotes, keeps some quoting and drops the rest.
_ODD_IN_DEFAULT = re.compile(r"\$@|.\$\{@|\[@\]")
_ODD_IN_QUOTED_DEFAULT = re.compile(rf"{_ODD_IN_DEFAULT.pattern}|['\\]|\$\w++\"+\w")
# Never set, unset, or put back from a copy such as `old=$IFS`.
_USUAL_SEPARATORS = (None, (), marks.unknown("$IFS"), marks.unknown("${IFS}"))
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
        parts = word.parts
        only = parts[-1] if len(parts) == 1 or (len(parts) == 2 and parts[0] == "") else None
        if isinstance(only, str) and only.isascii():
            return [only]  # Plain text, bare or in quotes.
        choices = self._braces(self._join(parts, split=True))
        return [field.replace(marks.EMPTY, "") for choice in choices for field in choice.split(marks.GAP) if field]

    def text(self, parts: Iterable[Part]) -> str:
        """The value of an assignment, a here-string or a heredoc, none of which is split into fields."""
        plain = [_plain_braces(part) if isinstance(part, str) else part for part in parts]
        return self._join(plain, split=False)

    def _join(self, parts: Iterable[Part], split: bool) -> str:
        empty = marks.EMPTY if split else ""
        return "".join([(part or empty) if isinstance(part, str) else self._part(part, split) for part in parts])

    def _part(self, part: Unquoted | Variable | Substitution | Array, split: bool) -> str:
        if isinstance(part, Variable):
            return self._variable(part, split)
        if isinstance(part, Substitution):
            return self._inserted(self._substitute(part), part, split)
        if isinstance(part, Unquoted):
            return _split(part.text) if split else part.text
        items = [field for item in part.items for field in self.fields(item)]
        if split or any(map(_SUBSCRIPTED.match, items)):  # As in `eval a=(x)` and `a=([1]=x)`.
            items = [marks.unknown(f"({marks.as_text(' '.join(items))})")]
        return f"={'' if split else marks.ARRAY}{_as_fields(items)}"

    def _inserted(self, value: str, part: Variable | Substitution, split: bool) -> str:
        splits = split and not part.quoted
        if not self._afford(len(value)) or (splits and self._splits_otherwise(value)):
            return marks.unknown(part.written)
        return _split(value) if splits else value

    def _splits_otherwise(self, value: str) -> bool:
        """Whether the text has set `IFS` so that the value is not cut at its blanks."""
        if self._scope.value("IFS") in _USUAL_SEPARATORS:
            return False
        separators = self._scope.first("IFS")
        return marks.OPEN in separators or any(char in value for char in {*separators} ^ {*" \t\n"})

    def _variable(self, variable: Variable, split: bool) -> str:
        name, operator = variable.name, variable.operator
        default = self._join(variable.inner, split and "=" not in operator) if variable.inner else ""
        value = self._scope.value(name)
        if value is None or (variable.inner and operator in ("", "[@]", "[*]")):
            return marks.unknown(variable.written)
        items = items_of(value)
        if name not in ("@", "*") and operator not in ("[@]", "[*]"):
            items = items[:1]
        elif operator == ":-" and items == ("",):
            return marks.unknown(variable.written)  # Whether this counts as empty depends on where it stands.
        if operator.endswith(("-", "=")) and (not items or (items == ("",) and operator[0] == ":")):
            return self._default(variable, default, split)
        keeps_items = split and variable.quoted and variable.is_list
        if len(items) > 1 and not keeps_items and self._scope.value("IFS") not in _USUAL_SEPARATORS:
            return marks.unknown(variable.written)  # `IFS` joins them too.
        return self._inserted(_as_fields(items) if keeps_items else " ".join(items), variable, split)

    def _default(self, variable: Variable, default: str, split: bool) -> str:
        if (_ODD_IN_QUOTED_DEFAULT if variable.quoted else _ODD_IN_DEFAULT).search(variable.written):
            default = marks.unknown(variable.written)
        if "=" in variable.operator:
            self._scope.set(variable.name, default)
            return self._inserted(default, variable, split)
        return default or (marks.EMPTY if split and variable.quoted else "")

    def _braces(self, text: str) -> list[str]:
        if marks.LEFT_BRACE not in text or (marks.COMMA not in text and ".." not in text):
            return [_plain_braces(text)]
        import bracex

        if text.count(marks.LEFT_BRACE) <= _MAX_BRACES:
            choices = []
            try:
                for choice in bracex.iexpand(text.translate(_SWAP_BRACES), limit=_MAX_BRACE_FIELDS):
                    if not self._afford(len(choice) + 1):
                        break
                    choices.append(_plain_braces(choice.translate(_SWAP_BRACES)))
                else:
                    return choices
            except (bracex.ExpansionLimitException, ValueError, OverflowError):
                pass
        start, end = text.index(marks.LEFT_BRACE), text.rfind(marks.RIGHT_BRACE) + 1
        if end <= start:
            return [_plain_braces(text)]
        return [_plain_braces(text[:start] + marks.unknown(marks.as_text(text[start:end])) + text[end:])]


def _plain_braces(text: str) -> str:
    return text.replace(marks.LEFT_BRACE, "{").replace(marks.COMMA, ",").replace(marks.RIGHT_BRACE, "}")


def _split(value: str) -> str:
    return marks.with_live_globs(_BLANKS.sub(marks.GAP, value))


def _as_fields(items: Iterable[str]) -> str:
    return marks.GAP.join([item or marks.EMPTY for item in items])
