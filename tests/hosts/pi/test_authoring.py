import os
import re

from tests.authoring.github import GitHub
from tests.support.model import bash
from tests.support.sandbox import VENV_BIN


def last_result(pi):
    return pi.model.requests[-1].tool_results[-1]


def skill_file(pi):
    listed = re.search(r"(?s)<name>oncue-rules</name>.*?<location>(.*?)</location>", pi.model.requests[0].system)
    assert listed, "Pi does not list the skill."
    return listed[1]


def test_the_agent_follows_the_skill_and_the_rule_then_acts(pi, box):
    """Each step takes what it needs from the answer to the one before, as a model would."""

    def read_template():
        relative = re.search(r"\| Stop a command.*\| (\S+) \|", last_result(pi))[1]
        return "read", {"path": os.path.join(os.path.dirname(skill_file(pi)), relative)}

    def write_rule():
        text = re.sub("# .*\n", "", last_result(pi))
        text = re.sub("Use .*", "Releases go through CI.", re.sub("runs: .*", "runs: touch released", text))
        text = text.replace("git push -f origin main", "touch released")
        return "write", {"path": ".agents/context/no-release.md", "content": text}

    steps = [
        lambda: ("read", {"path": skill_file(pi)}),
        read_template,
        write_rule,
        bash("oncue check"),
        bash("oncue explain --rule no-release --command 'touch released'"),
        bash("oncue explain --rule no-release --command 'touch notes'"),
        "The rule is in place.",
        bash("touch released"),
    ]
    run = pi.print("Add a context rule against releasing by hand.", "Now release.", steps=steps)
    check, hit, miss, attempt = run.requests[-1].tool_results[-4:]
    assert "Writing an oncue rule" not in run.requests[0].text
    assert "1 rule, 0 errors, 0 warnings." in check
    assert "block" in hit.lower()
    assert "block" not in miss.lower()
    assert "Releases go through CI." in attempt
    assert not (box.project / "released").exists()


def test_the_skill_loads_and_says_what_to_do_when_oncue_is_not_on_the_path(pi, box):
    path = os.pathsep.join(folder for folder in box.env["PATH"].split(os.pathsep) if folder != str(VENV_BIN))
    run = pi.print("/skill:oncue-rules block releases", steps=[bash("oncue check")], env={"PATH": path})
    assert "is not on my PATH" in run.requests[0].text
    assert "not found" in last_result(pi)


def test_import_picks_shows_and_asks_in_pi(pi, box):
    with GitHub() as github:
        github.add("git-commits")
        github.add("git-safety")
        with pi.rpc(answers=[lambda dialog: dialog["options"][1], True], env=github.env) as rpc:
            rpc.prompt("/nma import git")
            assert "Keep it short." in rpc.dialogs[1]["message"]
            assert "Imported community/git-safety" in rpc.notices[-1]
    assert [file.name for file in (box.project / ".agents/context").iterdir()] == ["git-safety.md"]


def test_new_and_share_in_pi_with_a_browser_that_reads_and_prints(pi, box):
    opened = box.root / "opened.txt"
    browser = box.write(box.root / "browser", f'#!/bin/sh\necho noise\ncat\nprintf %s "$1" > "{opened}"\n')
    browser.chmod(0o755)
    with pi.rpc(answers=[True], env={"BROWSER": str(browser)}) as rpc:
        rpc.prompt("/oncue new on-topic --words billing --text 'Amounts are in cents.'")
        rpc.prompt("/oncue share billing")
        assert opened.read_text() in rpc.notices[-1]
        rpc.prompt("Fix the billing page.")
    assert "Amounts are in cents." in pi.model.requests[-1].text
