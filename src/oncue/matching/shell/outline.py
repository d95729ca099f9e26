"""Reduces a text to the outline that tree-sitter parses: keywords, operators, and `c` for each simple command.

Given the text itself, tree-sitter-bash misreads ordinary input without reporting an error. It joins a line to the one
before it (after `a | b | c`, or when it starts with a backslash), splits `$a/$b.c`, merges two backtick pairs, binds a
redirection to a whole chain, and misses substitutions in heredocs. An outline holds none of these.
"""

import re

from oncue.matching.shell.grammar import build_tree
from oncue.matching.shell.scanner import ARITHMETIC, Scanner
from oncue.matching.shell.syntax import Node, Redirect, Simple, Word

_BLANKS = r"(?:[ \t\r]|\\\r?\n)*+"
_TOKEN = re.compile(
    rf"""{_BLANKS}(?:\#[^\n]*+)?+(?:
      (?P<plain>[^ \t\r\n;&|()<>'"\\$`*?\[{{}},~]++(?=[ \t\r\n;&|)]|\Z))
    | (?P<redirect>(?P<descriptor>\{{(?:\w|\\\n)++\}}|(?:\d|\\\n)*+)(?:\\\n)*+
        (?P<arrow><<<|<<-?|&>>?|>>|[<>]&|>\||<>|[<>](?!\()){_BLANKS})
    | (?P<newline>\n) | (?P<arithmetic>{ARITHMETIC}) | (?P<definition>\([ \t]*+\))
    | (?P<operator>&&|\|[|&]?|;;?&|;;?|[&()]) | (?P<end>\Z) | (?P<word>))""",
    re.VERBOSE,
)
_OPENERS = frozenset(["if", "then", "elif", "else", "while", "until", "do", "{"])
_CLOSERS = frozenset(["fi", "done", "esac", "}"])
_KEYWORDS = _OPENERS | _CLOSERS | {"for", "select", "case", "function", "!", "time", "coproc"}
_COMPOUND = r"\(|(?:[{!]|\[\[|if|for|select|while|until|case|time|coproc|function)\s"
# What only the keyword `time` can be followed by, and not the program.
_TIME_OPTIONS = re.compile(rf"(?:{_BLANKS}-p)?(?:{_BLANKS}--)?{_BLANKS}(?={_COMPOUND}|\w++(?:\[|\+=))")
_COPROCESS_NAME = re.compile(rf"{_BLANKS}(?!{_COMPOUND})\w++{_BLANKS}(?={_COMPOUND})")
# Bash takes a carriage return for a letter, so after one a `#` starts no comment and a backslash joins no lines.
# It also joins the halves of a split `$(` in places where the scanner keeps the text as it is.
_MISLEADING = re.compile(r"\r(?:\\\n)*+#|\\\r|\\(?<=[$<>]\\)\n(?:\\\n)*+\(")
# A line continuation that splits what `time` or `coproc` would otherwise be seen to stand before.
_SPLIT_WORD = re.compile(r"[^\n]{0,80}\S\\\n")
_IN = re.compile(r"\s+in(?=\s)")
_NAME_BEFORE_DO = re.compile(rf"{_BLANKS}(\w++)(?={_BLANKS}do\s)")
_FUNCTION_NAME = re.compile(rf"{_BLANKS}([^\s(){{}};]+)(?:{_BLANKS}\({_BLANKS}\))?")


def read(text: str) -> tuple[Node, bool]:
    """The tree of a text, and whether it is free of syntax errors."""
    scanner = Scanner(text, _read_commands)
    return _read_commands(scanner, False), scanner.sound and not scanner.heredocs and not _MISLEADING.search(text)


def statements_span(text: str) -> tuple[int, int] | None:
    """Without the blank lines, comments, heredoc bodies, `;` and `&` around the statements. None if there are none."""
    scanner = Scanner(text, _read_commands)
    _read_commands(scanner, False)
    return scanner.statements


def _read_commands(scanner: Scanner, in_substitution: bool) -> Node:
    outline = _Outline(scanner, in_substitution)
    closed = outline.read()
    tree, sound = build_tree(outline.text, outline.pieces)
    scanner.sound &= sound and closed == in_substitution
    return tree


class _Outline:
    def __init__(self, scanner: Scanner, in_substitution: bool) -> None:
        self.text = bytearray()
        # By offset: each `c`, and the last character of each compound command, which holds its redirections.
        self.pieces: dict[int, Simple] = {}
        self._scanner = scanner
        self._in_substitution = in_substitution
        self._has_heredoc = False
        self._current: Simple | None = None
        self._complete = False  # The current command takes redirections, but no more words.
        self._in_test = False
        self._in_patterns = False
        self._parentheses = 0

    def read(self) -> bool:
        """Read to the end of the text or, returning True, to the parenthesis that closes a substitution."""
        scanner = self._scanner
        while (token := _TOKEN.match(scanner.text, scanner.position)) and (kind := token.lastgroup or "end") != "end":
            scanner.position = token.end()
            start = scanner.statements[0] if scanner.statements else token.start(kind)
            if kind == "plain":
                self._word(Word((token[kind],), token.start(kind), token.end()), token[kind])
            elif kind == "word":
                word = scanner.word()
                self._word(word, scanner.text[word.start : word.end].replace("\\\n", ""))
            elif self._in_substitution and token[kind] == ")" and self._is_outermost():
                return True
            else:
                self._punctuation(kind, token)
            if token[kind] not in ("\n", ";", "&"):
                scanner.statements = start, scanner.position
            scanner.count_token()
        scanner.sound &= not self._in_test
        return False

    def _is_outermost(self) -> bool:
        return not (self._parentheses or self._in_patterns or self._in_test)

    def _emit(self, token: str) -> None:
        self.text += token.encode() + b" "
        self._current = None
        self._complete = False

    def _begin(self, token: str = "c") -> Simple:
        self._emit(token)
        self._current = self.pieces[len(self.text) - 2] = Simple(self._scanner.text, [], [])
        return self._current

    def _end_command(self) -> None:
        if self._current and not self._in_patterns:
            self._emit(";")

    def _word(self, word: Word, written: str) -> None:
        current = self._current
        if current is None or self._complete:
            if written in _KEYWORDS and (not self._in_patterns or written == "esac") and self._keyword(written):
                return
            self._scanner.sound &= current is None
            self._end_command()
            current = self._begin()
            self._in_test = written == "[[" and not self._in_patterns
        elif self._in_test and written == "]]":
            self._in_test, self._complete = False, True
        current.words.append(word)

    def _keyword(self, keyword: str) -> bool:
        """Act on a reserved word, unless it turns out to be a program's name."""
        if keyword in ("time", "coproc"):
            self._scanner.sound &= not _SPLIT_WORD.match(self._scanner.text, self._scanner.position)
        if keyword == "time":
            return self._skip(_TIME_OPTIONS) is not None
        self._end_command()
        if keyword in _OPENERS:
            self._emit(keyword)
        elif keyword in _CLOSERS:
            self._close(keyword)
        elif keyword in ("for", "select"):
            self._loop()
        elif keyword == "case":
            self._case()
        elif keyword == "coproc":
            self._skip(_COPROCESS_NAME)
        elif keyword == "function" and (name := self._skip(_FUNCTION_NAME)):
            self._begin().words.append(Word((name[1],), *name.span(1)))
            self._emit("()")
        return True

    def _skip(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        if found := pattern.match(self._scanner.text, self._scanner.position):
            self._scanner.position = found.end()
        return found

    def _loop(self) -> None:
        head = self._begin("for v in c")
        if name := self._skip(_NAME_BEFORE_DO):
            head.words.append(Word((name[1],), *name.span(1)))
            self._complete = True

    def _case(self) -> None:
        self._skip(re.compile(_BLANKS))
        self._begin("case c").words.append(self._scanner.word())
        self._in_patterns = self._skip(_IN) is not None
        self._scanner.sound &= self._in_patterns
        self._emit("in")

    def _close(self, token: str) -> None:
        self._begin(token)
        self._complete, self._in_patterns = True, False

    def _punctuation(self, kind: str, token: re.Match[str]) -> None:
        if kind == "newline":
            self._scanner.read_heredocs()
        if kind == "arithmetic":
            word = Word((self._scanner.expression(token[kind]),), *token.span(kind))
            (self._current or self._begin()).words.append(word)
            self._complete = not self._in_test
        elif self._in_test:
            return  # Inside `[[ ]]`, operators compare; they neither chain nor redirect.
        elif kind == "newline":
            self._end_command()
        elif kind == "redirect":
            self._redirect(token)
        elif kind == "definition":
            self._emit("()")
        else:
            self._operator(token[kind])

    def _redirect(self, token: re.Match[str]) -> None:
        word = self._scanner.word()
        descriptor = token["descriptor"].replace("\\\n", "")
        redirect = Redirect(descriptor, token["arrow"], word, [], token.start("redirect"))
        (self._current or self._begin()).redirects.append(redirect)
        self._scanner.sound &= bool(word.parts)
        if redirect.operator in ("<<", "<<-"):
            self._scanner.heredocs.append(redirect)
            self._has_heredoc = True

    def _operator(self, operator: str) -> None:
        if self._has_heredoc and self._in_substitution and operator in (";", "&", "&&", "||"):
            # Bash 5.2 runs its own reprint of a substitution, which loses or misplaces these: `a; b` becomes `a b`.
            self._scanner.sound = False
        if self._in_patterns:
            if operator == ")":
                self._in_patterns = False
                self._emit(")")
        elif operator in (";;", ";&", ";;&"):
            self._emit(";;")
            self._in_patterns = True
        elif operator == ")":
            self._parentheses -= 1
            self._close(")")
        else:
            self._parentheses += operator == "("
            self._emit(operator)
