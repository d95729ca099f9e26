"""Ways in which a host could take a call past a guard."""

import json
import shutil

import pytest

from oncue.hosts.gemini.paths import as_used
from tests.support.hosts.fixtures import break_engine, on

BLOCKED = "Blocked by the rule"


def in_folder(command, folder):
    return "exec_command", {"cmd": command, "workdir": str(folder)}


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


@on("claude")
def test_a_guard_holds_in_a_worktree_that_the_agent_has_just_made(host, box):
    box.rule("frozen", "paths: db/*.sql\naction: block")
    box.git("commit", "--quiet", "--allow-empty", "--message", "Start")
    steps = [host.shell("git worktree add ../second"), host.write("../second/db/one.sql", "text\n")]
    assert BLOCKED in host.run("go", steps=steps).requests[-1].tool_results[-1]


def test_the_server_learns_of_a_folder_that_was_reached_without_it(hooks, box):
    box.write("api/.agents/context/local.md", "---\nruns: make\naction: block\n---\n")
    assert hooks.verdict("make") is None
    hooks.verdict("cat api/a.txt", env={"ONCUE_NO_SERVER": "1"})
    assert hooks.verdict("make") == "deny"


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
