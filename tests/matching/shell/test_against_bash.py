"""Generated scripts run in real bash, with programs that only record how they were called."""

import os
import random
import re
import shlex
import shutil
import subprocess
from itertools import count

import pytest

from oncue.matching.shell.follow import analyse
from oncue.matching.shell.programs import load_programs

CASES = int(os.environ.get("ONCUE_BASH_CASES", "200"))
SEED = int(os.environ.get("ONCUE_BASH_SEED", "1"))
PROGRAMS = load_programs()
STUB = """#!/bin/sh
record="${0##*/}\x1f$PWD"
for argument do record="$record\x1f$argument"; done
printf '%s\x1e' "$record" >> "$LOG.$$"
"""
# Each only hands on to a command that is looked up among the stubs again.
WRAPPERS = {
    "bash": f'exec {shlex.quote(shutil.which("bash"))} --norc "$@"',
    "env": 'while case $1 in *=*) export "$1";; *) false;; esac; do shift; done; exec "$@"',
    "nohup": 'exec "$@"',
    "timeout": 'shift; exec "$@"',
}
PRELUDE = "v='p q'; e=; list=(m 'n o'); list+=(k); gaps=('' g ''); none=()\n"
NAMES = ["one", "two", "\\one", "t'w'o", 'o"ne"', "A=1 two", "env B=2 one", "command two", "$e one"]
WORDS = [
    *["a", "-f", "--x=y", "a/b.c", "é", "a#b", "done", "{}", "a,b", "a\\ b", "\\;", "x\\\ny", "''", '""', "'*'"],
    *["'a; one'", '"a | two"', "'$(one)'", '"\\$v \\" \\a"', "$'a\\tb\\''", '"it\'s"', "'#'", '"a\nb"'],
    *["$v", '"$v"', "${v}z", "$v/$v.c", "$e", '"$e"', "${e:-d}", '"${list[@]}"', "{a,b}c", "x{1..3}", "'{a,b}'"],
    *['"${list[*]}"', '"$list"', "$list", "${list[*]}", '"x${list[@]}y"'],
    *['"${gaps[@]}"', "${gaps[@]}", '"${gaps[*]}"', 'x"${gaps[@]}"y', '"$gaps"', '"${none[@]}"', '""${none[@]}'],
    *['${e:-"x y"}', "${e:-x 'y z'}", '"${e:-"x  y"}"', "${e:-x\\ y}", '${e:-""}', '${e:-"$v" $v}', "${e-d}", "{a,''}"],
    *["$(echo r s)", '"$(echo r  s)"', "`echo t`", "{a,{b,c}}", '"a"{,.bak}', "{a,'b,c'}", "$'\\303\\251'"],
]
# Every part of each form runs, exactly once for each time that oncue reports it.
FORMS = [
    "{0} && {1}",
    "{0}; {1}",
    "{0}\n{1}",
    "{0} # two; 'x\n\n{1}",
    "{0} &&\n {1}",
    "{simple} | {simple2} | one\n{0}",
    "( {0} ) && {1}",
    "(cd sub && {0}); {1}",
    "{{ {0}\n}} 2>&1",
    "if {0}; then {1}; fi",
    "if {0}\nthen\n{1}\nfi > /dev/null",
    "for i in 1 '2 3'; do one $i; {0}; done",
    "case a in\n b) ;;\n a | c) {0} ;;\nesac",
    "[[ a < b && -n x ]] && {0}",
    "out=$( {0}\n)",
    'out="$( {0}\n)"',
    "bash -c {quoted}",
    "(eval {quoted})",
    "printf '%s\\n' {quoted} | bash",
    "bash <<'END{depth}'\n{script}\nEND{depth}\n{1}",
    "{simple} <<'E' && {simple2}\none $(two)\nE\n{0}",
    "{simple} <<E | {simple2}\na; b\nE\n{0}",
    "{simple} <<E; {simple2}\n\\one `two` $(one a)\nE\n{0}",
]

# Scripts whose every call must be found with the same folder and arguments as in bash.
EXACT = [
    "pushd sub; (popd; one); two", "pushd sub; x=$(popd; one); popd | two; one", "pushd sub; bash -c 'popd; one'",
    "pushd sub; A=1 popd; one", "pushd sub; pushd; one; popd; two", "pushd sub; dirs -c; popd; one",
    "cd sub; pushd -; one", "pushd sub; if false; then popd; else popd; one; fi",
    "bash -c 'one \"$@\"; two $@ \"$*\" \"$2\"' _ '' a ''", "bash -c 'one \"$@\" \"\"\"$@\" \"${@:-}\" ${1-d}' _",
    "a=(''); a+=('' x); one \"${a[@]}\" \"$a\"", "for i in \"${gaps[@]}\"; do one \"$i\"; done", "one $v\"\" \"\"$v",
    "unset list; one \"${list[@]}\" ${list-d}", "one \"${e[@]}\"", "v+=(r); one \"${v[@]}\"",
    "list=z; one \"${list[@]}\"", "list+=z; one \"${list[@]}\"", "none+=z; one \"${none[@]}\"",
    "declare list=z; one \"${list[@]}\"", "for list in z; do one \"${list[@]}\"; done",
    ": ${gaps:=z}; one \"${gaps[@]}\"", "list=z eval 'one \"${list[@]}\"'; two \"${list[@]}\"",
    "bash -c 'list=z; one \"${list[@]}\"'", "one ${e:=\"x y\"} \"$e\"", "x=${e:-a  'b c'}; one \"$x\"",
]  # fmt: skip
# Each is given the names of two files, which two globs find, one after the other in `$f`.
WITH_FILES = [
    'one "$f" "$f.bak"', 'bash -c "one $f"', "bash -c \"one '$f'\"", 'bash -c "one \\"$f\\""', 'eval "one $f"',
    "bash -c 'one \"$1\"' _ \"$f\"", 'bash <<< "one $f"', "bash <<E\none $f\nE", 'g=$f; bash -c "one $(echo $g)"',
]  # fmt: skip

# Ways to run a command, `CMD`, or a script, `BODY`, or either in quotes, `QCMD` and `QBODY`. No word may name a program
# by its path, set PATH, or redirect to a file: that is what keeps a script to the stubs.
ODD_FORMS = [
    # Wrappers
    "nohup timeout 5 env A=1 CMD", "(exec CMD)", "(exec -a x CMD)", "command -- CMD", "builtin eval QBODY",
    "eval -- QBODY", "time CMD", "time -p CMD", "time ! CMD", "time A=1 CMD", "time -- { BODY\n}", "! CMD", "! ! CMD",
    "time time { BODY\n}", "time a[0]=1 CMD", "time A+=1 CMD", "coproc CMD\nwait", "coproc N { BODY\n}\nwait",
    "(trap -- QBODY EXIT)", "bash -ec QBODY", "bash -c -- QBODY", "bash -eo pipefail -c QBODY", "bash +u -c QBODY",
    "bash +f -c QBODY", "bash -c - QBODY", "bash -oc pipefail QBODY", "bash -c '$0 \"$@\"' CMD",
    "bash -c '\"$@\"' _ CMD", "bash -s a <<< QBODY", "bash <(printf %s QBODY)", "bash < <(printf %s QBODY)",
    ". <(printf %s QBODY)", "printf %s QBODY | bash -", "printf %s QBODY | bash 3<<< :", "(exec <<< QBODY; bash)",
    "bash /dev/fd/3 3<<< QBODY", "printf %s QBODY > >(bash); wait $!", "printf %s QBODY | bash <(echo bash)",
    "printf '%.0s%s' '#' QCMD | bash", "printf 'x=%1s%s' '' QCMD | bash", "echo -e 'x\\0012'QCMD | bash",
    "printf %s QBODY | bash -c bash", "{ printf '#' >&2; printf %s QCMD; } | bash", "printf %s QBODY | bash 0<&0",
    "{ false && printf '#'; printf %s QCMD; } | bash", "$(false && echo :) CMD",
    # Quoting
    "A\\\n=1 CMD", "!\\\n CMD", ": \"$\\\n(CMD)\"", ": a\r#; CMD", ": \\\r\nCMD", ": a\\ #; CMD", ": ${e}#; CMD",
    ": # \\\nCMD", ": $'\\''; CMD", ": $$'\\'; CMD #'", "a[1 + 1]=x CMD", "a[list[0]]=x CMD", "{,} CMD", "$'' ; CMD",
    "eval $':\\cJ'QCMD", "eval $'#\\x0a'QCMD", "$'command\\0x' CMD", "{command,} CMD", "2>&1 CMD", "{fd}>&1 CMD",
    "eval $':\\x{a}'QCMD", "eval $':\\412'QCMD",
    # Substitutions
    ": ${e:-$(BODY\n)}", ": \"${e:-'$(CMD)'}\"", ": \"${e:-\"$(CMD)\"}\"", ": ${e:-<(CMD)}; wait $!", ": ${v#$(CMD)}",
    ": \"${v/'\"'/$(CMD)}\"", ": ${list[$(CMD)]}", ": $(( $(CMD) + 1 ))", ": $[ $(CMD) 1 ]", ": $((CMD) )",
    "((CMD); (:))", "((CMD) )", "(( `CMD` 1 ))", "((CMD; : '(' ) ; : ')))' )",
    "a=(<(CMD)); wait $!", "a=([1]=$(CMD))", ": `: \\`CMD\\``", ": $(case a in a) BODY\n;; esac)", ": $(# )\nCMD)",
    "[[ $(CMD) ]]", "[[ -e <(CMD) ]]; wait $!", "[[ a =~ (#) ]]; CMD",
    "[[ a == @(a|$(CMD)) ]]", "[[ (a)]]&&CMD", ": <<< $(CMD)", ": ${e:-{}; CMD; : }", "a['$(CMD)']=1",
    "let 'a[$(CMD)]'", "x='a[$(CMD)]'; : $((x))", "x='$(CMD)'; : ${x@P}", "declare -a 'a=($(CMD))'",
    "printf -v 'a[$(CMD)]' x", "[[ 'a[$(CMD)]' -eq 0 ]]", ": ${list['$(CMD)']}", "mapfile -c 1 -C QCMD <<< a",
    "compgen -C QCMD", "(PS4='$(CMD)'; set -x; :)",
    # Heredocs
    ": <<E\n'$(CMD)'\nE", ": <<E\n${e:-'$(CMD)'}\nE", ": <<-E\n\t`CMD`\n\tE", ": <<E <<F\nF\nE\n$(CMD)\nF",
    ": <<E\\\nF\n$(CMD)\nEF", ": <<E\nE\\\n\nCMD\nE", ": <<$'E'\nE\nCMD\n$E", ": <<'a\\b'\na\\b\nCMD\nab",
    ": <<\"a'b\"\na'b\nCMD\nab", ": <<E $(\nCMD\nE\n)\nE", ": <<E\na\\\nE\n'$(CMD)'\nE", ": <<''\na\n\nCMD",
    ": $(: <<E\n)\nE\nCMD)", ": <<E\nE\r\n'$(CMD)'\nE", ": <<E |\nE\nCMD", "bash <<E\n\\$(CMD)\nE",
    ": $(: <<E\nE\neval; QBODY)", ": <(: <<E; eval; QCMD\nE\n); wait $!", ": $(: <<E\nE\nBODY\n)",
    ": $(: <<E\nE\nf() { eval\nQCMD\n}\nf)", ": $(: $(: <<E\nE\n{ eval\nQCMD\n}))", ": $({ BODY\n} <<E | :\nE\n)",
    # Functions and variables
    "f() { BODY\n}; f", "function f { BODY\n}; f", "function f() ( BODY\n); f", "f()\n{ \"$@\"; }; f CMD",
    "f() if :; then CMD; fi; f", "f() { :; } <<< $(CMD); f", "f() { bash; }; printf %s QBODY | f",
    "f() { eval \"$1\"; }; f QBODY", "c=:; f() { c=command; }; f; $c CMD", "c=; f() { local c=:; }; f; $c CMD",
    "c=; f() { c=:; }; $c CMD", "(set -- CMD; \"$@\")", "f() { shift; \"$@\"; }; f : CMD", "c=; c=: eval :; $c CMD",
    "c=; false && c=:; $c CMD", "c=:; true || c=:; unset c; $c CMD", "c=; : ${c:=eval}; $c QCMD",
    "(IFS=,; c=command,; $c CMD)", "c=(command :); $c CMD", "c=(:); c[0]=command; \"${c[@]}\" CMD",
    "c=:; read c <<< command; $c CMD", "(c=:; declare -n r=c; r=command; $c CMD)", "(declare -l c=COMMAND; $c CMD)",
    "c=:; c=command :; ${c:+command} CMD", "c=; c=: | :; $c CMD", "c=; c=: & wait; $c CMD", "c=; ${c-:} CMD",
    "(echo() { printf command; }; $(echo :) CMD)", "c=:; false && unset c; ${c:+eval} QCMD",
    "c=:; printf -v c command; $c CMD", "c=command; unset -f c; ${c:-:} CMD", "(c=:; bash -c '$c CMD')",
    "c=:; f() { c=command; }; f; eval \"$c\" QCMD", "c=:; (( c = 0 )); ${c#0} CMD", "c=command; c=: true; $c CMD",
    "f() { eval \"$2\"; }; f '' QCMD", "f() { eval \"${10}\"; }; f 1 2 3 4 5 6 7 8 9 QCMD", ": command; $_ CMD",
    "c=:; read <<< command; $REPLY CMD", "c=:; read -a c <<< command; $c CMD",
    "f() { [ $1 = : ] && f eval \"$2\"; $1 \"$2\"; }; f : QCMD", "f() { eval \"$1\"; }; (f() { :; }); f QCMD",
    "f() { eval \"$1\"; }; false && f() { :; }; f QCMD", "(command_not_found_handle() { shift; \"$@\"; }; x CMD)",
    "c=(); c+=(CMD); ${c[*]}", "c=(env); c+=(CMD); \"${c[@]}\"",
    "c=(CMD); bash -c \"${c[*]}\"", "c=(CMD); \"${c[@]:-x}\"", "c=(CMD); \"${e:-${c[@]}}\"",
    "c=(CMD); bash <<< ${c[@]}", "bash -c 'bash -c \"$*\"' _ CMD", "bash -c 'c=$@; bash -c \"$c\"' _ CMD",
    "c=eval; ${c+eval} QCMD", "c=; for c in eval; do :; done; $c QCMD", "c=; false && for c in :; do :; done; $c CMD",
    "c=(: CMD); c=command; \"${c[@]}\"", "c=(com CMD); c+=mand; \"${c[@]}\"", "c=(: CMD); unset 'c[0]'; \"${c[@]}\"",
    "c=([1]=command); \"${c[@]}\" CMD", "declare -a c='(CMD)'; \"${c[@]}\"", "eval ${e:-QCMD}", "${e:-eval QCMD}",
    # Output that is run
    "$(true || echo :) CMD", "$(if true; then :; else echo :; fi) CMD", "$(f() { echo :; }) CMD",
    "echo -e 'x=\\c#' | { read x; eval \"$x\" QCMD; }", "{ printf '#' > /dev/stderr; echo QCMD; } | bash",
    "printf '\\c\\n%s' QCMD | bash", "printf '#\\12%s' QCMD | bash", "echo -eE '\\c;'QCMD | bash",
    "printf '#\\n%s\\n' QCMD | { read x; bash; }", "printf 'x=1 \\0 %s' QCMD | bash", "$(printf 'com\\0mand') CMD",
    # Branches and loops
    "case a in (a) BODY\n;; esac", "case a in a) :;& b) CMD;; esac", "case a in a) :;;& *) CMD\nesac",
    "case $(CMD) in esac", "case a in $(CMD)) ;; esac", "case esac in (esac) CMD;; esac", "case in in in) CMD;; esac",
    "if false; then :; elif CMD; then :; else :; fi", "until CMD; do :; done", "while BODY\ndo break; done",
    "for ((i=0; i<1; i++)); do CMD; done", "for ((i=0; i<1; i++)) { CMD; }", "for i in a; { CMD; }",
    "for i in $(CMD); do :; done", "for i\nin a\ndo BODY\ndone", "for c in : command; do $c CMD; done",
    "select i in a; do CMD; break; done <<< 1", "c=; for i in $e; do c=:; done; $c CMD", "{ BODY\n} & wait",
    "c=:; n=; while [ \"$n\" != xx ]; do $c CMD; c=command; n+=x; done", "BODY\nBODY", ": |& CMD",
    "c=:; for i in {1..2}; do $c CMD; c=command; done", "c=:; for ((i=0; i<2; i++)); do $c CMD; c=command; done",
    "for c in command :; do break; done; $c CMD", "if (:) then CMD; fi", "{ { CMD; } }",
]  # fmt: skip


def simple(generator):
    words = [generator.choice(NAMES), *generator.choices(WORDS, k=generator.randint(0, 4))]
    if generator.random() < 0.3:
        words.insert(generator.randint(1, len(words)), generator.choice(["2>&1", "> /dev/null"]))
    return generator.choice([" ", "  ", "\t", " \\\n "]).join(words)


def compound(generator, depth):
    if depth == 0:
        return simple(generator)
    first, second = (compound(generator, generator.randrange(depth)) for _ in range(2))
    fields = {"simple": simple(generator), "simple2": simple(generator), "depth": depth, "script": PRELUDE + first}
    return generator.choice(FORMS).format(first, second, quoted=shlex.quote(PRELUDE + first), **fields)


def odd(form, generator, depth, numbers):
    """Each command has a number of its own, by which it is known again."""

    def fill(found):
        if found[2] == "BODY" and depth:
            text = odd(generator.choice(ODD_FORMS), generator, depth - 1, numbers)
        else:
            text = f"{generator.choice(['one', 'two'])} {next(numbers)}"
        return shlex.quote(text) if found[1] else text

    return re.sub("(Q?)(CMD|BODY)", fill, form)


def continued(text, generator):
    """With a line continuation anywhere, unless that could change the name of a device."""
    at = generator.randrange(len(text))
    return text if "/dev/" in text else f"{text[:at]}\\\n{text[at:]}"


def make_stubs(folder):
    (folder / "sub/sub/sub").mkdir(parents=True)
    for name, text in {"one": STUB, "two": STUB, **{n: f"#!/bin/sh\n{t}\n" for n, t in WRAPPERS.items()}}.items():
        (folder / name).write_text(text)
        (folder / name).chmod(0o755)
    return folder.resolve()


@pytest.fixture
def stubs(tmp_path):
    return make_stubs(tmp_path)


def run_in_bash(text, stubs):
    """The program, folder and arguments of each call of a stub."""
    environment = {"PATH": str(stubs), "HOME": str(stubs), "LOG": f"{stubs}/log"}
    command = [stubs / "bash", "-c", text]
    subprocess.run(command, cwd=stubs, env=environment, stdin=subprocess.DEVNULL, capture_output=True, timeout=60)
    logs = list(stubs.glob("log.*"))
    ran = [tuple(call.split("\x1f")) for log in logs for call in log.read_text("utf-8").split("\x1e")[:-1]]
    for log in logs:
        log.unlink()
    return ran


def calls(script):
    return sorted((c.program, c.cwd, *c.args) for c in script.commands if c.program in ("one", "two"))


def missed(text, ran, stubs):
    script = analyse(text, str(stubs), str(stubs), PROGRAMS)
    listed = {(command.program, *command.args[:1]) for command in script.commands}
    return {(program, *args[:1]) for program, _, *args in ran} - listed if script.understood else set()


def test_commands_arguments_and_folders_agree_with_bash(stubs):
    generator, cwd = random.Random(SEED), str(stubs)
    for _ in range(CASES):
        text = PRELUDE + compound(generator, 3)
        script = analyse(text, cwd, cwd, PROGRAMS)
        if not script.understood and re.search(r"(?s)out=.*<<.*(?:;|&&)", text):
            continue  # Bash 5.2 garbles a chain that follows a heredoc in a substitution.
        assert script.understood, text
        assert calls(script) == sorted(run_in_bash(text, stubs)), text


@pytest.mark.parametrize("text", EXACT)
def test_arrays_defaults_and_pushed_folders_agree_with_bash(text, stubs):
    script = analyse(PRELUDE + text, str(stubs), str(stubs), PROGRAMS)
    assert script.understood
    assert calls(script) == sorted(run_in_bash(PRELUDE + text, stubs))


@pytest.mark.parametrize("body", WITH_FILES)
def test_each_glob_that_is_read_reaches_the_command_as_in_bash(body, stubs):
    (stubs / "x.a").touch()
    (stubs / "x.b").touch()
    text = f"printf '%s\\n' *.a *.b | while read -r f; do {body}\ndone"
    script = analyse(text, str(stubs), str(stubs), PROGRAMS)
    assert script.understood
    assert [tuple(word.replace("*", "x") for word in call) for call in calls(script)] == sorted(
        run_in_bash(text, stubs)
    )
    assert all(touch.pattern for touch in script.touches)


def test_what_bash_runs_is_listed_or_the_text_is_not_understood(stubs):
    generator = random.Random(SEED)
    nesting = generator.choices([form for form in ODD_FORMS if "BODY" in form], k=CASES)
    for form, depth in [*((form, 0) for form in ODD_FORMS), *((form, generator.randint(1, 3)) for form in nesting)]:
        text = odd(form, generator, depth, count())
        text = PRELUDE + (continued(text, generator) if depth == 1 else text)
        assert not missed(text, run_in_bash(text, stubs), stubs), text
