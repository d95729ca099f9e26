"""Follows a shell text, without running it, to the commands that it runs and the files that it touches."""

from typing import NamedTuple

from oncue.matching.shell import marks
from oncue.matching.shell.arguments import Call, program_name, read_call
from oncue.matching.shell.builtins import DECLARATIONS, apply_builtin, globbed_lines
from oncue.matching.shell.doubts import hides_code
from oncue.matching.shell.expand import ASSIGNMENT, Expander
from oncue.matching.shell.files import uses
from oncue.matching.shell.findings import Findings, Invocation
from oncue.matching.shell.nested import PIPE_FILE, ShellText, Wrapped, nested
from oncue.matching.shell.origin import Origin, origin_of
from oncue.matching.shell.outline import read
from oncue.matching.shell.output import printed
from oncue.matching.shell.programs import Programs
from oncue.matching.shell.redirects import redirected
from oncue.matching.shell.scope import ARGUMENTS, Scope, Stream, Value, items_of, joined, variable_name
from oncue.matching.shell.script import Script
from oncue.matching.shell.syntax import Group, Node, Simple, Substitution, Word

# These run their command in the shell itself, so that its `cd` and assignments last.
_IN_THIS_SHELL = frozenset(["eval", "source", "command", "builtin", "time"])


def analyse(text: str, cwd: str, home: str, programs: Programs) -> Script:
    """What `text` would do if a shell ran it in `cwd`."""
    text = marks.without_marks(text)
    findings = Findings(text)
    _Follower(findings, programs).text(text, Origin(text), _Context(Scope(cwd, home), Stream()))
    return findings.script()


def _captured(output: str) -> str:
    return output.replace("\0", "").rstrip("\n")


def _starts_with_read(node: Node) -> bool:
    while isinstance(node, Group) and node.children:
        node = node.children[0]
    return isinstance(node, Simple) and any(word.parts == ("read",) for word in node.words)


class _Context(NamedTuple):
    scope: Scope
    stdin: Stream
    depth: int = 0
    quoted: bool = False
    conditional: bool = False

    def subshell(self) -> "_Context":
        return _Context(self.scope.child(), self.stdin, self.depth, self.quoted)

    def deeper(self, stdin: Stream) -> "_Context":
        return _Context(self.scope, stdin, self.depth + 1, self.quoted, self.conditional)


class _Follower:
    """Each method that follows a piece of text returns what that piece prints."""

    def __init__(self, findings: Findings, programs: Programs) -> None:
        self._findings = findings
        self._programs = programs
        self._calling: dict[str, dict[str, Value | None]] = {}  # Each running function, and what it hides.
        self._has_break = False
        self._origin: Origin | None = None  # Of the text that is being followed.

    def text(self, text: str, origin: Origin | None, context: _Context) -> Stream:
        tree, sound = read(text)
        self._findings.understood &= sound
        outer, self._origin = self._origin, origin
        output = self._node(tree, context)
        self._origin = outer
        return output

    def _node(self, node: Node, context: _Context) -> Stream:
        if not self._findings.may_go_on(context.depth):
            return Stream((), marks.UNKNOWN)
        if isinstance(node, Simple):
            return self._simple(node, context)
        if not node.redirects:
            return self._group(node, context.deeper(context.stdin))
        stdin, files = redirected(node.redirects, self._expander(context), context.stdin)
        before = context.scope.child()
        output = self._group(node, context.deeper(stdin))
        return self._findings.add_redirects(files, before, None, output)

    def _group(self, group: Group, context: _Context) -> Stream:
        match group.kind:
            case "pipeline":
                stream = context.stdin
                for child in group.children:
                    stream = self._node(child, _Context(context.scope.child(), stream, context.depth, context.quoted))
                return stream
            case "choice":
                return self._choice(group, context)
            case "while":
                return self._while(group, context)
            case "loop" if group.head:
                return self._loop(group.head.words, group.children[0], context)
            case "function" if group.head:
                # The body counts even if no call is followed: a trap, a later command or itself may call it.
                for word in group.head.words:
                    name = group.head.source[word.start : word.end].replace("\\\n", "")
                    context.scope.functions[name] = group.children[0]
                context = context.subshell()._replace(stdin=Stream((), marks.UNKNOWN))
                context.scope.forget_arguments()
                self._node(group.children[0], context)
                return Stream()
            case "header" if group.head:
                self._fields(group.head.words, context)
            case "subshell":
                context = context.subshell()
        return joined([self._node(child, context) for child in group.children])

    def _choice(self, group: Group, context: _Context) -> Stream:
        scope, outputs = context.scope, []
        start = end = scope.cwd, scope.pushed
        for child in group.children:
            scope.cwd, scope.pushed = start
            outputs.append(self._node(child, _Context(scope, context.stdin, context.depth, context.quoted, True)))
            end = (scope.cwd, scope.pushed) if end[0] == start[0] and end[1] is start[1] else end
        scope.cwd, scope.pushed = end
        output = joined(outputs)
        return output._replace(text=output.text + marks.UNKNOWN) if output.text and len(outputs) > 1 else output

    def _while(self, group: Group, context: _Context) -> Stream:
        """`while read` over a list of files takes a turn for each glob in it."""
        lines = globbed_lines(context.stdin.text) if _starts_with_read(group) else []
        if len(lines) < 2 or not self._findings.afford(len(context.stdin.text)):
            return self._choice(group, context)
        first, *others = (context.stdin._replace(text=f"{line}\n") for line in lines)
        outputs = [self._choice(group, context._replace(stdin=first))]
        later = context.subshell()
        outputs += [self._node(group.children[0], later._replace(stdin=stdin)) for stdin in others]
        context.scope.merge(later.scope)
        return joined(outputs)

    def _loop(self, head: list[Word], body: Node, context: _Context) -> Stream:
        name, *rest = self._fields(head, context) or [""]
        items = rest[1:] or [marks.unknown(f"${name}")]
        if context.conditional and context.scope.value(name) is not None:
            self._findings.names.doubt([name])
        outputs = []
        for item in items:
            context.scope.set(name, item)
            outputs.append(self._node(body, context))
        if self._has_break:
            self._findings.names.doubt([name])
        return joined(outputs)

    def _fields(self, words: list[Word], context: _Context) -> list[str]:
        expander = self._expander(context)
        return [field for word in words for field in expander.fields(word)]

    def _expander(self, context: _Context) -> Expander:
        fed: list[Stream] = []

        def substitute(part: Substitution) -> str:
            inner = _Context(context.scope.child(), context.stdin, context.depth + 1, context.quoted or part.quoted)
            if part.written[0] == ">":
                self._node(part.body, inner._replace(stdin=Stream((), marks.UNKNOWN)))
                return PIPE_FILE
            fed.append(output := self._node(part.body, inner))
            if part.written[0] == "<":
                return PIPE_FILE
            return marks.unknown(part.written) if marks.OPEN in output.text else _captured(output.text)

        return Expander(context.scope, substitute, self._findings.afford, fed)

    def _simple(self, simple: Simple, context: _Context) -> Stream:
        if not self._findings.afford_command(simple):
            return Stream((), marks.UNKNOWN)
        expander = self._expander(context)
        assignments, argv, places = expander.command(simple)
        stdin, files = redirected(simple.redirects, expander, context.stdin)
        before = context.scope.child() if files else context.scope
        hidden: dict[str, Value | None] = {}  # Assignments before a program last only while it runs.
        for word in assignments:
            assignment = expander.text(word.parts)
            if argv:
                context.scope.shadow(variable_name(assignment), hidden)
            self._assign(assignment, context)
        if not argv or simple.source.startswith("((", places[0].start):
            return self._findings.add_redirects(files, before, None, Stream((), marks.UNKNOWN if files else ""))
        if expander.fed:
            fed = joined(expander.fed)
            text = "\n".join(filter(None, [fed.text, stdin.text])) if PIPE_FILE in argv else stdin.text
            stdin = Stream(tuple(dict.fromkeys(stdin.sources + fed.sources)), text)
        # A bare `exec` changes the input of every later command.
        self._findings.understood &= argv != ["exec"] or stdin.text == context.stdin.text
        index = len(self._findings.commands)
        origin = self._origin if self._origin and self._origin.text is simple.source else None
        output = self._run(Invocation(argv, places, simple, True, origin), context.deeper(stdin))
        if hidden:
            context.scope.variables.update(hidden)
        return self._findings.add_redirects(files, before, index, output) if files else output

    def _assign(self, assignment: str, context: _Context) -> None:
        name, scope = variable_name(assignment), context.scope
        before = scope.variables.get(name)
        scope.assign(assignment)
        old, value = (marks.GAP.join(items_of(held or "")) for held in (before, scope.variables.get(name)))
        if (before is None or old != value) and (before is not None or context.conditional or name == "IFS"):
            self._findings.names.doubt([name])
        self._findings.understood &= not hides_code(assignment)
        if context.conditional and old and old != value and marks.OPEN not in old + value:
            self._findings.understood = False  # Either value may hold from here on.
        self._findings.afford(max(len(old), len(value)))

    def _declare(self, program: str, call: Call, context: _Context) -> None:
        if self._calling and program not in ("export", "readonly") and "-g" not in call.flags:
            hidden = next(reversed(self._calling.values()))
            for name in {variable_name(word) for word in call.words} - hidden.keys():
                hidden[name] = context.scope.variables.get(name)
                context.scope.variables[name] = None
        for word in filter(ASSIGNMENT.match, call.words):
            self._assign(word, context)

    def _run(self, invocation: Invocation, context: _Context) -> Stream:
        findings, scope, stdin = self._findings, context.scope, context.stdin
        program, args = program_name(invocation.argv[0]), invocation.argv[1:]
        call = read_call(program, args, self._programs)
        if folders := [value.text for value in call.values if value.role == "cwd"]:
            context = context.subshell()
            scope = context.scope
            for folder in folders:
                scope.change_folder(folder)
        index = findings.add_command(invocation, program, call, scope, stdin.sources, context.quoted)
        for use in uses(call, args):
            findings.add_touch(use, scope, index, stdin.text if program in ("tee", "sponge", "dd") else "")
        findings.understood &= apply_builtin(program, call, scope, stdin.text)
        self._has_break |= program == "break"
        if program == "unset":
            findings.names.doubt(call.words)
        if program in DECLARATIONS:
            self._declare(program, call, context)
        outputs = []
        for inner in nested(call, args, stdin.text):
            if not findings.may_go_on(context.depth):
                break
            outputs.append(self._inner(inner, invocation, call, context))
        if program in scope.functions and program not in self._calling:
            outputs.append(self._call_function(program, args, context))
        if not outputs:
            text = printed(program, args, call, stdin.text, scope.cwd)
            return Stream((index,), text if findings.afford(len(text)) else marks.UNKNOWN)
        return joined([Stream((index,)), *outputs])

    def _inner(self, inner: Wrapped | ShellText, outer: Invocation, call: Call, context: _Context) -> Stream:
        context = context.deeper(context.stdin)
        if call.shape.name not in _IN_THIS_SHELL:
            context = context.subshell()
            context.scope.remote |= call.shape.remote
        for value in call.values:
            if value.role == "assignment":
                self._assign(value.text, context)
        if isinstance(inner, Wrapped):
            if not self._findings.afford_words(inner.argv):
                return Stream((), marks.UNKNOWN)
            places = outer.places[1:][inner.written.start : inner.written.stop] or outer.places[-1:]
            return self._run(outer._replace(argv=inner.argv, places=places, outermost=False), context)
        if inner.arguments is not None:
            context.scope.set_arguments(inner.arguments)
        if inner.text is context.stdin.text:
            context = context._replace(stdin=Stream())  # The shell has used its input up.
        self._findings.understood &= marks.OPEN not in inner.text
        text = marks.as_code(marks.replace_unknown(inner.text, "${_}").replace(marks.HOME, context.scope.home))
        text = text.replace("\0", "")
        if inner.text == marks.UNKNOWN or not self._findings.afford(len(text)):
            return Stream((), marks.UNKNOWN)
        if call.shape.name not in _IN_THIS_SHELL:
            self._findings.names.note_new_shell(text)
            if call.shape.name != "trap":
                context.scope.start_shell(text)
        for place in outer.places[1:]:
            self._findings.names.note_program(place, context.scope)
        joins_words = any(value.role == "line" for value in call.values)
        origin = outer.origin and origin_of(text, outer.places[1:], outer.origin, joins_words)
        return self.text(text, origin, context._replace(quoted=True))

    def _call_function(self, name: str, args: list[str], context: _Context) -> Stream:
        scope = context.scope
        self._calling[name] = scope.values(ARGUMENTS)
        scope.set_arguments(args)
        output = self._node(scope.functions[name], context)
        scope.variables.update(self._calling.pop(name))
        return output
