"""What fires in a replay, and which sessions it reads."""

import os
import subprocess
from unittest.mock import Mock

import pytest

from oncue.history import batch
from oncue.workspace import workspace
from tests.history.sessions import PiSession, in_process, kinds, report
from tests.support.model import bash
from tests.support.tmux import terminal


def write(path, content=""):
    return "write", {"path": str(path), "content": content}


def test_it_reports_what_fires_and_what_does_not_and_runs_nothing(box):
    box.rule("sql", "paths: db/**", "Append only.")
    box.rule("deploy", "words: deploy", "Use the script.")
    box.rule("no-touch", "runs: touch\naction: block", "No.")
    box.rule("push", "runs: git push\naction: confirm", "Sure?")
    session = PiSession(box)
    session.prompt("go")
    session.turn(write("db/a.sql"), write("db/b.sql")).turn(write("db/c.sql"), bash("touch made"), bash("git push"))
    found = report(box)
    assert kinds(found) == {"sql": {"held": 2, "in context": 1}, "no-touch": {"blocked": 1}, "push": {"asked": 1}}
    assert found["never"] == ["deploy"]
    assert [fired["subject"] for fired in found["stopped"]["latest"]] == ["touch made", "git push"]
    assert sorted(os.listdir(box.project)) == [".git", ".pi"]
    assert not list(box.home.rglob("journal.sqlite"))
    summary = box.oncue("replay", check=True).stdout
    assert "Never fired: deploy." in summary
    assert "touch made" in summary


def test_a_rule_that_fires_in_every_session_is_named(box):
    box.rule("python", "paths: '*.py'", "Type it.")
    box.rule("rare", "words: rare", "Rare.")
    for number in range(5):
        session = PiSession(box, f"s{number}")
        session.prompt("rare" if number == 0 else "usual")
        session.turn(write("a.py"), bash("ls"))
    assert report(box)["always"] == ["python"]


@pytest.mark.parametrize(("matching", "always"), [(8, []), (9, ["make"])])
def test_a_rule_that_matches_nine_in_ten_of_its_events_is_named(box, matching, always):
    box.rule("make", "runs: make\naction: confirm", "Sure?")
    PiSession(box).turn(*[bash("make")] * matching, *[bash("ls")] * (10 - matching))
    assert report(box)["always"] == always


def test_a_call_that_comes_again_meets_the_guards_as_modify_left_it(box):
    box.user_rule("force", "runs: git push\naction: {type: modify, command: {append: ' --force'}}")
    box.user_rule("no-force", "runs: git push --force\naction: block", "No.")
    for name in ("a", "b"):
        PiSession(box, name).turn(bash("git push")).turn(bash("git push"))
    assert kinds(in_process(box)) == {"force": {"applied": 4}, "no-force": {"blocked": 4}}


def test_a_call_that_comes_again_is_judged_by_its_new_content(box):
    box.rule("no-todo", "adds: TODO\naction: block", "No.")
    PiSession(box).turn(write("a.py", "fine")).turn(write("a.py", "TODO")).turn(write("a.py", "fine"))
    assert kinds(report(box)) == {"no-todo": {"blocked": 1}}


def test_the_result_of_a_blocked_call_is_not_judged(box):
    box.rule("no-make", "runs: make\naction: block", "No.")
    box.rule("note", "result: boom\naction: annotate", "Look at the log.")
    box.rule("sql-note", "result: boom\npaths: '*.sql'\naction: annotate", "Look at the schema.")
    box.write("a.sql", "")
    PiSession(box).turn(bash("make"), bash("cat *"), bash("true"), output="boom")
    assert kinds(report(box)) == {"no-make": {"blocked": 1}, "note": {"applied": 2}, "sql-note": {"applied": 1}}


def test_each_branch_has_its_own_context(box):
    box.rule("early", "words: early", "Early.")
    box.rule("late", "words: late", "Late.")
    session = PiSession(box)
    session.prompt("early")
    fork = session.reply()
    session.prompt("late")
    session.reply()
    session.leaf = fork
    session.prompt("early and late")
    assert kinds(report(box)) == {"early": {"sent": 1, "in context": 1}, "late": {"sent": 2}}


def test_compaction_drops_only_the_text_before_the_first_kept_entry(box):
    box.rule("early", "words: early", "Early.")
    box.rule("late", "words: late", "Late.")
    session = PiSession(box)
    session.prompt("early")
    session.reply()
    kept = session.prompt("late")
    session.reply()
    session.entry("compaction", firstKeptEntryId=kept)
    session.prompt("early and late")
    assert kinds(report(box)) == {"early": {"sent": 2}, "late": {"sent": 1, "in context": 1}}


def test_a_folders_own_rules_load_in_each_session_that_gets_there(box):
    box.write("api/AGENTS.md", "Version every route.")
    for name in ("a", "b"):
        PiSession(box, name).turn(bash("cat api/x.py"))
    assert kinds(report(box)) == {"api/AGENTS.md": {"sent": 2}}


@pytest.mark.parametrize(
    ("cwd", "call"),
    [
        ("/Users/ann/app", write("/Users/ann/app/db/a.sql")),
        ("/Users/ann/app", bash("cd /Users/ann/app && touch db/a.sql")),
        ("/Users/ann/app", bash('touch "/Users/ann/app/db/a.sql"')),
        ("/home/ann/app", bash("touch ~/app/db/a.sql")),
        ("/srv/my project/db", write("a.sql")),
        ("C:\\code\\app", write("C:\\code\\app\\db\\a.sql")),
        ("C:\\code\\app", write("db\\a.sql")),
    ],
)
def test_a_session_from_elsewhere_is_mapped_onto_this_project(box, cwd, call):
    box.project = box.project.rename(box.root / "my project")
    box.rule("sql", "paths: db/*.sql\naction: block", "No.")
    box.write("db/old.sql", "")
    session = PiSession(box, cwd=cwd, folder=box.root).turn(call, write("/Users/ann/app-two/db/a.sql"))
    found = report(box, "replay", session.file)
    assert (kinds(found), found["moved_sessions"]) == ({"sql": {"blocked": 1}}, 1)


def test_it_finds_the_sessions_of_subfolders_and_worktrees_but_not_of_neighbours(box):
    box.git("commit", "--allow-empty", "-m", "first")
    box.git("worktree", "add", box.root / "tree")
    box.git("init", "inner")
    box.rule("sql", "paths: db/*.sql\naction: block", "No.")
    for cwd in (box.project, box.root / "tree", box.root / "project-two", box.project / "inner"):
        PiSession(box, cwd.name, cwd).turn(write(cwd / "db/a.sql"))
    PiSession(box, cwd=box.project / "db").turn(write("a.sql"))
    found = report(box)
    assert (found["sessions"], kinds(found)) == ({"pi": 3}, {"sql": {"blocked": 3}})


def test_it_looks_where_pi_was_told_to_keep_sessions(box):
    PiSession(box, folder=box.root / "flat")
    PiSession(box, "other", cwd="/elsewhere", folder=box.root / "flat")
    assert "No session" in box.oncue("replay").stderr
    assert report(box, env={"PI_CODING_AGENT_SESSION_DIR": str(box.root / "flat")})["sessions"] == {"pi": 1}
    box.write(".pi/settings.json", '{"sessionDir": "../flat"}')
    assert report(box)["sessions"] == {"pi": 1}


def test_host_and_days_narrow_the_sessions(box):
    PiSession(box, "new")
    os.utime(PiSession(box, "old").file, (0, 0))
    assert report(box, "replay", "--days", "3")["sessions"] == {"pi": 1}
    assert "leaves out every session" in box.oncue("replay", "--host", "codex").stderr


def test_damaged_lines_are_counted_and_the_rest_is_read(box):
    box.rule("early", "words: early", "Early.")
    session = PiSession(box)
    session.prompt("early")
    for line in ("{broken", "[1]", '{"type": "message", "message": 3}', "", "[" * 100_000):
        session.line(line)
    session.leaf = "lost"
    session.prompt("early")
    session.file.write_bytes(
        b"\xef\xbb\xbf" + session.file.read_bytes().replace(b"\n", b"\r\n") + b'\xff\n{"type": "me'
    )
    found = report(box)
    assert (found["damaged"]["lines"], kinds(found)) == (6, {"early": {"sent": 1, "in context": 1}})
    assert "one.jsonl:3: skipped 6 damaged" in box.oncue("replay", check=True).stderr


def test_what_is_no_session_is_refused_by_name(box):
    box.write("notes.txt", "hello")
    for name, message in (("notes.txt", "holds no session"), ("gone.jsonl", "does not exist")):
        result = box.oncue("replay", name)
        assert (result.returncode, message in result.stderr) == (1, True)


def test_a_page_is_never_written_over_a_session(box):
    session = PiSession(box)
    before = session.file.read_bytes()
    assert box.oncue("replay", "--html", session.file).returncode == 2
    assert session.file.read_bytes() == before


def test_several_workers_give_the_report_of_one(box, monkeypatch):
    box.rule("sql", "paths: db/**", "Append only.")
    for number in range(4):
        session = PiSession(box, f"s{number}")
        session.time += number * 5000
        for _ in range(40):
            session.turn(write("db/a.sql"))
    alone = in_process(box)
    monkeypatch.setattr(batch, "BYTES_PER_WORKER", 1)
    assert in_process(box) == alone
    columns = alone["timeline"]["columns"]
    assert (len(columns) <= 96, sum(column["requests"] for column in columns)) == (True, 160)


def test_a_terminal_shows_progress(box):
    PiSession(box).turn(bash("ls"))
    with terminal(["sh", "-c", "oncue replay; read end"], width=100, height=30, **box.place()) as window:
        window.wait_for("Replayed 1 session")
        assert "100%" in window.wait_for("Reading 1 session")


def test_the_same_call_gets_its_text_again_when_repeat_says_so(box):
    box.rule("often", "paths: a.py\naction: {type: inject, repeat: 2}", "Again.")
    session = PiSession(box)
    for _ in range(5):
        session.turn(write("a.py"))
    assert kinds(report(box)) == {"often": {"held": 1, "sent": 2, "in context": 2}}


def test_a_check_is_not_run_and_a_rule_on_another_event_is_not_called_idle(box):
    box.user_rule("check", "paths: a.py\naction: {type: run, command: touch ran}")
    box.user_rule("switch", "events: session_before_switch\naction: confirm", "Sure?")
    PiSession(box).turn(write("a.py"))
    found = report(box)
    assert (list(kinds(found)), found["never"], list(box.root.rglob("ran"))) == (["check"], [], [])


def test_stop_gates_and_reply_rules_are_replayed(box):
    box.rule("gate", "changed: src/**\nnot: {ran: make test}\naction: block")
    box.rule("sorry", "says: sorry\naction: block")
    session = PiSession(box)
    for calls in ([write("src/a.py")], [], [write("src/a.py"), bash("make test")], [write("src/a.py")]):
        session.prompt("go")
        session.turn(*calls, bash("ls")).reply()
    said = {"role": "assistant", "content": [{"type": "text", "text": "So sorry."}], "stopReason": "toolUse"}
    session.entry("message", message=said)
    assert kinds(report(box)) == {"gate": {"blocked": 2}, "sorry": {"blocked": 1}}


def test_one_git_says_which_changed_files_count(box, monkeypatch):
    box.rule("gate", "changed: '*.py'\naction: block")
    box.write(".gitignore", "build/")
    session = PiSession(box)
    for number, path in enumerate(["a.py", "build/a.py", "b.py"] * 2):
        session.prompt("go")
        session.turn(write(path, f"x = {number}")).reply()
    monkeypatch.setattr(subprocess, "Popen", started := Mock(wraps=subprocess.Popen))
    assert (kinds(in_process(box)), started.call_count) == ({"gate": {"blocked": 4}}, 1)


def test_sessions_that_reach_one_folder_share_its_rules_and_no_other_gets_them(box, monkeypatch):
    box.write("web/.agents/context/styles.md", "---\nruns: make\naction: block\n---\nNo.")
    for number, path in enumerate(["web/a.css", "a.py"] * 3):
        session = PiSession(box, f"s{number}")
        session.prompt("go")
        session.turn(write(path), bash("make")).reply()
    monkeypatch.setattr(workspace, "RuleSet", compiled := Mock(wraps=workspace.RuleSet))
    assert (kinds(in_process(box)), compiled.call_count) == ({"styles": {"blocked": 3}}, 2)
