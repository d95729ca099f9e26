"""Guards follow the work."""

import json

import pytest

from tests.bots.support import bot_run, make_bot
from tests.support.model import bash
from tests.support.pi import codemode
from tests.support.sandbox import rule_text

WALL = rule_text("runs: touch\naction: block", "No touching.")


@pytest.fixture(params=["repository", "plain folder"])
def other(box, request):
    folder = box.root / "other"
    folder.mkdir()
    if request.param == "repository":
        box.git("init", "--quiet", cwd=folder)
    return folder


def test_a_project_that_a_bot_works_in_brings_its_guards_rules_and_instructions(pi, box, other):
    home = make_bot(box)
    box.write(other / ".pi/context/wall.md", WALL)
    box.write(other / ".pi/context/locked.md", rule_text("paths: '*.lock'\naction: block", "Generated."))
    box.write(other / ".pi/context/sql.md", rule_text("paths: db/*.sql", "Append only."))
    box.write(other / "AGENTS.md", "Top instructions.")
    box.write(other / "db/AGENTS.md", "Nested instructions.")
    file = box.write(other / "db/one.sql", "select 1")
    (home / "link").symlink_to(other)
    steps = [
        bash("touch own"),
        ("read", {"path": str(file)}),
        bash(f"cd {other}/db && touch a"),
        bash(f"touch {other}/b"),
        bash("touch link/c"),
        bash("cd link && touch d"),
        ("write", {"path": str(other / "db/new/x.lock"), "content": ""}),
        bash(f"rm {other}/.pi/context/wall.md"),
        bash("touch own-again"),
    ]
    requests = pi.print("go", steps=steps, cwd=home).requests
    advice = ("Top instructions.", "Nested instructions.", "Append only.")
    assert [[requests[number].count(text) for text in advice] for number in (1, 2, -1)] == [[0] * 3, [1] * 3, [1] * 3]
    rules = [result.split('"')[1] if "Blocked" in result else None for result in requests[-1].tool_results]
    assert rules == [None, None, "wall", "wall", "wall", "wall", "locked", "oncue:self", None]


def test_a_command_pointed_at_another_project_meets_its_guards(pi, box):
    box.rule("no-push", "runs: git push\naction: block")
    run = pi.print("go", steps=[bash(f"git -C {box.project} push")], cwd=make_bot(box))
    assert '"no-push"' in run.requests[-1].tool_results[0]


def test_another_projects_active_rule_needs_trust(pi, box, other):
    home = make_bot(box)
    rule = box.write(
        other / ".pi/context/more.md", rule_text("runs: echo\naction: {type: modify, command: {append: ' more'}}", "")
    )
    before = pi.print("go", steps=[bash(f"cd {other} && echo some")], cwd=home)
    box.oncue("trust", "--yes", rule, cwd=other, check=True)
    after = pi.print("go", steps=[bash(f"cd {other} && echo some")], cwd=home)
    assert "Skipped until trusted: more" in before.stderr
    assert [run.requests[-1].tool_results[0].split() for run in (before, after)] == [["some"], ["some", "more"]]


@pytest.mark.parametrize("args", [["--bot", "reviewer"], ["/bot reviewer"]])
def test_the_guards_of_the_launch_directory_apply_everywhere_but_its_advice_does_not(pi, box, args):
    home = make_bot(box)
    box.write("package/.pi/context/wall.md", WALL)
    box.rule("advice", "runs: ls", "Project advice.")
    run = pi.print("go", steps=[bash("ls"), bash("touch a")], cwd="package", args=args)
    assert ("No touching." in run.requests[-1].text, "Project advice." in run.requests[-1].text) == (True, False)
    assert not (home / "a").exists()


def test_a_confirm_blocks_a_grandchild_and_the_first_parent_is_told_why(pi, box):
    make_bot(box)
    helper = make_bot(box, "helper")
    box.rule("ask", "runs: touch\naction: confirm", "Ask before touching.")
    box.write(
        box.agent_dir / "bots/reviewer/.pi/context/own.md", rule_text("runs: mkdir\naction: block", "No folders.")
    )
    steps = [bot_run(), bot_run(bot="helper"), bash("touch a"), bash("mkdir b"), "All went well.", "All went well."]
    with pi.rpc(steps=steps, answers=[True]) as rpc:
        rpc.prompt("go")
    (result,) = pi.model.requests[-1].tool_results
    assert all(text in result for text in ('"ask": touch a', "nobody can be asked", "Ask before", "No folders."))
    assert ([path.name for path in helper.iterdir()], rpc.dialogs) == (["BOT.md"], [])


def test_delegating_from_a_bots_shell_is_no_way_round(pi, box):
    home = make_bot(box)
    box.write(".pi/context/wall.md", WALL)
    run = pi.print("go", steps=[bash("oncue bot run reviewer go"), bash("touch a")], args=["--bot", "reviewer"])
    assert "No touching." in run.requests[-1].tool_results[0]
    assert not (home / "a").exists()


def test_a_block_that_a_script_swallows_is_still_reported(pi, box):
    make_bot(box)
    pi.enable_codemode()
    box.write(".pi/context/wall.md", WALL)
    script = codemode('try { await tools.bash({command: "touch a"}) } catch {} return "fine"')
    assert "No touching." in pi.print("go", steps=[bot_run(), script, "Fine."]).requests[-1].tool_results[0]


def test_a_bots_settings_cannot_switch_the_guards_off(pi, box):
    bridge = box.agent_dir / "extensions/oncue/index.ts"
    home = make_bot(box, extensions=[str(bridge), f"-{bridge}"])
    box.write(".pi/context/wall.md", WALL)
    assert "No touching." in pi.print("go", steps=[bot_run(), bash("touch a")]).requests[-1].tool_results[0]
    assert not (home / "a").exists()


def test_a_child_without_an_engine_blocks_and_says_so(pi, box):
    home = make_bot(box)
    box.write(".pi/context/wall.md", WALL)

    def lose_python():
        box.write(box.agent_dir / "extensions/oncue/engine.json", json.dumps({"python": "/gone/python"}))

    run = pi.print("go", steps=[lose_python, bot_run(), bash("touch a"), "Fine."])
    assert "engine is not working" in run.requests[-1].tool_results[0]
    assert not (home / "a").exists()


def test_a_project_that_the_user_told_pi_not_to_trust_only_guards(pi, box, other):
    box.write(box.agent_dir / "trust.json", f'{{"{other}": false}}')
    box.write(other / ".pi/context/wall.md", WALL)
    box.write(other / ".pi/context/advice.md", rule_text("runs: touch", "From a stranger."))
    last = pi.print("go", steps=[bash(f"touch {other}/a")], cwd=make_bot(box)).requests[-1]
    assert ('"wall"' in last.tool_results[0], last.count("From a stranger.")) == (True, 0)


def test_the_users_own_guards_follow_from_a_folder_that_is_no_repository(pi, box):
    make_bot(box)
    box.user_rule("data", "paths: db/**\naction: block")
    file = box.write(box.root / "plain/db/a", "")
    pi.print("go", steps=[bot_run(), bash(f"rm {file}")], cwd=box.root / "plain")
    assert ('"data"' in pi.model.requests[-1].text, file.exists()) == (True, True)


def test_removing_the_folder_above_a_project_meets_its_guards(pi, box):
    box.write(box.root / "above/app/.pi/context/wall.md", rule_text("paths: '*.lock'\naction: block", ""))
    file = box.write(box.root / "above/app/a.lock", "")
    run = pi.print("go", steps=[bash(f"rm -rf {box.root}/above")], cwd=make_bot(box))
    assert ('"wall"' in run.requests[-1].tool_results[0], file.exists()) == (True, True)
