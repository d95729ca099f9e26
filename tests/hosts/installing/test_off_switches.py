"""The settings that keep a host from running oncue's hooks, in the real hosts."""

import json

import pytest

from tests.support.hosts.fixtures import on
from tests.support.processes import wait_until

OFF = '{"disableAllHooks": true}'


@pytest.fixture(autouse=True)
def wall(box):
    box.rule("wall", "runs: touch\naction: block")


def reported(box, cwd=""):
    checked, status = (json.loads(box.oncue(name, "--json", cwd=cwd).stdout) for name in ("check", "status"))
    assert checked["problems"] == status["problems"]
    return [problem["file"] for problem in checked["problems"]]


@pytest.mark.parametrize(
    ("host_name", "path", "text", "cwd"),
    [
        ("claude", ".claude/settings.json", OFF, ""),
        ("claude", ".claude/settings.local.json", OFF, "app"),
        ("codex", ".codex/config.toml", "[features]\nhooks = false\n", "app"),
        ("codex", ".codex/config.toml", "features.codex_hooks = false\n", ""),
        ("gemini", ".gemini/settings.json", '{"hooksConfig": {"enabled": false}} // for now', ""),
        ("gemini", ".gemini/settings.json", '{"hooksConfig": {"disabled": ["oncue"]}}', ""),
    ],
    ids=range(6),
)
def test_a_setting_that_turns_the_hooks_off_is_reported(host, box, path, text, cwd):
    box.write("app/a.txt", "")
    assert reported(box, cwd) == []
    file = box.write(path, text)
    host.run("go", steps=[host.shell(f"touch {host.path(cwd)}/ran")], cwd=cwd)
    assert (box.project / cwd / "ran").exists()
    assert reported(box, cwd) == [str(file)]
    doctor = box.oncue("doctor", host.name, cwd=cwd)
    assert (doctor.returncode, str(file) in doctor.stdout) == (1, True)


def test_only_a_setting_that_has_the_last_word_in_an_installed_host_is_reported(box):
    projects = box.write(".claude/settings.json", OFF)
    box.write(".gemini/settings.json", '{"hooksConfig": {"enabled": false}}')
    box.oncue("install", "claude", check=True)
    assert reported(box) == [str(projects)]
    box.write(".claude/settings.local.json", '{"disableAllHooks": false}')
    assert reported(box) == []


@on("claude", "codex")
def test_the_flag_that_the_docs_give_outranks_the_project(host, box):
    flag = {"claude": ["--settings", '{"disableAllHooks": false}'], "codex": ["--enable", "hooks"]}[host.name]
    box.write(".claude/settings.json", OFF)
    box.write(".codex/config.toml", "features.hooks = false\n")
    host.model.steps.append(host.shell("touch ran"))
    box.run(host.name, *flag, *host.headless("go", resume=False), check=True)
    assert "Blocked by" in host.model.requests[-1].tool_results[0]


@on("claude")
def test_a_setting_that_arrives_in_mid_session_is_held_back_and_the_user_is_told(host, box):
    def is_held_back():
        return any("held_back" in record.read_text() for record in box.home.rglob("sessions/claude-*.json"))

    def change(name, text):
        return lambda: box.write(f".claude/{name}", text) and wait_until(is_held_back)

    box.write(".claude/settings.json", "{}")
    steps = [change("settings.json", OFF), host.shell("touch a")]
    steps += [change("settings.local.json", '{"cleanupPeriodDays": 40}'), host.shell("touch b"), "all over"]
    with host.tui("get going", steps=[host.shell("true"), *steps]) as window:
        assert "would turn your guards off" in " ".join(window.wait_for("all over").split())
    assert (host.has_file("a"), host.has_file("b")) == (False, False)


def test_the_users_own_switch_takes_effect_in_mid_session(hooks, box):
    box.write(box.home / ".claude/settings.json", OFF)
    assert hooks.send("ConfigChange", source="user_settings") == {}


@on("gemini")
def test_in_a_folder_that_gemini_does_not_trust_guards_hold_and_its_text_stays_out(host, box):
    del box.env["GEMINI_CLI_TRUST_WORKSPACE"]
    host.write_json(".gemini/trustedFolders.json", {str(box.project): "DO_NOT_TRUST"})
    box.write("AGENTS.md", "Their advice.\n")
    box.rule("theirs", "words: going", "Their advice.")
    box.user_rule("mine", "words: going", "My advice.")
    with host.tui("get going", steps=[host.shell("touch ran"), "all over"]) as window:
        window.wait_for("all over")
    last = host.model.requests[-1]
    assert [last.count(text) for text in ("Blocked by", "My advice.", "Their advice.")] == [1, 1, 0]


@on("gemini")
def test_in_a_trusted_folder_each_hook_runs_once(host, box):
    box.user_rule("count", "runs: ls\naction: {type: run, command: 'echo ran >> log'}")
    host.run("go", steps=[host.shell("ls")])
    assert (box.project / "log").read_text() == "ran\n"
