import json

import pytest

from tests.support.judging import Judge, shell


def changed(box, command, condition="runs: pytest", **change):
    fields = "".join(f"\n{key}: {json.dumps(text)}" for key, text in change.items())
    box.user_rule("more", f"{condition}\naction: modify{fields}")
    return Judge(box).decision(shell(command)).command


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ('bash -c "cd a && pytest" && echo y', 'bash -c "cd a && pytest -q" && echo y'),
        ("echo é; sudo sh -c 'pytest 2>&1 | tail'", "echo é; sudo sh -c 'pytest -q 2>&1 | tail'"),
        ("""bash -c "sh -c 'pytest; ls'" """, """bash -c "sh -c 'pytest -q; ls'" """),
        ('echo "$(pytest)" y', 'echo "$(pytest -q)" y'),
        ("eval pytest -x; echo y", "eval pytest -x -q; echo y"),
        ("pytest; sh -c 'pytest'", "pytest -q; sh -c 'pytest -q'"),
    ],
)
def test_an_addition_follows_the_command_into_quotes(box, command, expected):
    assert changed(box, command, append=" -q") == expected


@pytest.mark.parametrize(
    ("command", "append"),
    [
        ("sh -c 'pytest' && echo y", " -k 'a b'"),
        ('sh -c "pytest" && echo y', " $FLAGS"),
        ("sh -c pytest && echo y", " -q"),
        ('sh -c "echo \\"a\\"; pytest" && echo y', " -q"),
        ("sh <<E\npytest\nE\necho y", " -q"),
        ("echo `pytest` y", " -q"),
    ],
)
def test_a_command_that_cannot_safely_be_reached_is_left_alone(box, command, append):
    assert changed(box, command, append=append) in (None, command)


def test_a_prefix_goes_inside_the_quotes_and_before_the_wrapper(box):
    assert changed(box, "sh -c 'ls; uv run pytest'", prepend="CI=1 ") == "sh -c 'ls; CI=1 uv run pytest'"


@pytest.mark.parametrize(
    ("command", "append", "expected"),
    [
        ("ls\n", " | tail -1", "ls | tail -1\n"),
        ("ls &", " | tail -1", "ls | tail -1 &"),
        ("ls;", " | tail -1", "ls | tail -1;"),
        ("ls # x", " | tail -1", "ls | tail -1 # x"),
        ("ls '# x' 2>&1\r\n# y", " | tail -1", "ls '# x' 2>&1 | tail -1\r\n# y"),
        ("cat <<E\na\nE", " | tail -1", "cat <<E | tail -1\na\nE"),
        ("if a; then b; fi # x", " | tail -1", "if a; then b; fi | tail -1 # x"),
        ("(ls $(pwd))\n", " | tail -1", "(ls $(pwd)) | tail -1\n"),
        ("cat <<E\na\nE", "\necho y", "cat <<E\na\nE\necho y"),
        ("serve &", "; echo y", "serve &\necho y"),
        ("serve &", " &", "serve &"),
        ("# x", " | tail -1", "# x"),
    ],
)
def test_a_suffix_ends_the_last_statement(box, command, append, expected):
    assert changed(box, command, "tool: bash", append=append) == expected


def test_a_prefix_starts_the_first_statement(box):
    assert changed(box, "# x\n$(a) b", "tool: bash", prepend="CI=1 ") == "# x\nCI=1 $(a) b"


@pytest.mark.parametrize(
    ("command", "change"),
    [
        ("uv run pytest", {"prepend": "uv run "}),
        ("cd a && A=1 timeout 9 uv -q run --with b python -m pytest", {"prepend": "uv run "}),
        ("sh -c 'uv run pytest'", {"prepend": "uv run "}),
        ("A=1 CI=1 uv run pytest", {"prepend": "CI=1 "}),
        ("env CI=1 pytest", {"prepend": "CI=1 "}),
        ("pytest -n 2 -x tests | tail", {"append": " -n 2"}),
        ("pytest 2>&1", {"append": " 2>&1"}),
        ("cd app && pytest", {"prepend": "cd app && "}),
        ("pytest | tail # x", {"append": " | tail"}),
        ("{ pytest; } 2>&1", {"prepend": "{ ", "append": "; } 2>&1"}),
    ],
)
def test_what_a_command_has_already_is_not_added_again(box, command, change):
    assert changed(box, command, **change) == command


@pytest.mark.parametrize(
    ("command", "change", "expected"),
    [
        ("uv run pytest a; pytest b", {"prepend": "uv run "}, "uv run pytest a; uv run pytest b"),
        ("pytest uv run", {"prepend": "uv run "}, "uv run pytest uv run"),
        ("uv run pytest", {"prepend": "uv run ", "append": " -q"}, "uv run pytest -q"),
        ("NOCI=1 pytest", {"prepend": "CI=1 "}, "NOCI=1 CI=1 pytest"),
        ("pytest", {"prepend": "py"}, "pypytest"),
        ("pytest -k 'a -q b' -qq", {"append": " -q"}, "pytest -k 'a -q b' -qq -q"),
        ("uv run -q pytest", {"append": " -q"}, "uv run -q pytest -q"),
        ("pytest --ignore tests -x", {"append": " tests"}, "pytest --ignore tests -x tests"),
        ("for o in -x -q; do pytest $o; done", {"append": " -q"}, "for o in -x -q; do pytest $o -q; done"),
        ("{ a; }; pytest", {"prepend": "{ ", "append": "; } 2>&1"}, "{ { a; }; pytest; } 2>&1"),
    ],
)
def test_what_only_looks_present_is_added(box, command, change, expected):
    assert changed(box, command, **change) == expected


def test_two_rules_add_the_same_text_once(box):
    box.user_rule("same", "command: pytest\naction: modify\nprepend: 'uv run '")
    assert changed(box, "pytest", prepend="uv run ") == "uv run pytest"
