"""Delivery, caps and approvals in the hosts that spawn hooks."""

import json
import os
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from oncue.engine import delivery
from oncue.hosts.capabilities import size_of
from oncue.hosts.portable.packing import pack
from oncue.rules.model import Rule

HEADLESS = {"CLAUDE_CODE_SESSION_ATTENDED": "0"}
NO_SERVER = {"ONCUE_NO_SERVER": "1"}


def allow_id(reply):
    return re.search(r"oncue allow (\w+)", reply["permissionDecisionReason"])[1]


@pytest.mark.parametrize(
    ("host", "event", "tool"),
    [("claude", "PreToolUse", "Bash"), ("codex", "PreToolUse", "Bash"), ("gemini", "BeforeTool", "run_shell_command")],
)
def test_a_call_that_no_guard_stops_gets_no_decision(hooks, box, host, event, tool):
    box.rule("advice", "command: pip install", "Use uv.")
    for command in ("ls", "pip install x"):
        assert hooks.send(event, host=host, tool_name=tool, tool_input={"command": command}) == {}


def test_over_the_cap_whole_rules_go_by_priority_and_the_rest_are_named(hooks, box):
    files = {
        name: box.user_rule(name, f"words: deploy\npriority: {priority}", f"{name} " * 800)
        for name, priority in (("aaaa", "low"), ("bbbb", "normal"), ("cccc", "high"))
    }
    first = hooks.prompt("deploy")
    assert [name for name, _ in delivery.unwrap(first)] == ["cccc", "bbbb"]
    assert (str(files["aaaa"]) in first, len(first) < 10_000) == (True, True)
    assert [name for name, _ in delivery.unwrap(hooks.prompt("deploy"))] == ["aaaa"]


def test_a_rule_that_can_never_fit_holds_a_call_only_once(hooks, box):
    file = box.user_rule("huge", "runs: make", "word " * 4000)
    assert str(file) in hooks.shell("make")["permissionDecisionReason"]
    hooks.send("PostToolBatch")
    assert hooks.verdict("make all") is None


@given(
    st.lists(st.tuples(st.integers(1, 3000), st.sampled_from("a😀"), st.integers(1, 3)), max_size=200),
    st.lists(st.integers(1, 6000), max_size=5),
)
def test_packing_keeps_under_the_cap_and_loses_nothing(shapes, note_sizes):
    rules = [
        Rule(f"r{n}", f"/rules/r{n}.md", "/", (), (), body=letter * size, priority=priority)
        for n, (size, letter, priority) in enumerate(shapes)
    ]
    notes, saved = [f"{n}{'😀' * size}." for n, size in enumerate(note_sizes)], []
    packed = pack(notes, rules, 5000, (), lambda text: saved.append(text) or "/saved.txt")
    assert size_of(packed.text) <= 5000
    assert sorted([*packed.sent, *packed.named, *packed.left]) == sorted(rules)
    assert [body for _, body in delivery.unwrap(packed.text)] == [rule.body for rule in packed.sent]
    assert {rule.name for rule in rules if rule.file in packed.text} == {rule.name for rule in packed.named}
    assert all(note in packed.text or (note in saved[0] and "/saved.txt" in packed.text) for note in notes)


def test_the_output_of_failing_checks_keeps_under_the_cap(hooks, box):
    for name in "abcdef":
        check = f"yes {name * 200} | head -n 100; false"
        box.user_rule(name, f"runs: make\naction: {{type: run, command: '{check}'}}")
    reason = hooks.shell("make")["permissionDecisionReason"]
    (saved,) = box.home.rglob("overflow/*.txt")
    assert (len(reason) < 10_000, str(saved) in reason) == (True, True)
    assert all(f'Blocked by the rule "{name}"' in reason + saved.read_text() for name in "abcdef")


def test_repeat_counts_model_turns(hooks, box):
    box.rule("nag", "words: deploy\naction: {type: inject, repeat: 3}", "Deploy on weekdays.")
    assert [bool(hooks.prompt("deploy")) for _ in range(5)] == [True, False, False, True, False]


def test_sessions_of_one_project_keep_their_own_reach(hooks, box):
    box.write("api/.agents/context/local.md", "---\nruns: make\naction: block\n---\n")
    hooks.verdict("cat api/a.txt")
    assert [hooks.verdict("make", session_id=name) for name in ("one", "two", "one")] == ["deny", None, "deny"]


def test_claudes_rules_stay_those_of_its_start_when_the_agent_changes_folder(hooks, box):
    box.rule("vault", "paths: secrets/**\naction: block")
    elsewhere = {"cwd": box.home, "env": {"CLAUDE_PROJECT_DIR": str(box.project)}}
    assert hooks.verdict("cat ../project/secrets/key", **elsewhere) == "deny"
    assert hooks.verdict("cat secrets/key", **elsewhere) is None


def test_a_subagent_cannot_use_a_tool_that_is_off(hooks, box):
    box.rule("plan", "words: plan\naction: {type: tools, disable: [bash]}")
    assert hooks.verdict("ls", agent_id="early") is None
    hooks.prompt("plan it")
    assert hooks.verdict("ls", agent_id="child") == "deny"


def test_an_approval_is_for_one_exact_call_once(hooks, box):
    box.rule("gate", "runs: git push\naction: confirm")
    (box.project / "sub").mkdir()
    name = allow_id(hooks.shell("git push", env=HEADLESS))
    assert name in box.oncue("allow").stdout
    assert "git push" in box.oncue("allow", name.upper(), check=True).stdout
    assert hooks.verdict("git push -f", env=HEADLESS) == hooks.verdict("git push", cwd="sub", env=HEADLESS) == "deny"
    assert [hooks.verdict("git push", env=HEADLESS) for _ in range(2)] == [None, "deny"]


def test_an_approval_lapses_and_lifts_no_block(hooks, box):
    box.rule("gate", "runs: git push\naction: confirm")
    box.oncue("allow", allow_id(hooks.shell("git push", host="codex")), check=True)
    wall = box.rule("wall", "runs: git push\naction: block")
    assert "oncue allow" not in hooks.shell("git push", host="codex")["permissionDecisionReason"]
    wall.unlink()
    (grant,) = box.home.rglob("*.allowed")
    os.utime(grant, (0, 0))
    assert hooks.verdict("git push", host="codex") == "deny"


@pytest.mark.parametrize("typed", ["0123456789", "../sessions/x", ""])
def test_an_unknown_id_is_refused(box, typed):
    result = box.oncue("allow", typed)
    assert (result.returncode, "No blocked call has the ID" in result.stderr) == (1, True)


def test_the_agent_cannot_approve_its_own_call_or_change_the_hook(hooks, box):
    box.rule("gate", "runs: git push\naction: confirm")
    name = allow_id(hooks.shell("git push", host="codex"))
    for command in (f"oncue allow {name}", f"touch {hooks.sockets.parent}/approvals/x", f"rm {hooks.launcher}"):
        assert "oncue:self" in hooks.shell(command, host="codex").get("permissionDecisionReason", ""), command


def test_a_broken_guard_is_asked_about_until_one_call_is_approved(hooks, box):
    box.rule("wall", "rnus: git push\naction: block")
    assert [hooks.verdict("ls"), hooks.verdict("pwd")] == ["ask", "ask"]
    hooks.shell("pwd", "PostToolUse", tool_response={"stdout": "/"})
    assert hooks.verdict("ls") is None


def test_without_a_server_an_error_is_told_once_and_a_rules_notice_each_time(hooks, box):
    box.rule("typo", "wrods: x", "Text.")
    box.rule("bell", "words: ring\naction: {type: notify, message: Ding}")
    messages = [hooks.send("UserPromptSubmit", prompt="ring", env=NO_SERVER)["systemMessage"] for _ in range(2)]
    assert [("typo.md" in message, "Ding" in message) for message in messages] == [(True, True), (False, True)]


def test_a_corrupt_record_is_set_aside_and_reported(hooks, box):
    box.rule("topic", "words: deploy", "Deploy on weekdays.")
    hooks.prompt("deploy", env=NO_SERVER)
    (record,) = (hooks.sockets.parent / "sessions").glob("*.json")
    record.write_text("{")
    reply = hooks.send("UserPromptSubmit", prompt="deploy")
    assert ("was moved to" in reply["systemMessage"], "Deploy on weekdays." in json.dumps(reply)) == (True, True)


def test_gemini_gets_advice_that_a_failed_tool_could_not_carry_with_the_next_result(hooks, box):
    box.rule("sql", "paths: db/*.sql", "Migrations are append-only.")
    read = {"host": "gemini", "tool_name": "read_file", "tool_input": {"file_path": "db/1.sql"}}
    assert hooks.send("BeforeTool", **read) == {}
    assert hooks.send("AfterTool", **read, tool_response={"llmContent": "no", "error": {"message": "no"}}) == {}
    assert "append-only" in json.dumps(hooks.send("AfterTool", **read, tool_response={"llmContent": [{"text": "x"}]}))


def test_a_gemini_command_is_judged_in_its_own_folder(hooks, box):
    box.rule("vault", "paths: app/secrets/**\naction: block")
    call = {"tool_name": "run_shell_command", "tool_input": {"command": "cat secrets/key", "dir_path": "app"}}
    assert hooks.send("BeforeTool", host="gemini", **call)["decision"] == "deny"


def test_an_agents_file_is_added_only_where_the_host_has_none_of_its_own(hooks, box):
    def context(session):
        return json.dumps(hooks.send("BeforeAgent", host="gemini", prompt="hi", session_id=session))

    agents = box.write("AGENTS.md", "Shared advice.\n")
    assert "Shared advice." in context("one")
    box.write("GEMINI.md", "Own advice.\n")
    assert context("two") == "{}"
    (box.project / "GEMINI.md").unlink()
    agents.unlink()
    agents.symlink_to(box.write(box.home / "diary.md", "Private.\n"))
    assert context("three") == "{}"


def test_the_user_hears_of_an_excluded_file_that_the_host_sends(hooks, box):
    box.write("AGENTS.md", "Noisy advice.\n")
    box.oncue("context", "exclude", "AGENTS.md", check=True)
    assert "Codex loads it itself" in hooks.send("SessionStart", host="codex", source="startup")["systemMessage"]
