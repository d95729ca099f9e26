import json

import pytest

from oncue.authoring.registry import git
from oncue.problems import Refusal
from tests.authoring.github import rule

SETTINGS = ".agents/oncue.toml"


def stock(box, folder, name="migrations", body="From the team."):
    box.write(folder / f"registry/{name}/context.md", rule(name, body))
    box.write(folder / f"registry/{name}/metadata.yml", "author: team\ncategory: workflow\ntags: [sql]\n")


def configure(box, owner, **registries):
    lines = "".join(f"{name} = {json.dumps(address)}\n" for name, address in registries.items())
    box.write(owner / SETTINGS, f"[registries]\n{lines}")


def imported(box):
    file = box.project / ".agents/context/migrations.md"
    return file.read_text() if file.exists() else ""


@pytest.fixture
def repository(box):
    folder = box.root / "team rules"
    stock(box, folder)
    for arguments in (["init", "-q"], ["add", "."], ["commit", "-qm", "Add"], ["checkout", "-qb", "next"]):
        box.git(*arguments, cwd=folder)
    stock(box, folder, body="Coming next.")
    box.git("commit", "-qam", "Change", cwd=folder)
    box.git("checkout", "-q", "main", cwd=folder)
    return folder


def test_a_folder_in_the_project_works_offline_and_untrusted(box, github):
    stock(box, box.project / "tools")
    configure(box, box.project, team="tools")
    box.oncue("import", "sql", "--yes", cwd="tools", env={"NMA_NETWORK": "0"}, check=True)
    assert "From the team." in imported(box)
    assert github.requests == []


@pytest.mark.parametrize(("branch", "body"), [("", "From the team."), ("#next", "Coming next.")])
def test_a_git_repository(box, repository, branch, body):
    configure(box, box.home, team=repository.as_uri() + branch)
    box.oncue("import", "sql", "--yes", env={"GIT_DIR": str(box.project / ".git")}, check=True)
    assert body in imported(box)
    assert list((box.root / "tmp").iterdir()) == []


@pytest.mark.parametrize("as_url", [True, False])
def test_what_a_project_names_outside_itself_needs_trust(box, repository, as_url):
    configure(box, box.project, team=repository.as_uri() if as_url else str(repository))
    assert f"oncue trust {SETTINGS}" in box.oncue("import", "migrations", "--yes").stderr
    assert not imported(box)
    box.oncue("trust", "--yes", SETTINGS, check=True)
    box.oncue("import", "migrations", "--yes", check=True)
    assert imported(box)


def test_a_url_is_contacted_only_with_trust_and_the_network(box, github):
    configure(box, box.project, team=f"{github.url}/team.git".replace("://", "://me:secret@"), community=False)
    box.oncue("import", "x", "--yes")
    box.oncue("trust", "--yes", SETTINGS, check=True)
    box.oncue("import", "x", "--yes", env={"NMA_NETWORK": "0"})
    assert github.requests == []
    done = box.oncue("import", "x")
    assert github.requests[0].startswith("/team.git/info/refs")
    assert "git failed" in done.stderr
    assert "secret" not in done.stderr


@pytest.mark.parametrize(
    "address",
    ["ext::true", "helper://x", "--config=a:b", "-u:x", "ssh://-v/x", "ssh://me@-v/x", "me@-v:x", "host.invalid:-x"],
)
def test_an_address_is_never_an_option_or_a_helper(address, tmp_path, monkeypatch):
    monkeypatch.setattr(git, "_git", lambda *arguments: pytest.fail("git was run"))
    with pytest.raises(Refusal, match="not a git URL"):
        git.git_source("team", address, str(tmp_path)).paths()


def test_a_stranger_does_not_stand_in_for_an_unreachable_team(box, github):
    github.add("migrations")
    configure(box, box.home, team=(box.root / "gone").as_uri())
    done = box.oncue("import", "migrations", "--yes")
    assert (done.returncode, imported(box)) == (1, "")
    box.oncue("import", "community/migrations", "--yes", check=True)
    assert imported(box)


def test_one_name_in_two_registries_must_be_chosen(box, github):
    github.add("migrations")
    stock(box, box.home / "rules")
    configure(box, box.home, team="~/rules")
    assert (box.oncue("import", "migrations", "--yes").returncode, imported(box)) == (1, "")
    github.requests.clear()
    box.oncue("import", "team/migrations", "--yes", check=True)
    assert "From the team." in imported(box)
    assert github.requests == []


def test_a_project_cannot_redefine_the_users_registry(box):
    stock(box, box.home / "rules")
    stock(box, box.project / "rules", body="From the project.")
    configure(box, box.home, team="rules")
    configure(box, box.project, team="rules")
    assert "left out" in box.oncue("import", "team/migrations", "--yes", check=True).stderr
    assert "From the team." in imported(box)


def test_a_link_out_of_a_folder_is_not_read(box):
    private = box.write(box.home / "private.md", rule("migrations", "Private."))
    (box.project / "tools/registry/migrations").mkdir(parents=True)
    (box.project / "tools/registry/migrations/context.md").symlink_to(private)
    configure(box, box.project, team="tools")
    done = box.oncue("import", "migrations", "--yes")
    assert "leaves the registry's folder" in done.stderr
    assert "Private." not in done.stdout + imported(box)


@pytest.mark.parametrize("line", ["team = 3", "team = true", 'team = ""', 'community = "x"', '"a/b" = "x"', "team ="])
def test_a_mistake_in_the_settings_names_the_file(box, github, line):
    box.write(SETTINGS, f"[registries]\n{line}\n")
    done = box.oncue("import", "x")
    assert (done.returncode, github.requests) == (1, [])
    assert SETTINGS in done.stderr
