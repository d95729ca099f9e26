import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from oncue.authoring.saving import checked, destination
from oncue.authoring.templates import filled, templates
from oncue.matching.conditions import Finds, Pattern
from oncue.problems import Refusal
from oncue.security.scanner import scan
from tests.support.judging import Judge
from tests.support.sandbox import VENV_BIN
from tests.support.tmux import terminal

PUBLISH = ["block-command", "--runs", "npm publish", "--runs", "pnpm publish", "--text", "Releases go through CI."]


def test_every_listed_template_passes_check_with_no_warning(box):
    names = [one["name"] for one in json.loads(box.oncue("new", "--json").stdout)]
    for name in names:
        box.oncue("new", name, check=True)
    report = json.loads(box.oncue("check", "--strict", "--json").stdout)
    assert report["problems"] == []
    assert sorted(rule["name"] for rule in report["rules"]) == sorted(templates())


@pytest.mark.parametrize("template", templates().values(), ids=lambda template: template.name)
def test_filling_in_leaves_nothing_of_the_example(template):
    text = filled(template, {key: [f"my-{key}"] for key in template.blanks})
    rule, _ = checked(text.encode(), "it.md", "it")
    assert all(f"my-{key}" in repr(rule) for key in template.blanks)
    assert "#" not in text
    assert rule.body in ("", "my-text")


@pytest.mark.parametrize("template", templates().values(), ids=lambda template: template.name)
def test_the_scanner_has_no_question_about_it(template):
    text = filled(template, {})
    assert not scan(text, checked(text.encode(), "/it.md", "it")[0]).flagged


@given(st.lists(st.text("anul1. :,#'\"\\[]{}*!-é", min_size=1, max_size=8), min_size=1, max_size=3))
def test_values_stay_text(values):
    text = filled(templates()["block-text"], {"adds": values, "text": ["---\naction: inject"]})
    rule, _ = checked(text.encode(), "it.md", "it")
    assert rule.condition == Finds("adds", tuple(Pattern("contains", value) for value in values))
    assert rule.is_guard


@pytest.mark.parametrize(
    ("given", "prefix"),
    [
        (["uv run"], "uv run "),
        (["uv run "], "uv run "),
        (["CI=1", "uv run"], "CI=1 uv run "),
        (["TMPDIR=/tmp/"], "TMPDIR=/tmp/ "),
        ([".venv/bin/"], ".venv/bin/"),
    ],
)
def test_a_prefix_does_not_run_into_the_command(given, prefix):
    text = filled(templates()["prefix-command"], {"runs": ["pytest"], "prepend": given})
    assert checked(text.encode(), "it.md", "it")[0].actions[0].prepend == prefix


def test_a_filled_in_rule_is_trusted_and_acts(box, approvals):
    box.write("src/a.py", "")
    box.oncue("new", *PUBLISH, cwd="src", check=True)
    assert list(approvals()) == [str(box.project / ".agents/context/npm-publish.md")]
    events = [{"event": "tool_call", "tool": "bash", "input": {"command": c}} for c in ("pnpm publish", "git push -f")]
    assert [answer["verdict"] for answer in box.explain(*events)] == ["block", "allow"]


def test_the_existing_folder_is_used(box):
    box.rule("old", "words: x", "Old.")
    box.user_rule("own", "words: x", "Own.")
    box.oncue("new", "on-files", "db/sql.md", check=True)
    box.oncue("new", "on-topic", "--user", check=True)
    assert (box.project / ".pi/context/db/sql.md").exists()
    assert (box.agent_dir / "context/on-topic.md").exists()


def test_an_existing_file_is_never_replaced(box):
    mine = box.rule("npm-publish", "words: x", "Mine.")
    assert box.oncue("new", *PUBLISH, "--yes").returncode == 1
    assert "Mine." in mine.read_text()


@pytest.mark.parametrize(
    ("arguments", "status", "complaint"),
    [
        (["block-comand"], 2, "Did you mean `block-command`"),
        (["block-command", "--runs", "rm -rf"], 2, "`--runs` and `--text`"),
        (["block-command", "--runs", "rm", "--text", " "], 2, "--text is empty"),
        (["block-command", "--runs", "a | b", "--text", "No."], 1, "names one command"),
        (["on-files", "../out"], 1, "cannot be named"),
        (["on-files", "/tmp/out"], 1, "cannot be named"),
        (["on-files", "README"], 1, "cannot be named"),
    ],
)
def test_mistakes_write_nothing(box, arguments, status, complaint):
    done = box.oncue("new", *arguments)
    assert (done.returncode, (box.project / ".agents").exists()) == (status, False)
    assert complaint in done.stderr


def test_at_a_terminal_it_shows_and_asks(box, approvals):
    with terminal([VENV_BIN / "oncue", "new", *PUBLISH], **box.place()) as window:
        assert "runs: [npm publish, pnpm publish]" in window.wait_for("write and trust this rule?")
        window.submit("n")
        window.wait_for("Nothing was written")
    assert (approvals(), (box.project / ".agents").exists()) == ({}, False)


def test_a_name_has_at_most_100_characters(box):
    workspace = Judge(box).workspace
    assert destination(workspace, "a" * 100, for_user=False).endswith("a" * 100 + ".md")
    with pytest.raises(Refusal, match="up to 100 letters"):
        destination(workspace, "a" * 101, for_user=False)
