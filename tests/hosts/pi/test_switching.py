"""A user of all five extensions that oncue replaces switches with one command."""

import hashlib
import json

from tests.support.model import bash

PACKAGES = [
    "npm:no-more-agents-dot-md",
    "npm:@d3ara1n/pi-context-include@2.0.1",
    "npm:@ogulcancelik/pi-model-agents",
    {"source": "npm:@async23/pi-context-control"},
    "npm:@nothumanwork/pi-bot",
]
ACTING = "name: more\nevents: [tool_call]\nmatch:\n  tool: bash\naction:\n  type: modify\n  command: {append: ' world'}"


def test_every_file_is_kept_and_goes_on_working(bare_pi, box):
    bare_pi.configure(packages=PACKAGES, contextInclude={"deniedRoots": ["./private"]})
    rule = box.rule("more", ACTING)
    noisy = box.write(box.agent_dir / "AGENTS.md", "EXCLUDED")
    stored = {
        "nma-trust.json": {str(rule): {"sha256": hashlib.sha256(rule.read_bytes()).hexdigest()}},
        "context-control.json": {"version": 1, "disabledPaths": [str(noisy)]},
        "model-agents.json": {"providers": {"fake": "mine"}},
    }
    texts = {
        "AGENTS.md": "@a.md\n@private/b.md\n",
        "a.md": "INCLUDED",
        "private/b.md": "DENIED",
        "AGENTS_mine.md": "MODEL'S",
    }
    texts |= {box.agent_dir / name: json.dumps(value) for name, value in stored.items()}
    texts[box.agent_dir / "bots/reviewer/BOT.md"] = "---\ndescription: Reviews\n---\nPERSONA"
    files = {box.write(name, text): text for name, text in texts.items()}

    box.oncue("install", "pi", "--yes", check=True)

    first, second = bare_pi.print("go", steps=[bash("echo hello")]).requests
    assert [first.count(text) for text in ("INCLUDED", "MODEL'S", "EXCLUDED", "DENIED")] == [1, 1, 0, 0]
    assert second.tool_results[0].strip() == "hello world"
    assert bare_pi.print("go", args=["--bot", "reviewer"]).requests[0].system.startswith("PERSONA")
    assert {file: file.read_text() for file in files} == files
    settings = box.agent_dir / "settings.json"
    assert json.loads(settings.read_text())["packages"] == []
    box.oncue("uninstall", "pi", check=True)
    assert json.loads(settings.read_text())["packages"] == PACKAGES
