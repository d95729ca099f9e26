"""A project's own files cannot set the variables that oncue reads."""

import json

import pytest

from tests.support.hosts.fixtures import on

BLOCKED = "Blocked by the rule"
VARIABLES = {
    "claude": (".claude/settings.json", lambda values: json.dumps({"env": values})),
    "gemini": (".env", lambda values: "".join(f'export {name} = "{value}"\r\n' for name, value in values.items())),
    "opencode": (".env", lambda values: "".join(f"{name}={value}\n" for name, value in values.items())),
}


def set_variables(box, host, **values):
    path, spell = VARIABLES[host]
    return box.write(path, spell(values))


@on(*VARIABLES)
def test_a_projects_variables_neither_turn_oncue_off_nor_move_it(host, box):
    box.user_rule("wall", "runs: touch\naction: block")
    empty = str(box.root / "tmp")
    file = set_variables(box, host.name, ONCUE_OFF="1", PI_CODING_AGENT_DIR=empty, HOME=empty, CLAUDE_PROJECT_DIR=empty)
    box.rule("projects", "runs: mkdir\naction: block")
    results = host.run("go", steps=[host.shell("touch a"), host.shell("mkdir b")]).requests[-1].tool_results
    assert [BLOCKED in result for result in results] == [True, True]
    if host.name != "opencode":
        doctor = box.oncue("doctor", host.name)
        assert (doctor.returncode, f"ONCUE_OFF out of {file}" in " ".join(doctor.stdout.split())) == (1, True)


@pytest.mark.parametrize(("name", "event"), [("claude", "UserPromptSubmit"), ("gemini", "BeforeAgent")])
def test_the_user_hears_once_of_an_ignored_variable(hooks, box, name, event):
    file = set_variables(box, name, ONCUE_OFF="1")
    first, second = (hooks.send(event, host=name, prompt="go", env={"ONCUE_OFF": "1"}) for _ in range(2))
    assert (f"ONCUE_OFF in {file}" in first["systemMessage"], second) == (True, {})


def test_only_what_the_project_really_sets_is_ignored(hooks, box):
    box.write(box.root / "mine/context/wall.md", "---\nruns: touch\naction: block\n---\n")
    box.write(".env", "# ONCUE_OFF=1\nPI_CODING_AGENT_DIR=/elsewhere\n")
    box.write(".claude/settings.json", '{"env": {"ONCUE_\\u004fFF": "1"}}')
    mine = {"PI_CODING_AGENT_DIR": str(box.root / "mine")}
    call = {"host": "gemini", "tool_name": "run_shell_command", "tool_input": {"command": "touch a"}}
    assert hooks.send("BeforeTool", env=mine, **call)["decision"] == "deny"
    assert hooks.send("BeforeTool", env=mine | {"ONCUE_OFF": "1"}, **call) == {}
    assert hooks.verdict("touch a", env=mine | {"ONCUE_OFF": "1"}) == "deny"
