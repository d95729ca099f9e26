import json

import pytest

from oncue.hosts.pi.install import is_present
from oncue.store.places import find_places
from tests.support.tmux import terminal

SECTIONS = {
    "Migrations": "Files in `db/migrations/*.sql` are append-only, and each one has a matching rollback.",
    "Stylesheets": "Colours in `web/**/*.css` come from the design tokens, and spacing follows the grid.",
}
AGENTS = "# Shop\n\nBe brief.\n" + "".join(f"\n## {title}\n\n{f'{text} ' * 8}\n" for title, text in SECTIONS.items())


@pytest.fixture
def project(box):
    box.write("AGENTS.md", AGENTS)
    box.write(".cursor/rules/api.mdc", "---\nglobs: api/**\n---\nReturn JSON.\n")
    return box


def names(box):
    return [rule["name"] for rule in json.loads(box.oncue("list", "--json").stdout)["rules"]]


def test_with_nobody_to_ask_it_only_says_what_it_found(project):
    output = project.oncue("init", check=True).stdout
    assert f"AGENTS.md: about {(len(AGENTS) + 3) // 4} tokens" in output
    assert all(step in output for step in ("oncue install pi", "oncue convert", "oncue adopt", "oncue import safe-git"))
    assert (names(project), (project.project / "AGENTS.md").read_text()) == ([], AGENTS)


def test_yes_takes_each_step_and_leaves_nothing_to_do(project):
    project.oncue("init", "--yes", check=True)
    assert len(names(project)) == 3
    project.oncue("check", "--strict", check=True)
    assert json.loads(project.oncue("init", "--json").stdout)["steps"] == []


def test_at_a_terminal_each_step_is_a_question(project):
    with terminal(["oncue", "init"], height=70, **project.place()) as window:
        for question, answer in [
            ("install pi", "n"),
            ("convert`?", "n"),
            ("adopt`?", "y"),
            ("Adopt them", "2"),
            ("2. safe-git", "2"),
            ("2. safe-files", "1"),
        ]:
            window.wait_for(question)
            window.submit(answer)
        assert "oncue convert" in window.wait_for("oncue replay").partition("NEXT")[2]
    assert {name.partition("/")[0] for name in names(project)} == {"cursor:api", "safe-git"}
    assert (project.project / "AGENTS.md").read_text() == AGENTS


def test_an_empty_project(box):
    assert "No instruction file" in box.oncue("init", check=True).stdout


def test_the_index_of_adopted_rules_is_listed_with_its_cost(box):
    box.write(".cursor/rules/api.mdc", "---\ndescription: For endpoints\n---\nReturn JSON.\n")
    box.oncue("init", "--yes", check=True)
    assert "oncue:index" in box.oncue("context", check=True).stdout


@pytest.mark.parametrize(
    ("files", "step"),
    [
        ({".claude/CLAUDE.md": AGENTS}, "oncue convert"),
        ({"GEMINI.md": AGENTS}, "oncue convert"),
        ({"docs/g.md": AGENTS, "AGENTS.md": "@docs/g.md\n"}, "oncue convert docs/g.md"),
    ],
)
def test_instructions_are_found_wherever_a_host_loads_them(box, files, step):
    for name, text in files.items():
        box.write(name, text)
    report = json.loads(box.oncue("init", "--json").stdout)
    assert f"{next(iter(files))}: about" in " ".join(report["found"])
    assert step in [each["command"] for each in report["steps"]]
    box.oncue("init", "--yes", check=True)
    assert len(names(box)) == 2


@pytest.mark.parametrize(("name", "present"), [("nma-trust.json", False), ("auth.json", True), ("sessions/a", True)])
def test_only_pis_own_files_show_that_it_is_there(box, monkeypatch, name, present):
    monkeypatch.setenv("PATH", str(box.project))
    box.write(box.agent_dir / name, "{}")
    assert is_present(find_places({"HOME": str(box.home)})) is present


def test_yes_approves_no_rule_that_was_already_there(box):
    box.rule("more", "runs: ls\naction: {type: modify, command: {append: ' -l'}}")
    assert "oncue trust" in box.oncue("init", "--yes", check=True).stdout
    assert box.oncue("check", "--strict").returncode == 1


def test_yes_fails_if_a_step_does(box):
    box.write(box.home / ".claude/settings.json", "{not json")
    done = box.oncue("init", "--yes")
    assert done.returncode == 1
    assert "oncue install" in done.stdout.partition("NEXT")[2]
