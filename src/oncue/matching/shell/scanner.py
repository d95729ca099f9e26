"""Reads shell words: quotes, escapes, variables, substitutions and heredoc bodies."""

import re
from collections.abc import Callable

from oncue.matching.shell import marks
from oncue.matching.shell.escapes import decode_quoted
from oncue.matching.shell.syntax import MAX_DEPTH, Array, Node, Part, Redirect, Substitution, Unquoted, Variable, Word

MAX_TOKENS = 1_000_000

ARITHMETIC = r"\(\((?:[^()]++|\((?:[^()]++|\((?:[^()]++|\([^()]*+\))*+\))*+\))*+\)\)"
_EXPANSIONS = rf"""
    (?P<continuation>\\\r?\n) | (?P<variable>\$(?:[A-Za-z_]\w*|[-\d@*\#?$!])) | (?P<arithmetic>\${ARITHMETIC})
    | (?P<substitution>\$\() | (?P<parameter>\$\{{) | (?P<backticks>`(?:[^`\\]++|\\.)*+`)"""
_QUOTES = r"""(?P<single>'[^']*+') | (?P<double>\$?") | (?P<ansi>\$'(?:[^'\\]++|\\.)*+') | (?P<escape>\\.)"""
_FLAGS = re.VERBOSE | re.DOTALL | re.ASCII
_IN_WORD = re.compile(
    rf"""(?P<extglob>[?*+@!]\([^()$`]*+\)) | (?P<array>=\()
    | (?P<bare>(?:[^ \t\r\n;&|()<>'"\\$`?*+@!=]++|[?*+@!=](?!\())++)
    | {_EXPANSIONS} | {_QUOTES} | (?P<process>[<>]\() | (?P<text>[$\\]) | (?P<stray>['`?*+@!])""",
    _FLAGS,
)
_IN_QUOTES = re.compile(
    rf"""{_EXPANSIONS} | (?P<escape>\\[$`"\\]) | (?P<text>[^"$`\\]++|[$\\]) | (?P<stray>`)""", _FLAGS
)
_IN_HEREDOC = re.compile(rf"{_EXPANSIONS} | (?P<escape>\\[$`\\]) | (?P<text>[^$`\\]++|[$\\]) | (?P<stray>`)", _FLAGS)
_IN_BRACES = re.compile(rf"""{_EXPANSIONS} | {_QUOTES} | (?P<loose>[^}}'"$`\\]++|[$'\\]) | (?P<stray>`)""", _FLAGS)
_CODE_IN_BRACES = re.compile(r"[$<>]\(|`|@P$")
_PARAMETER_NAME = re.compile(r"\w+|[@*]|")
_OPERATOR = re.compile(r"\[[@*]\]|:?[-=?]")
_BETWEEN_ITEMS = re.compile(r"(?:\s|\\\r?\n|#.*)*+")
_TILDE = re.compile(r"^(\w+=)?~(?=/|$)")


class Scanner:
    """A position in a text. `read_commands` reads on to the parenthesis that closes a substitution, or to the end."""

    def __init__(self, text: str, read_commands: Callable[["Scanner", bool], Node], depth: int = 0) -> None:
        self.text = text
        self.position = 0
        self.sound = True
        self.statements: tuple[int, int] | None = None  # From the start of the first to the end of the latest.
        self.heredocs: list[Redirect] = []
        self._read_commands = read_commands
        self._depth = depth
        self._tokens = 0

    def count_token(self) -> None:
        self._tokens += 1
        if self._tokens > MAX_TOKENS:
            self._give_up()

    def word(self) -> Word:
        start = self.position
        parts = self._parts(_IN_WORD, quoted=False)
        return Word(tuple(parts), start, self.position)

    def expression(self, written: str) -> Variable:
        """Arithmetic, which is not worked out but may hold substitutions."""
        if "'" in written or '"' in written or "\\" in written:
            # If its end was found by counting a quoted parenthesis, it may be a subshell in truth.
            bare = re.sub(r"""(?s)\\.|'[^']*'|"[^"]*\"""", "", written)
            self.sound &= bool(re.fullmatch(rf"""(?!.*['"])\$?{ARITHMETIC}""", bare, re.DOTALL))
        return Variable("", written, True, tuple(self._interpolate(written[written.index("(") + 2 : -2])))

    def read_heredocs(self) -> None:
        """Read the bodies that the line just ended has announced."""
        for redirect in self.heredocs:
            word = redirect.word
            expands = not re.search(r"""\\(?!\n)|['"]""", self.text[word.start : word.end])
            spelled = (part if isinstance(part, str) else getattr(part, "written", "") for part in word.parts)
            delimiter = marks.as_text("".join(spelled))
            body = self._lines_before(delimiter, indented=redirect.operator == "<<-")
            if expands and "\\\n" in body:  # Bash joins these lines before it looks for the delimiter.
                lines = body.replace("\\\n", "").split("\n")
                self.sound &= not lines.pop() and delimiter not in lines
            redirect.body.extend(self._interpolate(body) if expands else [body])
        self.heredocs.clear()

    def _lines_before(self, delimiter: str, indented: bool) -> str:
        start = self.position
        indent = r"\t*" if indented else ""
        # Bash also accepts a substitution's closing parenthesis straight after the delimiter.
        ending = r"(?:\r?\n|\r?\Z|(?=\)))" if self._depth else r"\r?(?:\n|\Z)"
        end = re.compile(f"(?m)^{indent}{re.escape(delimiter)}{ending}").search(self.text, start)
        self.position = end.end() if end else len(self.text)
        # To bash, a carriage return is part of the delimiter.
        self.sound &= end is not None and ("\r" not in end[0] or self.text.endswith("\r\n", 0, start))
        body = self.text[start : end.start() if end else None].replace("\r\n", "\n")
        return re.sub(r"(?m)^\t+", "", body) if indented else body

    def _give_up(self) -> None:
        self.sound = False
        self.position = len(self.text)

    def _parts(self, pattern: re.Pattern[str], quoted: bool) -> list[Part]:
        parts: list[Part] = []
        self._depth += 1
        if self._depth > MAX_DEPTH:
            self._give_up()
        while found := pattern.match(self.text, self.position):
            self.position = found.end()
            match found.lastgroup:
                case "bare":
                    parts.append(_unquoted(found[0], first=not parts))
                case "double":
                    parts += self._double_quoted()
                case "loose":
                    parts.append(found[0] if quoted else Unquoted(found[0] if parts else _with_home(found[0])))
                case "continuation":
                    self.sound &= not self.text.endswith("$", 0, found.start())  # It may split `$(`.
                case _:
                    parts.append(self._part(found, quoted))
            self.count_token()
        self._depth -= 1
        return parts

    def _part(self, found: re.Match[str], quoted: bool) -> Part:
        written = found[0]
        match found.lastgroup:
            case "variable":
                return Variable(written[1:], written, quoted)
            case "parameter":
                return self._parameter(found.start(), quoted)
            case "arithmetic":
                return self.expression(written)
            case "substitution" | "process":
                waiting, self.heredocs = self.heredocs, []  # Their bodies start after the outer line.
                body = self._read_commands(self, True)
                waiting += self.heredocs
                self.heredocs = waiting
                return Substitution(body, self.text[found.start() : self.position], quoted)
            case "backticks":
                return Substitution(self._backticks(written[1:-1], quoted), written, quoted)
            case "array":
                return self._array()
            case "stray":
                self.sound = False
        return _literal(found.lastgroup, written)

    def _double_quoted(self) -> list[Part]:
        """An empty part keeps the field where nothing else is left of it. `"$@"` may give no field at all."""
        parts = self._parts(_IN_QUOTES, quoted=True)
        self._expect('"')
        if not any(part.is_list for part in parts if isinstance(part, Variable)):
            return ["", *parts]
        # Whether an empty list takes the empty expansions beside it along depends on their kind.
        self.sound &= len(parts) == 1 or any(isinstance(part, str) for part in parts)
        return parts

    def _expect(self, closer: str) -> None:
        if self.text.startswith(closer, self.position):
            self.position += 1
        else:
            self.sound = False

    def _skip(self, pattern: re.Pattern[str]) -> str:
        found = pattern.match(self.text, self.position)
        skipped = found[0] if found else ""
        self.position += len(skipped)
        return skipped

    def _parameter(self, start: int, quoted: bool) -> Variable:
        name = self._skip(_PARAMETER_NAME)
        self.sound &= not self.text.startswith("\\\n", self.position)  # The name may go on.
        operator = self._skip(_OPERATOR)
        inner = self._parts(_IN_BRACES, quoted)
        self._expect("}")
        # Whether quotes in here protect a substitution depends on the operator and on the quotes outside.
        texts = [part.text if isinstance(part, Unquoted) else part for part in inner]
        self.sound &= not _CODE_IN_BRACES.search("".join([text for text in texts if isinstance(text, str)]))
        return Variable(name, self.text[start : self.position], quoted, tuple(inner), operator)

    def _array(self) -> Array:
        items = []
        self._skip(_BETWEEN_ITEMS)
        while (item := self.word()).end > item.start:
            items.append(item)
            self._skip(_BETWEEN_ITEMS)
        self._expect(")")
        return Array(tuple(items))

    def _backticks(self, text: str, quoted: bool) -> Node:
        text = re.sub(r'\\([$`"\\])' if quoted else r"\\([$`\\])", r"\1", text)
        inner = Scanner(text, self._read_commands, self._depth)
        body = self._read_commands(inner, False)
        self.sound &= inner.sound
        return body

    def _interpolate(self, text: str) -> list[Part]:
        inner = Scanner(text, self._read_commands, self._depth)
        parts = inner._parts(_IN_HEREDOC, quoted=True)
        self.sound &= inner.sound
        return parts


def _with_home(text: str) -> str:
    return _TILDE.sub(rf"\1{marks.HOME}", text) if "~" in text else text


def _unquoted(text: str, first: bool) -> str:
    text = _with_home(text) if first else text
    text = text.replace("{", marks.LEFT_BRACE).replace(",", marks.COMMA).replace("}", marks.RIGHT_BRACE)
    return marks.with_live_globs(text)


def _literal(kind: str | None, written: str) -> str:
    match kind:
        case "single":
            return written[1:-1]
        case "escape":
            return written[1]
        case "ansi":
            return decode_quoted(written[2:-1])
        case "extglob":
            return marks.unknown(written) if written[0] != "!" else marks.STAR
    return written
