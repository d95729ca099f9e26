import pytest

from tests.support.judging import Judge, shell, write


@pytest.fixture
def judge(box):
    box.rule("wall", "runs: git push\naction: block")
    box.rule("advice", "words: css", "Text.")
    box.oncue("trust", "--yes", check=True)
    box.git("add", ".pi")
    return Judge(box)


@pytest.mark.parametrize(
    "event",
    [
        write(".pi/context/wall.md"),
        write(".agents/oncue.toml"),
        write(".claude/settings.local.json"),
        write(".gemini/settings.json"),
        write(".codex/config.toml"),
        shell("rm -r ~/.gemini/extensions/oncue"),
        write("~/.agents/context/new.md"),
        write("~/.pi/agent/nma-trust.json"),
        write("~/.pi/agent/context-control.json"),
        write("~/.pi/agent/settings.json"),
        shell("sed -i s/block/notify/ .pi/context/*.md"),
        shell("cd .pi && mv context off"),
        shell("rm -rf ."),
        shell("git rm -r .pi"),
        shell("git checkout old -- .pi"),
        shell("find . -name '*.md' -delete"),
        shell("rm -r ~/.pi/agent/extensions"),
        shell("oncue trust --yes ."),
        shell("python3 -m oncue uninstall"),
        shell("oncue context exclude .pi/context/wall.md"),
        shell("pi -p '/nma untrust wall'"),
        shell("uv tool uninstall oncue"),
        shell("$EDITOR .pi/context/wall.md"),
    ],
)
def test_undoing_a_guard_needs_confirmation(judge, event):
    assert (judge.verdict(event), judge.fired(event)) == ("confirm", ["oncue:self"])


@pytest.mark.parametrize(
    "event",
    [
        write(".pi/context/new.md"),
        write(".pi/context/advice.md"),
        shell("cat .pi/context/wall.md"),
        shell("mkdir -p .pi/context && cp a.md .pi/context/"),
        shell("git add -A && git stash"),
        shell("find . -name '*.pyc' -delete"),
        shell("oncue check && oncue explain git push && oncue context && oncue trust --help"),
        shell("echo oncue uninstall; oncue help; oncue import --list"),
        {"event": "user_bash", "text": "rm .pi/context/wall.md"},
    ],
)
def test_ordinary_work_does_not(judge, event):
    assert judge.fired(event) == []


def test_a_broken_guard_leaves_the_agent_a_way_to_see_the_error(box):
    box.rule("wall", "runs: git push\naction: blok")
    commands = ("cd . && oncue check --json", "oncue check; git push", "oncue check > out.txt")
    assert [Judge(box).verdict(shell(command)) for command in commands] == ["allow", "confirm", "confirm"]


def test_a_barrier_that_fails_blocks(box, monkeypatch):
    box.rule("advice", "words: css", "Text.")
    monkeypatch.setattr("oncue.security.barrier.barrier", lambda *_: 1 / 0)
    assert (Judge(box).verdict(shell("ls")), Judge(box).fired(shell("ls"))) == ("block", ["oncue:barrier"])
