"""Checks behind the hook client."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.processes import wait_until


@pytest.mark.parametrize("env", [{}, {"ONCUE_NO_SERVER": "1"}])
def test_other_events_of_the_session_are_judged_and_remembered_while_a_check_runs(hooks, box, env):
    waiting = "touch started; until test -e go; do sleep 0.05; done; false"
    box.user_rule("check", f"runs: git commit\naction: {{type: run, command: '{waiting}'}}")
    box.rule("topic", "words: deploy", "Deploy on weekdays.")
    with ThreadPoolExecutor() as pool:
        verdict = pool.submit(hooks.verdict, "git commit", env=env)
        wait_until((box.project / "started").exists)
        try:
            assert "weekdays" in hooks.prompt("deploy", env=env)
        finally:
            box.write("go", "")
        assert verdict.result() == "deny"
    assert hooks.prompt("deploy", env=env) == ""


def test_a_corrupt_ledger_is_set_aside_and_reported(hooks, box):
    box.rule("gate", "changed: '*.py'\naction: block")
    hooks.shell("touch a.py", "PostToolUse")
    assert hooks.send("Stop")["decision"] == "block"
    [ledger] = box.home.rglob("work/*.json")
    ledger.write_text("{")
    assert "do not know what the agent has changed" in hooks.send("Stop")["systemMessage"]
    assert [file.read_text() for file in ledger.parent.glob("*.corrupt-*")] == ["{"]
