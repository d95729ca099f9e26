"""Install and uninstall in Claude Code, Codex, Gemini CLI and OpenCode."""

import json

import pytest

from oncue.hosts.installing.json_edits import without_comments
from tests.support.hosts.fixtures import on

FILES = {"claude": ".claude/settings.json", "codex": ".codex/hooks.json", "gemini": ".gemini/settings.json"}
THEIRS = {"matcher": "Bash", "hooks": [{"type": "command", "command": "true"}]}
COMMENTED = """// My settings
{
    "ui": {"theme": "Dracula"}, /* see https://example.invalid */
    "hooks": {
        // Keep this one.
        "BeforeTool": [{"hooks": [{"type": "command", "command": "true"}]}] // and this
    }
}
"""


def files(box):
    return {path: path.read_bytes() for path in box.home.rglob("*") if path.is_file() and ".cache" not in path.parts}


@on()
def test_install_is_idempotent_and_uninstall_undoes_it(bare_host, box):
    before = files(box)
    box.oncue("install", bare_host.name, check=True)
    installed = files(box)
    box.oncue("install", bare_host.name, check=True)
    assert files(box) == installed != before
    box.oncue("uninstall", check=True)
    assert files(box) == before


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("gemini", COMMENTED),
        ("gemini", COMMENTED.replace("\n", "\r\n")),
        (
            "claude",
            "\ufeff" + json.dumps({"hooks": {"PreToolUse": [THEIRS], "Stop": [THEIRS]}, "é": 1.10}, indent="\t"),
        ),
        ("codex", json.dumps({"hooks": {"PreToolUse": [THEIRS]}})),
    ],
)
def test_other_hooks_and_comments_stay_as_they_are(box, name, text):
    real = box.write(box.home / "dotfiles" / "settings.json", text)
    link = box.home / FILES[name]
    link.parent.mkdir()
    link.symlink_to(real)
    box.oncue("install", name, check=True)
    installed = real.read_bytes().decode()
    assert "launcher.sh" in installed
    characters = iter(installed)
    assert all(character in characters for character in text)
    before, after = (json.loads(without_comments(each).lstrip("\ufeff"))["hooks"] for each in (text, installed))
    assert all(after[event][: len(groups)] == groups for event, groups in before.items())
    box.oncue("uninstall", name, check=True)
    assert link.is_symlink()
    assert real.read_bytes().decode() == text


def test_what_the_user_changes_after_install_survives_reinstall_and_uninstall(box):
    box.oncue("install", "claude", check=True)
    file = box.home / FILES["claude"]
    hooks = json.loads(file.read_text())["hooks"]
    fresh = json.loads(json.dumps(hooks))
    hooks["PreToolUse"].append(THEIRS)
    hooks["SessionStart"][0]["hooks"][0]["timeout"] = 1
    hooks["PostToolUse"][0]["hooks"] += THEIRS["hooks"]
    hooks["Stop"] = fresh["SessionStart"]
    file.write_text(json.dumps({"hooks": hooks, "theme": "dark"}))
    box.oncue("install", "claude", check=True)
    kept = {event: hooks[event] for event in ("PreToolUse", "PostToolUse")}
    assert json.loads(file.read_text())["hooks"] == fresh | kept
    box.oncue("uninstall", "claude", check=True)
    theirs = {"PreToolUse": [THEIRS], "PostToolUse": [{"hooks": THEIRS["hooks"]}]}
    assert json.loads(file.read_text()) == {"hooks": theirs, "theme": "dark"}


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("claude", b'{"a": 1,}', "not valid JSON"),
        ("claude", b"[]", "JSON objects"),
        ("claude", b'{"hooks": []}', "JSON objects"),
        ("claude", b'{"hooks": {"PreToolUse": {}}}', "must be a list"),
        ("claude", b"// mine\n{}", "has comments"),
        ("codex", b"/* mine */ {}", "has comments"),
        ("gemini", "\ufeff{}".encode(), "byte-order mark"),
        ("gemini", "{}".encode("utf-16"), "not UTF-8"),
    ],
)
def test_a_file_that_the_host_cannot_use_is_left_alone_and_the_other_hosts_are_set_up(box, name, content, cause):
    file = box.write(box.home / FILES[name], content)
    result = box.oncue("install", name, "opencode")
    assert (result.returncode, file.read_bytes()) == (1, content)
    assert cause in result.stderr
    assert "OpenCode: installed" in result.stdout


def test_each_hosts_own_variable_is_honoured_and_its_registration_protected(box):
    variables = ("CLAUDE_CONFIG_DIR", "CODEX_HOME", "GEMINI_CLI_HOME", "XDG_CONFIG_HOME")
    box.env |= {variable: str(box.root / variable) for variable in variables}
    box.oncue("install", check=True)
    names = ("settings.json", "hooks.json", ".gemini/settings.json", "opencode/plugins/oncue.js")
    written = [box.root / variable / name for variable, name in zip(variables, names, strict=True)]
    written += [*box.root.rglob("launcher.sh"), box.root / "XDG_CONFIG_HOME/opencode/oncue/index.ts"]
    assert all(file.is_file() for file in written)
    box.rule("wall", "runs: git push\naction: block")
    answers = box.explain(*({"event": "tool_call", "tool": "write", "input": {"path": str(file)}} for file in written))
    assert ["oncue:self" in answer["fired"] for answer in answers] == [True] * 6


def test_the_client_stays_until_the_last_host_is_removed_and_the_users_templates_stay(box):
    box.oncue("install", "claude", "gemini", check=True)
    mine = box.write(box.home / ".claude/skills/oncue-rules/templates/mine.md", "Mine.")
    box.oncue("uninstall", "claude", check=True)
    assert [path for path in (box.home / ".claude").rglob("*") if path.is_file()] == [mine]
    assert list(box.home.rglob("launcher.sh"))
    box.oncue("uninstall", "gemini", check=True)
    assert not list(box.home.rglob("launcher.sh"))


@on()
def test_the_host_offers_the_skill(host):
    assert "oncue-rules" in json.dumps(host.run("go").requests[0])


def test_the_client_stays_until_the_last_profile_is_removed(box):
    profiles = [{"CLAUDE_CONFIG_DIR": str(box.home / name)} for name in ("work", "play")]
    for env in profiles:
        box.oncue("install", "claude", env=env, check=True)
    for env, left in zip(profiles, (1, 0), strict=True):
        box.oncue("uninstall", "claude", env=env, check=True)
        assert len(list(box.home.rglob("launcher.sh"))) == left


def test_geminis_extension_goes_with_any_stray_file_and_other_extensions_stay(box):
    other = box.write(box.home / ".gemini/extensions/other/gemini-extension.json", "{}")
    box.oncue("install", "gemini", check=True)
    stray = box.write(box.home / ".gemini/extensions/oncue/.DS_Store", "")
    box.oncue("uninstall", check=True)
    assert (stray.parent.exists(), other.exists()) == (False, True)
    assert "not installed" in box.oncue("uninstall", check=True).stdout
