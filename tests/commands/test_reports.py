"""`list`, `check` and `explain` from a shell, in the forms that scripts depend on."""

import json

import pytest

from oncue.commands.catalogue import COMMANDS
from tests.support.judging import prompt, shell, write
from tests.support.processes import started


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_has_help_and_refuses_wrong_usage(box, name):
    assert f"Usage: oncue {name}" in box.oncue(name, "--help", check=True).stdout
    assert name == "explain" or box.oncue(name, "--no-such-option").returncode == 2


def test_check_lists_every_rule_that_parsed_and_locates_each_error(box):
    rules = [
        box.rule("off", "words: a\nenabled: false", "Text."),
        box.rule("ping", "input: ping!\naction: handled", "pong"),
    ]
    rules.append(box.write("pkg/.agents/context/sub/deep.md", "---\nwords: b\n---\nText."))
    assert box.oncue("check").returncode == 0
    assert box.oncue("check", "--strict").returncode == 1
    broken = box.rule("typo", "description: x\ncommand: {regex: '('}", "Text.")
    done = box.oncue("check", "--json")
    report = json.loads(done.stdout)
    assert done.returncode == 1
    assert sorted((rule["name"], rule["file"]) for rule in report["rules"]) == [
        *zip(["off", "ping", "sub/deep"], map(str, rules), strict=True)
    ]
    assert all(problem.keys() == {"file", "line", "severity", "message"} for problem in report["problems"])
    assert [(p["file"], p["line"]) for p in report["problems"] if p["severity"] == "error"] == [(str(broken), 3)]


def test_text_from_files_cannot_drive_the_terminal(box):
    box.rule("a\x1b[2Jb", "words: css", "Text.")
    for arguments in (["list"], ["explain", "css"]):
        output = box.oncue(*arguments, check=True).stdout
        assert "a\\x1b[2Jb" in output


def test_batch_judges_each_line_as_a_sessions_first_and_leaves_no_trace(box):
    box.rule("wall", "runs: git push -f\naction: block")
    box.rule("sql", "paths: '*.sql'", "Text.")
    box.rule("more", "runs: ls\naction: {type: modify, command: {append: ' -l'}}")
    box.write("pkg/.pi/context/inner.md", "---\nwords: css\n---\nText.")
    before = sorted(box.root.rglob("*"))
    answers = box.explain(
        shell("cd app && git push -f"), write("pkg/a.sql"), write("pkg/a.sql"), prompt("css"), shell("ls")
    )
    assert [(answer["verdict"], answer["fired"]) for answer in answers] == [
        ("block", ["wall"]),
        ("allow", ["sql"]),
        ("allow", ["sql"]),
        ("allow", []),
        ("allow", []),
    ]
    assert answers[-1]["untrusted"] == ["more"]
    assert sorted(box.root.rglob("*")) == before


def test_batch_answers_each_line_at_once_and_a_bad_one_with_a_block(box):
    lines = ["nonsense", '{"event": "tool_call", "tool": "bash", "input": 3}', json.dumps(shell("ls \ud83d \u2028"))]
    with started(["oncue", "explain", "--batch"], **box.place()) as process:
        verdicts = []
        for line in lines:
            print(line, file=process.stdin, flush=True)
            verdicts.append(json.loads(process.stdout.readline())["verdict"])
    assert verdicts == ["block", "block", "allow"]


def test_explain_names_the_condition_that_failed(box):
    box.rule("wall", "runs: git commit\nbranch: release/*\naction: block")
    output = box.oncue("explain", "--command", "git commit -m x", "--rule", "wall", check=True).stdout
    assert "Not met: branch: release/*" in output
    assert "runs:" not in output


def test_explain_says_when_the_conditions_hold_of_different_commands(box):
    box.rule("wall", "runs: git commit\nbranch: release\naction: block")
    line = "git switch -c release && git switch -c other && git commit"
    assert "not for one and the same" in box.oncue("explain", "--command", line, "--rule", "wall", check=True).stdout


def test_explain_says_what_an_untrusted_rule_would_do(box):
    box.rule("more", "runs: ls\naction: {type: modify, command: {append: ' -l'}}")
    assert "changes the command to 'ls -a -l', once trusted" in box.oncue("explain", "ls", "-a", check=True).stdout


def test_status_shows_the_latest_session_without_the_matched_text(pi, box):
    box.rule("wall", "command: {regex: 'token=\\w+'}\naction: block")
    pi.print("go", steps=[("bash", {"command": "echo token=hunter2"})])
    (fired,) = json.loads(box.oncue("status", "--json", check=True).stdout)["fired"]
    assert (fired["rule"], fired["tool"], fired["outcome"], fired["patterns"]) == (
        "wall",
        "bash",
        "blocked",
        "command: token=\\w+",
    )
    assert not any(b"hunter2" in file.read_bytes() for file in (box.home / ".local").rglob("*") if file.is_file())


def test_completion_in_bash(box):
    script = """eval "$(_ONCUE_COMPLETE=bash_source oncue)"
        COMP_WORDS=(oncue install c) COMP_CWORD=2; _oncue_completion oncue; echo "${COMPREPLY[@]}" """
    assert box.run("bash", "-c", script).stdout.split() == ["claude", "codex"]
