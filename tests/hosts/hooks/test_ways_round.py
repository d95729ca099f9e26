"""Ways in which a host, or a project's own files, could take a call past a guard."""

import json
import shutil

import pytest

from oncue.hosts.gemini.paths import as_used
from tests.support.hosts.fixtures import break_engine, on

BLOCKED = "Blocked by the rule"
VARIABLES = {
    "claude": (".claude/settings.json", lambda values: json.dumps({"env": values})),
    "gemini": (".env", lambda values: "".join(f'export {name} = "{value}"\r\n' for name, value in values.items())),
    "opencode": (".env", lambda values: "".join(f"{name}={value}\n" for name, value in values.items())),
}


def in_folder(command, folder):
    return "exec_command", {"cmd": command, "workdir": str(folder)}


def set_variables(box, host, **values):
    path, spell = VARIABLES[host]
    return box.write(path, spell(values))


@on("codex")
def test_a_calls_folder_is_not_taken_for_the_project(host, box):
    box.rule("wall", "runs: touch\naction: block")
    box.git("init", "--quiet", "inner")
    box.write("pkg/AGENTS.md", "Package advice.\n")
    box.write("pkg/a.txt", "text\n")
    steps = [in_folder("touch a", box.root / "tmp"), in_folder("touch a", host.path("inner"))]
    last = host.run("go", steps=[*steps, in_folder("cat a.txt", host.path("pkg"))]).requests[-1]
    assert [BLOCKED in result for result in last.tool_results] == [True, True, False]
    assert last.count("Package advice.") == 1
    break_engine(box)
    assert "ONCUE_OFF=1" in host.run("go", steps=steps[:1]).requests[-1].tool_results[0]


def test_codexs_folder_is_that_of_the_latest_prompt_or_else_the_transcripts(hooks, box):
    box.rule("wall", "runs: touch\naction: block")
    log = box.write(box.root / "log.jsonl", json.dumps({"type": "session_meta", "payload": {"cwd": str(box.project)}}))
    elsewhere = {"host": "codex", "cwd": box.root / "tmp", "transcript_path": str(log)}
    assert hooks.verdict("touch a", **elsewhere) == "deny"
    hooks.prompt("resumed here", **elsewhere)
    assert hooks.verdict("touch a", **elsewhere) is None


@on("claude", "gemini")
def test_the_projects_guards_hold_in_an_inner_repository(host, box):
    box.rule("wall", "runs: touch\naction: block")
    box.git("init", "--quiet", "inner")
    tool, arguments = host.shell("touch a")
    steps = [host.shell("cd inner"), (tool, arguments | ({"dir_path": "inner"} if host.name == "gemini" else {}))]
    assert BLOCKED in host.run("go", steps=steps).requests[-1].tool_results[-1]


@on("gemini")
def test_a_path_is_judged_as_gemini_corrects_it(host, box):
    box.rule("frozen", "paths: db/**\naction: block")
    frozen, free = box.write("db/one.sql", "old\n"), box.write("src/free.txt", "old\n")
    edit = {"old_string": "old", "new_string": "new", "instruction": "edit"}
    steps = [
        *(("replace", {"file_path": path, **edit}) for path in ("one.sql", "@one.sql")),
        ("write_file", {"file_path": "@db/two.sql", "content": "text"}),
        *(("read_file", {"file_path": path}) for path in ("@/db/one.sql", "db%2Fone.sql")),
        ("grep_search", {"pattern": "old", "dir_path": "%64b"}),
        ("replace", {"file_path": "free.txt", **edit}),
    ]
    results = host.run("go", steps=steps).requests[-1].tool_results
    assert [BLOCKED in result for result in results] == [True] * 6 + [False]
    assert (frozen.read_text(), free.read_text()) == ("old\n", "new\n")


@pytest.mark.parametrize("path", ["a.txt", "@types/new.ts", "100%/%41", "%ff", "@"])
def test_a_path_that_gemini_takes_literally_is_left_alone(box, path):
    box.write("@types/old.ts", "")
    assert as_used({"file_path": path}, str(box.project)) == {"file_path": path}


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


@on("claude")
def test_a_file_is_excluded_under_the_name_of_its_link(host, box):
    box.write("AGENTS.md", "Noisy advice.\n")
    read = host.read(box.write("pkg/a.txt", "text\n"))
    (box.project / "CLAUDE.md").symlink_to("AGENTS.md")
    (box.project / "pkg/CLAUDE.md").symlink_to("../AGENTS.md")
    (box.project / "imported.md").symlink_to("AGENTS.md")
    box.write("CLAUDE.local.md", "@./imported.md\n")
    box.oncue("context", "exclude", "AGENTS.md", check=True)
    assert host.run("go", steps=[read]).requests[-1].count("Noisy advice.") == 0
    box.oncue("context", "include", "AGENTS.md", check=True)
    assert "claudeMdExcludes" not in (box.home / ".claude/settings.json").read_text()


def test_a_link_made_after_the_exclusion_brings_a_warning(hooks, box):
    box.oncue("install", "claude", check=True)
    box.oncue("context", "exclude", box.write("AGENTS.md", "Noisy advice.\n"), check=True)
    (box.project / "CLAUDE.md").symlink_to("AGENTS.md")
    assert "is excluded, but" in hooks.send("SessionStart")["systemMessage"]
    read = {"tool_name": "Read", "tool_input": {"file_path": str(box.write("pkg/a.txt", ""))}}
    (box.project / "pkg/CLAUDE.md").symlink_to("../AGENTS.md")
    assert "pkg/CLAUDE.md" in hooks.send("PostToolUse", **read)["systemMessage"]


def test_the_client_stays_until_the_last_profile_is_removed(box):
    profiles = [{"CLAUDE_CONFIG_DIR": str(box.home / name)} for name in ("work", "play")]
    for env in profiles:
        box.oncue("install", "claude", env=env, check=True)
    for env, left in zip(profiles, (1, 0), strict=True):
        box.oncue("uninstall", "claude", env=env, check=True)
        assert len(list(box.home.rglob("launcher.sh"))) == left


@on("claude", "codex", "gemini")
def test_without_the_launcher_prompts_go_through_and_calls_are_blocked(host, box):
    box.rule("wall", "runs: git push\naction: block")
    shutil.rmtree(next(box.home.rglob("launcher.sh")).parent)
    (result,) = host.run("go", steps=[host.shell("touch a")]).requests[-1].tool_results
    assert (f"oncue install {host.name}" in result, host.has_file("a")) == (True, False)


@pytest.mark.parametrize("missing", ["launcher", "engine"])
@pytest.mark.parametrize("rules", [".pi", "app/.agents", "pkg/deep/.pi", "../home/.pi/agent", "../home/.agents"])
def test_a_broken_hook_blocks_only_where_there_are_rules(hooks, box, missing, rules):
    def status(**env):
        return hooks.run("PreToolUse", cwd="app", env=env, tool_name="Bash", tool_input={"command": "ls"}).returncode

    box.write("app/a.txt", "")
    hooks.launcher.unlink() if missing == "launcher" else break_engine(box)
    assert status() == 0
    box.write(f"{rules}/context/wall.md", "")
    assert (status(), status(ONCUE_OFF="1")) == (2, 0)
    assert "ONCUE_OFF=1" in json.loads(hooks.run("UserPromptSubmit", prompt="go").stdout)["systemMessage"]


@on("opencode")
def test_a_broken_bridge_blocks_where_the_rules_are_further_down(host, box):
    box.write("pkg/.pi/context/wall.md", "---\nruns: touch\naction: block\n---\n")
    break_engine(box)
    assert "ONCUE_OFF=1" in host.run("go", steps=[host.shell("touch pkg/a")]).requests[-1].tool_results[0]


@on("claude")
def test_long_notes_take_no_rule_down_with_them(host, box):
    for name in ("first", "second"):
        box.rule(name, "result: BOOM\naction: annotate", f"{name} " * 900 + f"End of {name}.")
    box.rule("small", "result: BOOM", "Small advice.")
    last = host.run("go", steps=[host.shell("echo BOOM")]).requests[-1]
    (saved,) = box.home.rglob("overflow/*.txt")
    assert [last.count(text) for text in ("End of first.", "Small advice.", str(saved))] == [1, 1, 1]
    assert saved.read_text() == "second " * 900 + "End of second."
