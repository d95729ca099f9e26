"""`oncue doctor` in Claude Code, Codex, Gemini CLI and OpenCode."""

import json

from tests.support.hosts.fixtures import break_engine, on


def failure(box, host, **options):
    """The fix that `doctor` names."""
    result = box.oncue("doctor", host, "--json", **options)
    (failed,) = [finding for finding in json.loads(result.stdout) if not finding["ok"]]
    assert result.returncode == 1
    return failed["fix"]


@on()
def test_doctor_passes_without_the_model_and_notices_a_missing_engine(host, box):
    box.oncue("doctor", check=True)
    assert host.model.requests == []
    assert "ONCUE_OFF" in failure(box, host.name, env={"ONCUE_OFF": "1"})
    break_engine(box)
    assert f"oncue install {host.name}" in failure(box, host.name)
    box.oncue("install", host.name, check=True)
    box.oncue("doctor", check=True)


@on("codex")
def test_approval_in_codex_is_left_to_the_user_and_outlasts_a_reinstall(bare_host, box):
    assert "approve" in box.oncue("install", "codex", check=True).stdout
    assert "approve" in failure(box, "codex")
    bare_host.approve_hooks()
    box.oncue("install", "codex", check=True)
    box.oncue("doctor", "codex", check=True)


@on("opencode")
def test_a_plugin_that_another_version_wrote_is_noticed(host, box):
    bridge = next(box.home.rglob("engine.json")).with_name("index.ts")
    box.write(box.home / ".config/opencode/plugins/oncue.js", f'export {{ oncue }} from "{bridge}";\n')
    assert "oncue install opencode" in failure(box, "opencode")


@on("gemini")
def test_an_extension_that_gemini_has_turned_off_is_noticed(host, box):
    box.run("gemini", "extensions", "disable", "oncue", "--scope", "workspace", check=True)
    assert "gemini extensions enable oncue" in failure(box, "gemini")


@on("gemini")
def test_an_extension_that_gemini_will_not_load_is_noticed(host, box):
    settings = json.loads((box.home / ".gemini/settings.json").read_text())
    settings["security"]["allowedExtensions"] = ["^https://example.invalid/"]
    host.write_json(".gemini/settings.json", settings)
    assert "allowedExtensions" in failure(box, "gemini")
