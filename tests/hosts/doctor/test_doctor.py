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
