"""Shell text is only analysed here, never run. Places lie in the text, paths are absolute, and no mark leaks."""

import posixpath

from fuzz.samples import code_spans
from oncue.matching.shell.follow import analyse
from oncue.matching.shell.marks import without_marks
from oncue.matching.shell.programs import load_programs
from oncue.matching.shell.runs import RunsSet

PROGRAMS = load_programs()
GUARD = RunsSet(["git push", "rm -r"], PROGRAMS)


def seeds():
    return [
        *(span for span in code_spans("shell.md") if " " in span),
        'f() { local a=$1; cat "${a:-b}" <(ls *.c); }; for i in {1..3} ~/x; do f $i >> $i.log; done',
        "case $a in (b|c) tee d <<-E;;\n\t$(e `f`)\n\tE\n*) ((i++));; esac",
        "a=(b 'c d'); while read -r x; do [[ $x < y ]] || printf '%s\\n' $'\\x41' | xargs -I{} mv {} z; done < f",
        "if cd a; then env -C b sh -c 'cp $1 ..' _ c; else find . -name '*.o' -exec rm {} +; fi &",
    ]


def check(text):
    script = analyse(text, "/repo", "/home/me", PROGRAMS)
    for number, command in enumerate(script.commands):
        shown = "".join([command.program, command.plain, command.cwd, *command.args, *command.words, *command.flags])
        assert without_marks(shown) == shown
        assert all(source < number for source in command.sources)
        for span in filter(None, [command.span, command.inside and command.inside.span]):
            assert 0 <= span[0] <= span[1] <= len(text)
    for touch in script.touches:
        assert touch.path == posixpath.normpath(posixpath.join("/", touch.path))
        assert without_marks(touch.path + touch.added) == touch.path + touch.added
    GUARD.doubtful(text, script)
    # Nothing that follows a command can hide it.
    text = f"git push\n{text}"
    script = analyse(text, "/repo", "/home/me", PROGRAMS)
    assert "git push" in GUARD.doubtful(text, script).union(*map(GUARD.find, script.commands))
