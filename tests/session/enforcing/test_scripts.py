"""Which changes by the agent make a check ask first."""

import time

import pytest

from oncue.engine.effects import Check
from oncue.engine.events import Event, Work
from oncue.engine.ruleset import RuleSet
from oncue.rules.model import Action, Rule
from oncue.session.enforcing.scripts import changed_scripts, touching
from oncue.workspace.calls import describe


def asks(box, command, change):
    root, ruleset = str(box.project), RuleSet([], {}, str(box.home))
    call = describe(Event("tool_call", root, tool="bash", input={"command": change}), ruleset)
    work = touching(Work(), call)
    start = time.time()
    box.run("sh", "-c", change)
    check = Check(Rule("it", "", root, (), ()), Action("run", command=command), (), "")
    return [path.removeprefix(f"{root}/") for path in changed_scripts(check, work, ruleset, start)]


@pytest.mark.parametrize(
    ("command", "script"),
    [
        ("./tools/lint.sh {paths}", "tools/lint.sh"),
        ("cd tools && timeout 9 bash lint.sh", "tools/lint.sh"),
        ("bash -c 'sh tools/lint.sh'", "tools/lint.sh"),
        ('"$PWD/tools/lint.sh"', "tools/lint.sh"),
        ("cat tools/lint.sh | head | sh", "tools/lint.sh"),
        ("test -e tools/lint.sh && . tools/lint.sh", "tools/lint.sh"),
        ("echo $(tools/lint.sh)", "tools/lint.sh"),
        ("sh < tools/lint.sh", "tools/lint.sh"),
        ("for one in tools/*.sh; do sh $one; done", "tools/lint.sh"),
        ("sh 'tools/my lint.sh'", "tools/my lint.sh"),
        ("uv run python -m tools.lint", "tools/lint.py"),
        ("eslint --config=tools/eslint.js", "tools/eslint.js"),
        ("make lint", "Makefile"),
        ("make lint", "GNUmakefile"),
        ("make -C tools lint", "tools/Makefile"),
        ("cd tools && npm run lint", "package.json"),
    ],
)
def test_a_script_that_the_command_names(box, command, script):
    box.write("tools/other", "")
    assert asks(box, command, f"echo x > '{script}'") == [script]
    assert asks(box, command, "echo x > unrelated.py") == []


def test_a_script_is_followed_through_a_link_and_a_copied_folder(box):
    box.write("new/lint.sh", "")
    (box.project / "link.sh").symlink_to("real.sh")
    assert asks(box, "sh link.sh", "echo x > real.sh") == ["link.sh"]
    assert asks(box, "sh tools/lint.sh", "cp -r new tools") == ["tools/lint.sh"]


def test_a_change_that_did_not_happen_and_the_checked_files_do_not_count(box):
    box.write("Makefile", "")
    assert asks(box, "make lint", "false && echo x > Makefile") == []
    for command in ("pytest . {paths}", "[ -e a.py ] && ! grep -c TODO a.py", "ruff check a.py", "date >> a.py"):
        assert asks(box, command, "echo x > a.py") == []
