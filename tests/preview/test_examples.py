import json

import pytest


def errors(box, cwd=None):
    done = box.oncue("check", "--json", cwd=cwd)
    found = [(p["line"], p["message"]) for p in json.loads(done.stdout)["problems"] if p["severity"] == "error"]
    assert done.returncode == bool(found)
    return found


@pytest.mark.parametrize("state", ["enabled: false", "action: modify\nprepend: 'CI=1 '"])
def test_a_failure_names_its_line_and_condition_even_where_the_rule_is_not_in_force(box, state):
    examples = "examples:\n  fires:\n    - git push\n  skips:\n    - {command: cd a && git push, branch: main}"
    box.rule("push", f"runs: git push\nbranch: main\n{examples}\n{state}", "Text.")
    (missed_line, missed), (fired_line, fired) = errors(box)
    assert (missed_line, fired_line) == (6, 8)
    assert "`command: git push` must fire the rule, but does not. Not met: branch: main." in missed
    assert "must not fire the rule, but does. Met: runs" in fired


def test_another_rule_cannot_satisfy_an_example(box):
    box.rule("other", "words: css", "Text.")
    box.rule("push", "runs: git push\nexamples: {fires: [prompt: css]}", "Text.")
    ((_, message),) = errors(box)
    assert "listens only to `tool_call`" in message


@pytest.mark.parametrize("cwd", [None, "pkg/src"])
def test_paths_start_at_the_rules_root_and_nothing_is_run(box, cwd):
    examples = "examples:\n  fires: [src/a.py, command: touch src/b.py]\n  skips: [pkg/src/a.py, read: a.py]"
    box.write("pkg/.agents/context/src.md", f"---\npaths: src/**\n{examples}\n---\nText.")
    box.write("pkg/src/a.py", "")
    assert errors(box, cwd) == []
    assert not (box.project / "pkg/src/b.py").exists()


def test_results_tools_and_hosts(box):
    fires = "{tool: mcp__db__query, result: deadlock found, host: codex}"
    skips = "{tool: mcp__db__query, result: deadlock found}, {command: ls, result: deadlock, host: codex}"
    head = f"tool: mcp__db__*\nresult: deadlock\nhost: codex\nexamples:\n  fires: [{fires}]\n  skips: [{skips}]"
    box.rule("db", head, "Text.")
    assert errors(box) == []
