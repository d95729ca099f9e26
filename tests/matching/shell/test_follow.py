import posixpath
import random

import pytest

from oncue.matching.shell.follow import analyse
from oncue.matching.shell.programs import load_programs
from oncue.matching.shell.runs import RunsSet

PROGRAMS = load_programs()


def script(text):
    return analyse(text, "/repo", "/home/me", PROGRAMS)


def test_each_layer_is_a_command():
    text = "A=1 sudo /usr/bin/git -C y push -uf origin 'a b' > log"
    sudo, git = script(text).commands
    assert (sudo.program, sudo.text, sudo.cwd) == ("sudo", text, "/repo")
    assert git.args == ("-C", "y", "push", "-uf", "origin", "a b")
    assert git.words == ("push", "origin", "a b")
    assert git.flags == {"-C", "--set-upstream", "--force"}
    assert (git.plain, git.cwd) == ("git push -uf origin 'a b'", "/repo/y")


def test_spans_count_characters_and_leave_out_redirections():
    text = "echo é😀 && A=1 timeout 5 pytest -x 2>&1 | tail $(nproc)"
    spans = [text[slice(*command.span)] for command in script(text).commands]
    assert spans == ["echo é😀", "timeout 5 pytest -x", "pytest -x", "nproc", "tail $(nproc)"]


@pytest.mark.parametrize("text", ["sh -c 'ls  -l'", 'echo "$(ls  -l)"', "sh <<E\nls  -l\nE", "cat <<E\n$(ls  -l)\nE"])
def test_a_quoted_command_has_its_text_but_no_span(text):
    assert [(c.text, c.span) for c in script(text).commands if c.program == "ls"] == [("ls  -l", None)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a | b | z", {"b"}),
        ("a; z", set()),
        ("{ a; b; } | z", {"a", "b"}),
        ("sudo a | sudo z", {"sudo", "a"}),
        ('z "$(a | b)" `c` <(d)', {"b", "c", "d"}),
        ("z < <(a)", {"a"}),
        ("a | sh -c z", {"a"}),
        ("a > file | z", set()),
    ],
)
def test_sources(text, expected):
    commands = script(text).commands
    assert {commands[index].program for index in commands[-1].sources} == expected


@pytest.mark.parametrize(
    "text",
    [
        'rm "$f"',
        "a > $(b)",
        "$CMD push",
        'eval "$x"',
        "a | sh",
        "sh <(a)",
        'sh -c "$(a)"',
        "a 'b",
        "a $(b",
        "if a; then b",
        "a )",
        "fi",
        "a >",
        "pushd a; pushd b; popd +1",
        "pushd -n a",
        'a=(x y); unset "a[0]"; rm "${a[@]}"',
        'a=([1]=x); rm "${a[@]}"',
        'read -a a; a=z; rm "${a[@]}"',
        "declare -a a='(x y)'",
        "e=; rm \"${e:-'x'}\"",
        'e=; v=x; rm "${e:-"$v"a}"',
        'a=({1..1000} {1..25}); a=z; rm "${a[@]}"',
        'a "$b$@"',
        'ls *.a *.b | { read f; sh -c "rm $f"; }',
        'while read f; do g=$f; done < <(ls *.a *.b); rm "$g"',
    ],
)
def test_what_cannot_be_known_is_not_understood(text):
    assert not script(text).understood


@pytest.mark.parametrize("text", ["", "# note", "a=1", "a &", "a;\n\nb", "((n++))", "x=$(<f)", "case a in esac"])
def test_odd_but_valid_text_is_understood(text):
    assert script(text).understood


@pytest.mark.parametrize(
    ("text", "args"),
    [
        ("""f() { z "$@"; }; f '' a ''""", ("", "a", "")),
        ("""a=('' b); z "${a[@]}" ${a[@]}""", ("", "b", "b")),
        ('a=(); z "${a[@]}" "${a[*]}"', ("",)),
        ('e=; z ${e:-"x y"} ${e:-x y} "${e:-"x y"}" ${e:-""}', ("x y", "x", "y", "x y", "")),
    ],
)
def test_quotes_keep_a_field_whole_even_if_it_is_empty(text, args):
    assert script(text).commands[-1].args == args


def test_commands_survive_a_syntax_error():
    assert [command.program for command in script("a; then b | | c").commands] == ["a", "b", "c"]


@pytest.mark.parametrize("link", [" && ", " | ", "; ", "\n"])
def test_a_long_chain_is_followed_to_its_end(link):
    found = script(link.join(["cd a"] * 5000 + ["git push"]))
    assert found.understood
    assert found.commands[-1].plain == "git push"


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("$(", ")"),
        ("( ", " )"),
        ("{ ", "; }"),
        ('"$(', ')"'),
        ("sudo ", ""),
        ("eval ", ""),
        ("${a:-", "}"),
        ("a=(", ")"),
    ],
)
def test_deep_nesting_is_never_taken_as_harmless(before, after):
    text = before * 2000 + "git push" + after * 2000
    found, runs = script(text), RunsSet(["git push"], PROGRAMS)
    assert not found.understood
    assert runs.doubtful(text, found) or any(map(runs.find, found.commands))


@pytest.mark.parametrize(
    "text",
    [
        "a=xx;" + "a=$a$a;" * 80,
        "for i in {1..200}; do " * 8 + "a" + "; done" * 8,
        "f0() { a; };" + "".join(f"f{n + 1}() {{ f{n}; f{n}; }};" for n in range(60)),
        "echo a" + " | { cat; cat; }" * 80,
    ],
    ids=["variables", "loops", "functions", "pipes"],
)
def test_a_text_that_multiplies_is_cut_short(text):
    assert not script(text).understood


@pytest.mark.parametrize(("turns", "understood"), [(195, True), (200, False)])
def test_a_text_may_take_40_000_steps(turns, understood):
    """An assignment is a step, and makes too little text to meet another limit."""
    text = f"for i in {{1..{turns}}}; do {'a=; ' * 200}done; echo git push"
    found = script(text)
    assert found.understood == understood
    assert bool(RunsSet(["git push"], PROGRAMS).doubtful(text, found)) != understood


@pytest.mark.parametrize(("copies", "understood"), [(17, True), (19, False)])
def test_a_text_may_grow_to_eight_times_its_length_and_a_megabyte(copies, understood):
    assert script(f"a={'x' * 100_000}; (( {'$a ' * (copies - 1)}))").understood == understood


def test_a_text_of_too_many_tokens_is_not_understood(monkeypatch):
    monkeypatch.setattr("oncue.matching.shell.scanner.MAX_TOKENS", 100)
    assert (script("a " * 100).understood, script("a " * 101).understood) == (True, False)


def test_a_large_heredoc_is_kept_whole():
    body = "five million bytes or so\n" * 200_000
    found = script(f"cat > a <<E\n{body}E\nls")
    assert found.understood
    assert [touch.added == body for touch in found.touches] == [True]


FRAGMENTS = (
    "git push sudo sh -c eval xargs -I find -exec -name cd rm -rf mv echo printf for in do done if then fi case esac "
    "function time read env -S -- a= x+= =( ~ .. / * [ ] [[ ]] { } {} , ( ) (( )) $ $a $@ ${ $( $' ` ' \" \\ "
    "; ;; & && | < > << <<- <<< <( >& # ! E %s é \ufdd8 \ud800 \0"
)


def test_any_text_gives_a_well_formed_script():
    generator = random.Random(1)
    fragments = FRAGMENTS.split(" ")
    runs = RunsSet(["git push -f", "sudo rm -r /*"], PROGRAMS)
    for _ in range(5000):
        chosen = generator.choices(fragments, k=generator.randint(1, 14))
        text = "".join(fragment + generator.choice([" ", " ", " ", "", "\n"]) for fragment in chosen)
        found = script(text)
        assert runs.doubtful(text, found) <= {"git push -f", "sudo rm -r /*"}
        for index, command in enumerate(found.commands):
            assert command.span is None or 0 <= command.span[0] < command.span[1] <= len(text), text
            assert all(source < index for source in command.sources), text
            assert command.program or not found.understood, text
        for touch in found.touches:
            assert touch.path == posixpath.normpath(posixpath.join("/", touch.path)), text
            assert touch.command is None or touch.command < len(found.commands), text
