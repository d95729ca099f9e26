import json
import os

import pytest

from oncue.problems import Refusal
from oncue.workspace import workspace
from tests.support.judging import Judge, prompt, shell, write
from tests.support.sandbox import rule_text

GUARD = rule_text("runs: git push\naction: block", "Ça ne passe pas.")


def advice(text):
    return rule_text("words: css", text)


def test_rules_are_found_from_the_working_directory_up_to_the_repository_root(box):
    for folder in (".pi/context/deep", ".agents/context", "pkg/.pi/context", "../.pi/context", "other/.pi/context"):
        box.write(f"{folder}/{folder.strip('./').replace('/', '-')}.MD", advice(folder))
    box.write(box.home / ".agents/context/own.md", advice("own"))
    box.write(".pi/context/Readme.md", advice("readme"))
    box.write(".pi/context/notes.md", "No frontmatter.")
    judge = Judge(box, "pkg")
    assert judge.sent(prompt("css")) == ["pkg/.pi/context", ".pi/context/deep", ".agents/context", "own"]
    assert judge.problems() == []


def test_outside_a_repository_only_the_working_directory_counts(box):
    box.write("../.pi/context/above.md", advice("above"))
    box.write("../plain/.pi/context/here.md", advice("here"))
    box.project = box.root / "plain"
    assert Judge(box).sent(prompt("css")) == ["here"]


def test_a_nearer_rule_replaces_a_farther_one_but_never_a_guard(box):
    box.write(box.agent_dir / "context/style.md", advice("far"))
    box.write(".pi/context/style.md", advice("near"))
    box.write(box.agent_dir / "context/wall.md", GUARD)
    box.rule("wall", "runs: git push\naction: block\nenabled: false")
    judge = Judge(box)
    assert (judge.sent(prompt("css")), judge.verdict(shell("git push"))) == (["near"], "block")


def test_a_rule_that_is_kept_out_replaces_nothing(box):
    box.write(box.agent_dir / "context/style.md", advice("far"))
    box.rule("style", "words: css\naction: {type: tools, enable: [bash]}")
    assert Judge(box).sent(prompt("css")) == ["far"]


def test_two_of_one_name_in_one_folder_both_load_with_a_warning(box):
    box.write(".pi/context/style.md", advice("one"))
    box.write(".agents/context/style.md", advice("two"))
    judge = Judge(box)
    assert judge.sent(prompt("css")) == ["one", "two"]
    assert ["warning" in problem for problem in judge.problems()] == [True]


def test_a_rule_further_down_replaces_its_namesake_only_for_its_own_files(box):
    box.rule("style", "paths: '*.py'", "root")
    box.write("pkg/.pi/context/style.md", rule_text("paths: '*.py'", "pkg"))
    judge = Judge(box)
    assert [judge.sent(shell(f"cat {files}")) for files in ("pkg/a.py", "a.py pkg/a.py", "a.py")] == [
        ["pkg"],
        ["pkg", "root"],
        ["root"],
    ]


def test_a_command_run_in_a_folder_meets_its_guards(box):
    box.write("pkg/.pi/context/wall.md", GUARD)
    box.write("node_modules/x/.pi/context/wall.md", GUARD)
    assert [Judge(box).verdict(shell(f"cd {name} && git push")) for name in ("pkg", "node_modules/x")] == [
        "block",
        "allow",
    ]


@pytest.mark.parametrize("command", ["rm -r pk", "mv pk old", "rm pk/vendor/a/data/x"])
def test_a_guard_is_met_from_above_too(box, command):
    box.write("pk/vendor/a/.pi/context/wall.md", rule_text("paths: data/**\naction: block", ""))
    box.write("pk/vendor/a/data/x", "")
    assert Judge(box).verdict(shell(command)) == "block"


def test_a_worktree_inside_the_repository_has_only_its_own_rules(box):
    box.write(".pi/context/style.md", advice("main"))
    box.git("commit", "--quiet", "--allow-empty", "--message", "start")
    box.git("worktree", "add", "--quiet", ".wt/x")
    box.write(".wt/x/.pi/context/other.md", advice("worktree"))
    assert Judge(box, ".wt/x").sent(prompt("css")) == ["worktree"]


def test_a_glob_holds_in_a_worktree_made_in_mid_session(box):
    box.user_rule("wall", "paths: db/**\naction: block")
    box.git("commit", "--quiet", "--allow-empty", "--message", "start")
    judge = Judge(box)
    assert judge.verdict(write(".wt/x/db/a.sql")) == "allow"
    box.git("worktree", "add", "--quiet", ".wt/x")
    assert [judge.verdict(write(path)) for path in (".wt/x/db/a.sql", ".wt/x/a.sql")] == ["block", "allow"]


def test_links_load_once_or_are_reported(box):
    folder = box.write(".pi/context/plain.md", advice("plain")).parent
    box.write("pkg/keep", "")
    links = {"shared": box.write("shared/a.md", advice("shared")), "twin": "plain.md", "dangling": "gone.md"}
    for name, target in {**links, "outside": box.write("../outside.md", advice("outside"))}.items():
        (folder / f"{name}.md").symlink_to(target)
    (folder / "loop").symlink_to(".")
    os.mkfifo(folder / "pipe.md")
    judge = Judge(box, "pkg")
    assert judge.sent(prompt("css")) == ["plain", "shared"]
    assert [problem.split(".md")[0].rpartition("/")[2] for problem in judge.problems()] == [
        "dangling",
        "outside",
        "pipe",
    ]
    box.oncue("trust", "--yes", ".pi/context/outside.md", check=True)
    assert "outside" in judge.sent(prompt("css"))


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("wall.markdown", GUARD.encode(), "Rename it"),
        ("wall.md.txt", GUARD.encode(), "Rename it"),
        ("wall.md", f"```markdown\n{GUARD}```\n".encode(), "code fence"),
        ("wall.md", GUARD.encode("utf-16"), "Save it as UTF-8"),
        ("wall.md", GUARD.encode("cp1252"), "Save it as UTF-8"),
        ("wall.md", GUARD.encode() + b"x" * 5_000_000, "over 5 MB"),
    ],
    ids=["markdown", "txt", "fenced", "utf-16", "cp1252", "large"],
)
def test_a_guard_that_cannot_be_loaded_says_why_and_does_not_fail_open(box, name, content, cause):
    box.write(f".pi/context/{name}", content)
    box.write(".pi/context/other.md", advice("other"))
    judge = Judge(box)
    assert [cause in problem for problem in judge.problems()] == [True]
    assert (judge.verdict(shell("git push")), judge.sent(prompt("css"))) == ("confirm", ["other"])
    assert judge.verdict(write(f".pi/context/{name}")) == "allow"


@pytest.mark.parametrize("data", [GUARD.replace("\n", "\r\n").encode("utf-8-sig"), b"\n\n" + GUARD.encode()])
def test_a_file_as_windows_or_a_person_saves_it(box, data):
    box.write(".pi/context/wall.md", data)
    assert Judge(box).decision(shell("git push")).blocks[0].message == "Ça ne passe pas."


def test_too_many_rules_are_refused(box, monkeypatch):
    monkeypatch.setattr(workspace, "MOST_RULES", 2)
    for name in "abc":
        box.write(f".pi/context/{name}.md", advice(name))
    with pytest.raises(Refusal, match="more than 2 rule files"):
        Judge(box).verdict(shell("ls"))


@pytest.mark.parametrize("others", [0, 250], ids=["polled", "reported by the kernel"])
def test_every_change_applies_from_the_next_event(box, others):
    for number in range(others):
        box.write(f".pi/context/many/{number}.md", advice("other"))
    judge = Judge(box)

    def blocked():
        # Again until nothing is left to load, so that the next change meets a settled watch.
        verdict = judge.verdict(shell("git push"))
        while judge.workspace.current() is not judge.workspace.current() is not judge.workspace.current():
            pass
        return verdict == "block"

    assert not blocked()
    guard = box.write(".pi/context/a/b/wall.md", GUARD)
    assert blocked()
    for _ in range(10):
        guard.write_text(GUARD.replace("push", "pull"))
        assert judge.verdict(shell("git push")) == "allow"
        guard.write_text(GUARD)
        assert judge.verdict(shell("git push")) == "block"
    blocked()
    guard.write_text(GUARD.replace("push", "pull"))
    assert not blocked()
    guard.write_text(GUARD)
    assert blocked()
    (box.project / ".pi").rename(box.project / "off")
    assert not blocked()


@pytest.mark.parametrize(
    "text", ["runs: git push\naction: block\n\nNo.", "\r\nmatch:\r\n  runs: git push\r\naction: block"]
)
def test_a_guard_without_its_dashes_is_an_error_and_does_not_fail_open(box, text):
    box.write(".pi/context/wall.md", text.encode())
    box.write(".pi/context/notes.md", "Note: plain text.\n\nruns: is a key of rules.")
    (problem,) = json.loads(box.oncue("check", "--json").stdout)["problems"]
    assert (problem["file"].endswith("wall.md"), "`---`" in problem["message"]) == (True, True)
    assert Judge(box).fired(shell("git push")) == ["oncue:broken-guard"]


@pytest.mark.parametrize(
    ("text", "fired"),
    [
        ("runs: git push\naction: inject\n\nNever block the main thread.\nConfirm it.", []),
        ("runs: git push\n\naction:\n\n  - blokc", ["oncue:broken-guard"]),
        ("tags:\n- git\nruns: git push\naction: block", ["oncue:broken-guard"]),
    ],
)
def test_without_dashes_only_the_keys_tell_whether_a_rule_is_a_guard(box, text, fired):
    box.write(".pi/context/rule.md", text)
    assert Judge(box).fired(shell("ls")) == fired
