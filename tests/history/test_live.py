"""A replay of what a real host recorded agrees with the journal of what fired while it ran."""

import os

import pytest

from tests.history.sessions import kinds, report
from tests.support.hosts.fixtures import on
from tests.support.model import bash
from tests.support.pi import codemode

REWIND = """
export default (pi) => pi.registerCommand("rewind", { handler: async (text, ctx) => {
    const entry = ctx.sessionManager.getBranch().find((entry) => entry.message?.content?.[0]?.text === text);
    await ctx.navigateTree(entry.id);
} });
"""


@pytest.fixture(autouse=True)
def rules(box):
    box.rule("topic", "words: migration", "Think of the canary.")
    box.rule("echo", "words: [canary, user-context]", "Only the text that oncue sends holds these words.")
    box.rule("kept", "words: begin\naction: {type: inject, once: true}", "Remember this.")
    box.rule("sql", "paths: db/**", "Append only.")
    box.rule("no-force", "runs: git push --force\naction: block", "Do not.")
    box.rule("no-todo", "adds: TODO\naction: block", "Finish it.")
    box.rule("note", "result: boom\naction: annotate", "See the log.")
    box.rule("failure", "failed: true", "Do not retry blindly.")
    box.write("notes.txt", "old\n")


def agreed(box, in_cost=True):
    replayed, live = report(box, "replay"), report(box, "stats")
    facts = ("name", "fired", "sessions", "outcomes")
    assert [[rule[fact] for fact in facts] for rule in replayed["rules"]] == [
        [rule[fact] for fact in facts] for rule in live["rules"]
    ]
    assert replayed["damaged"]["lines"] == 0
    assert "echo" in replayed["never"]
    if in_cost:
        for cost in ("always_on", "holds"):
            assert replayed["tokens"][cost] == live["tokens"][cost]
        assert replayed["tokens"]["rule_text"] == pytest.approx(live["tokens"]["rule_text"], rel=0.05)
    return replayed


def test_pi(pi, box):
    write = ("write", {"path": "db/a.sql", "content": "x"})
    edit = ("edit", {"path": "notes.txt", "edits": [{"oldText": "old", "newText": "TODO"}]})
    steps = [[write, write], write, bash("git push --force"), edit, bash("echo boom"), bash("false")]
    with pi.rpc(steps=steps) as rpc:
        rpc.prompt("begin the migration")
        rpc.bash("git push --force")
        rpc.compact()
        pi.model.steps += [write, write]
        rpc.prompt("the migration again")
    found = agreed(box)
    assert kinds(found) == {
        "topic": {"sent": 2},
        "kept": {"sent": 2},
        "sql": {"held": 3, "in context": 2},
        "no-force": {"blocked": 2},
        "no-todo": {"blocked": 1},
        "note": {"applied": 1},
        "failure": {"sent": 1},
    }
    assert (found["requests"], found["tokens"]["extra_requests"]) == (len(pi.model.requests) - 2, 2)


def test_pi_with_a_queued_prompt_a_rewind_and_a_fork(pi, box):
    with pi.rpc(args=["-e", box.write(box.root / "rewind.js", REWIND)]) as rpc:
        pi.model.steps += [lambda: rpc.steer("a migration"), bash("true")]
        rpc.prompt("hello")
        rpc.prompt("begin")
        rpc.prompt("/rewind begin")
        rpc.prompt("begin the migration")
        rpc.prompt("last")
        rpc.fork("last")
        rpc.prompt("one more migration")
    assert kinds(agreed(box, in_cost=False)) == {"topic": {"sent": 1, "in context": 2}, "kept": {"sent": 2}}
    assert "those of 1 of the 2 sessions" in box.oncue("stats").stdout


def test_pi_in_code_mode(pi, box):
    pi.enable_codemode()
    script = 'await tools.bash({command: "cat db/a.sql || true"}); await tools.bash({command: "git push --force"});'
    pi.print("go", steps=[codemode(script)])
    assert kinds(agreed(box))["no-force"] == {"blocked": 1}


def test_stats_runs_inside_pi_and_without_the_session_file(pi, box):
    pi.print("a migration", args=["--no-session"])
    assert "1 sent" in pi.print("/oncue stats").stdout
    found = report(box, "stats")
    assert (kinds(found), found["tokens"]) == ({"topic": {"sent": 1}}, None)


@on("claude", "codex")
def test_a_hook_host(host, box):
    write = host.write("db/a.sql", "x")
    steps = [
        write,
        write,
        host.shell("git push --force"),
        host.read("notes.txt"),
        host.edit("notes.txt", "old", "TODO"),
    ]
    host.run("begin the migration", steps=[*steps, host.shell("echo boom"), host.shell("false")])
    host.compact()
    host.run("the migration again", resume=True)
    found = agreed(box)
    assert kinds(found) == {
        "topic": {"sent": 2},
        "kept": {"sent": 2},
        "sql": {"held": 1, "in context": 1},
        "no-force": {"blocked": 1},
        "no-todo": {"blocked": 1},
        "note": {"applied": 1},
        **({"failure": {"sent": 1}} if host.name == "claude" else {}),
    }
    # Six calls without the repeat, and two answers. Codex is brought to compact by one more call and answer.
    assert (found["requests"], found["tokens"]["extra_requests"]) == (8 if host.name == "claude" else 10, 1)


@on("claude", "codex")
def test_a_subagent_has_a_context_of_its_own(host, box):
    read = host.shell("cat db/a.sql || true")
    host.run("go", steps=[read, *host.delegate("look around", [read])])
    assert kinds(agreed(box, in_cost=False))["sql"] == {"sent": 2}
    # One recent file brings in its whole session.
    os.utime(max([*box.home.rglob("agent-*.jsonl"), *box.home.rglob("rollout-*.jsonl")]), (0, 0))
    assert kinds(report(box, "replay", "--days", "1"))["sql"] == {"sent": 2}


@pytest.mark.parametrize(("host_name", "variable"), [("claude", "CLAUDE_CONFIG_DIR"), ("codex", "CODEX_HOME")])
def test_a_session_without_oncue_is_found_in_the_hosts_own_folder(bare_host, box, variable):
    bare_host.run("a migration", steps=[bare_host.write("db/a.sql", "x")])
    moved = (box.home / f".{bare_host.name}").rename(box.root / "moved")
    found = report(box, env={variable: str(moved)})
    assert kinds(found) == {"topic": {"sent": 1}, "sql": {"held": 1}}
    assert (found["requests"], found["tokens"]["extra_requests"]) == (2, 1)


@on("claude")
def test_what_a_fork_copied_is_counted_once(bare_host, box):
    bare_host.run("a migration", steps=[bare_host.shell("cat db/a.sql || true")])
    box.run("claude", *bare_host.headless("another migration", resume=True), "--fork-session")
    found = report(box)
    assert (found["sessions"], found["requests"]) == ({"claude": 2}, 3)
    assert kinds(found) == {"topic": {"sent": 1, "in context": 1}, "sql": {"sent": 1}}


@on("codex")
def test_codex_in_code_mode(host, box):
    host.configure(model="gpt-6-sol")
    patch = r"*** Begin Patch\n*** Add File: db/a.sql\n+x\n*** End Patch"
    script = 'await tools.exec_command({cmd: "echo boom; cat db/x"}); await tools.exec_command({cmd: "true"});'
    host.run("go", steps=[("exec", script), ("exec", f'await tools.apply_patch("{patch}");')])
    assert kinds(agreed(box)) == {"sql": {"sent": 1, "in context": 1}, "note": {"applied": 1}}
