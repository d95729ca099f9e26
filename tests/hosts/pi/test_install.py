import json
import shutil

import pytest

from tests.support.model import bash

ORIGINAL = 'export default (pi) => pi.registerCommand("nma", { handler: (_, ctx) => ctx.ui.notify("the original") });'


def files(box):
    return {path: path.read_bytes() for path in box.agent_dir.rglob("*") if path.is_file() and "-lock" not in path.name}


def settings(box):
    return json.loads((box.agent_dir / "settings.json").read_text())


def test_install_is_idempotent_and_uninstall_undoes_it(bare_pi, box):
    before = files(box)
    box.oncue("install", check=True)
    installed = files(box)
    box.oncue("install", "pi", check=True)
    assert files(box) == installed
    assert before.items() < installed.items()
    box.oncue("uninstall", check=True)
    assert files(box) == before


@pytest.mark.parametrize(
    "entry",
    [
        "npm:no-more-agents-dot-md",
        "npm:no-more-agents-dot-md@1.2.3",
        "npm:@nothumanwork/pi-bot",
        "npm:@nothumanwork/pi-bot@0.4.0",
        {"source": "git:github.com/TheophileBaudouin/No-More-Agents-Dot-MD@v1", "skills": []},
    ],
)
def test_an_original_is_unregistered_only_when_asked_and_comes_back(bare_pi, box, entry):
    packages = ["npm:first", entry, "npm:no-more-agents-dot-md-extras"]
    bare_pi.configure(packages=packages)
    before = settings(box)
    assert "--yes" in box.oncue("install", "pi", check=True).stderr
    assert settings(box) == before
    box.oncue("install", "pi", "--yes", check=True)
    assert settings(box) == before | {"packages": [packages[0], packages[2]]}
    box.oncue("uninstall", "pi", check=True)
    assert settings(box) == before


def test_settings_that_cannot_be_read_are_left_alone(box):
    file = box.write(box.agent_dir / "settings.json", '{"packages": ["npm:no-more-agents-dot-md"],}')
    assert "not valid JSON" in box.oncue("install", "pi", "--yes", check=True).stderr
    assert file.read_text().endswith(",}")


def test_a_name_that_an_original_holds_is_left_to_it(pi, box):
    box.write(".pi/extensions/context-engine/index.js", ORIGINAL)
    box.rule("wall", "runs: touch\naction: block")
    with pi.rpc(args=["--approve"]) as rpc:
        rpc.prompt("/nma")
        rpc.prompt("/oncue")
    warning, theirs, ours = rpc.notices
    assert ("/nma" in warning, theirs, "wall" in ours) == (True, "the original", True)
    doctor = box.oncue("doctor")
    assert doctor.returncode == 1
    assert ".pi/extensions/context-engine" in doctor.stdout


def test_a_bridge_from_an_older_release_works_and_is_brought_up_to_date(pi, box):
    box.rule("wall", "runs: touch\naction: block")
    current = files(box)
    entry = box.agent_dir / "extensions/oncue/index.ts"
    entry.write_text(entry.read_text() + "// older\n")
    assert '"wall"' in pi.print("go", steps=[bash("touch a")]).requests[1].tool_results[0]
    assert entry.read_bytes() == current[entry]


def test_a_bridge_too_old_to_work_blocks_until_pi_loads_the_new_one(pi, box):
    box.rule("wall", "runs: touch guarded\naction: block")
    engine = box.agent_dir / "extensions/oncue/engine.ts"
    engine.write_text(engine.read_text().replace('const PROTOCOL = "', 'const PROTOCOL = "old'))
    assert "/reload" in pi.print("go", steps=[bash("touch a")]).requests[1].tool_results[0]
    pi.print("go", steps=[bash("touch b")])
    assert [(box.project / name).exists() for name in "ab"] == [False, True]


def test_another_agent_directory(bare_pi, box):
    elsewhere = box.root / "mes réglages"
    shutil.move(box.agent_dir, elsewhere)
    box.oncue("install", "pi", env={"PI_CODING_AGENT_DIR": str(elsewhere)}, check=True)
    box.write(elsewhere / "context/wall.md", "---\nruns: touch\naction: block\n---\n")
    run = bare_pi.print("go", steps=[bash("touch a")], args=["--agent-dir", elsewhere])
    assert '"wall"' in run.requests[1].tool_results[0]


def test_doctor_passes_on_a_sound_install(pi, box):
    findings = json.loads(box.oncue("doctor", "--json", check=True).stdout)
    assert "Pi stops a command that a test rule forbids" in [finding["check"] for finding in findings if finding["ok"]]


@pytest.mark.parametrize(
    ("damage", "fix"),
    [
        (lambda pi, bridge: shutil.rmtree(bridge), "oncue install"),
        (lambda pi, bridge: (bridge / "engine.json").write_text('{"python": "/gone/python"}'), "oncue install pi"),
        (lambda pi, bridge: pi.configure(extensions=["-extensions/oncue/index.ts"]), "pi config"),
        (lambda pi, bridge: (bridge / "index.ts").write_text("export default ("), "oncue install pi"),
        (lambda pi, bridge: pi.box.rule("typo", "wrods: x"), "typo.md:2"),
    ],
)
def test_doctor_names_the_fix(pi, box, damage, fix):
    damage(pi, box.agent_dir / "extensions/oncue")
    doctor = box.oncue("doctor")
    assert doctor.returncode == 1
    assert fix in doctor.stdout
