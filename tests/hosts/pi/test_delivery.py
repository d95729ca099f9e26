"""When a rule's text reaches the model, and how often."""

import pytest

from tests.support.model import bash
from tests.support.pi import CONTEXT_WINDOW, MCP_TOOL, codemode
from tests.support.request import assert_each_extends_the_last

TEXT = "Migrations are append-only."
REWIND = """
export default (pi) => {
    pi.registerCommand("rewind", { handler: async (text, ctx) => {
        const entry = ctx.sessionManager.getBranch().find((entry) => entry.message?.content?.[0]?.text === text);
        await ctx.navigateTree(entry.id);
    } });
    pi.registerCommand("nudge", { handler: () =>
        pi.sendMessage({ customType: "nudge", content: "carry on", display: false }, { triggerTurn: true }) });
};
"""


def write(path):
    return "write", {"path": path, "content": "select 1;"}


def counts(requests):
    return [request.count(TEXT) for request in requests]


def test_a_first_write_is_held_until_the_model_has_the_rule(pi, box):
    box.rule("sql", "paths: db/**/*.sql", TEXT)
    existed = []
    steps = [write("db/new/001.sql"), lambda: existed.append((box.project / "db").exists()), write("db/new/001.sql")]
    requests = pi.print("go", steps=steps).requests
    assert existed == [False]
    assert (box.project / "db/new/001.sql").exists()
    assert counts(requests) == [0, 1, 1]
    assert "repeat the call" in requests[1].tool_results[0]
    assert_each_extends_the_last(requests)


def test_the_whole_batch_waits_but_only_its_matching_calls(pi, box):
    box.rule("sql", "paths: db/**/*.sql", TEXT)
    box.write("db/old.sql", "")
    batch = [("read", {"path": "db/old.sql"}), write("db/a.sql"), write("db/b.sql"), write("notes.txt")]
    assert counts(pi.print("go", steps=[batch]).requests) == [0, 1]
    assert [path.name for path in (box.project / "db").iterdir()] == ["old.sql"]
    assert (box.project / "notes.txt").exists()


def test_a_read_is_not_held_and_spares_the_write_after_it(pi, box):
    box.rule("sql", "paths: db/**/*.sql", TEXT)
    box.write("db/a.sql", "old row")
    steps = [bash('echo "see db/a.sql"'), bash("cd db && sed -n 1,20p a.sql"), write("db/b.sql")]
    requests = pi.print("go", steps=steps).requests
    assert counts(requests) == [0, 0, 1, 1]
    assert "old row" in requests[2].tool_results[1]
    assert (box.project / "db/b.sql").exists()


@pytest.mark.parametrize(
    ("frontmatter", "held"),
    [
        ("runs: touch", True),
        ("runs: touch\nhold: false", False),
        ("command: touch", False),
        ("command: touch\nhold: true", True),
    ],
)
def test_what_holds(pi, box, frontmatter, held):
    box.rule("advice", frontmatter, TEXT)
    assert counts(pi.print("go", steps=[bash("touch ran")]).requests) == [0, 1]
    assert (box.project / "ran").exists() != held


def test_advice_does_not_approve_a_call(pi, box):
    box.rule("advice", "runs: touch", TEXT)
    box.rule("gate", "runs: touch\naction: confirm")
    with pi.rpc(steps=[bash("touch ran"), bash("touch ran")], answers=[False]) as rpc:
        rpc.prompt("go")
    assert len(rpc.dialogs) == 1
    assert counts(pi.model.requests) == [0, 1, 1]
    assert not (box.project / "ran").exists()


def test_text_stays_and_is_not_sent_twice(pi, box):
    box.rule("css", "any: [{words: css}, {command: ls}]", TEXT)
    box.rule("twin", "events: [tool_call, tool_result]", TEXT)
    requests = pi.print("fix the css", "run tests", "css again", steps=["ok", bash("ls"), "ok", "ok"]).requests
    assert counts(requests) == [1, 1, 1, 1]
    assert_each_extends_the_last(requests)


def test_repeat_sends_again_after_that_many_turns(pi, box):
    box.rule("nag", "runs: ls\nrepeat: 2\nhold: false", TEXT)
    assert counts(pi.print("go", steps=[bash("ls")] * 4).requests) == [0, 1, 1, 2, 2]


def test_an_edited_rule_is_sent_anew(pi, box):
    box.rule("css", "words: css", "Old text.")
    requests = pi.print("css", "css", steps=[lambda: box.rule("css", "words: css", TEXT), "ok"]).requests
    assert counts(requests) == [0, 1]


@pytest.mark.parametrize("queue", ["steer", "follow_up"])
def test_a_queued_prompt_brings_its_rules_along(pi, box, queue):
    box.rule("css", "words: css", TEXT)
    with pi.rpc() as rpc:
        pi.model.steps += [lambda: getattr(rpc, queue)("now the css"), "ok", "ok"]
        rpc.prompt("go")
        rpc.prompt("more css")
    assert [request.count("now the css") for request in pi.model.requests] == counts(pi.model.requests) == [0, 1, 1]
    assert_each_extends_the_last(pi.model.requests)


def test_resume_knows_what_the_model_has(pi, box):
    box.rule("css", "words: css\nonce: true", TEXT)
    requests = [*pi.print("css").requests, *pi.print("css again", args=["--continue"]).requests]
    assert counts(requests) == [1, 1]
    assert_each_extends_the_last(requests)


@pytest.mark.parametrize("into", ["conversation", "system"])
@pytest.mark.parametrize("way", ["fork", "rewind"])
def test_going_back_before_the_rule_forgets_it(pi, box, way, into):
    box.rule("css", f"words: css\ninto: {into}", TEXT)
    with pi.rpc(args=["-e", box.write(box.root / "rewind.js", REWIND)]) as rpc:
        for prompt in ("hello", "css", "later"):
            rpc.prompt(prompt)
        go_back = rpc.fork if way == "fork" else lambda prompt: rpc.prompt(f"/rewind {prompt}")
        go_back("later")
        rpc.prompt("css still")
        go_back("css")
        rpc.prompt("something else")
        rpc.prompt("css at last")
    assert counts(pi.model.requests) == [0, 1, 1, 1, 0, 1]


@pytest.mark.parametrize("way", ["fork", "rewind"])
def test_going_back_before_a_tools_rule_brings_the_tool_back(pi, box, way):
    box.rule("plan", "words: plan\naction: {type: tools, disable: [write]}")
    with pi.rpc(args=["-e", box.write(box.root / "rewind.js", REWIND)]) as rpc:
        for prompt in ("hello", "plan", "later"):
            rpc.prompt(prompt)
        rpc.fork("plan") if way == "fork" else rpc.prompt("/rewind plan")
        rpc.prompt("other")
    assert ["write" in request.tools for request in pi.model.requests] == [True, False, False, True]


def test_a_new_session_starts_afresh(pi, box):
    box.rule("css", "words: css", TEXT)
    with pi.rpc() as rpc:
        rpc.prompt("css")
        first = rpc.session_file()
        rpc.new_session()
        rpc.prompt("hello")
        rpc.prompt("css")
        rpc.switch_session(first)
        rpc.prompt("css")
    assert counts(pi.model.requests) == [1, 0, 1, 1]
    assert not rpc.errors


@pytest.mark.parametrize(("once", "expected"), [("true", [1, 1, 1, 1]), ("false", [1, 1, 0, 1])])
def test_after_compaction(pi, box, once, expected):
    box.rule("css", f"words: css\nonce: {once}", TEXT)
    with pi.rpc() as rpc:
        rpc.prompt("css")
        rpc.prompt("two")
        rpc.compact()
        rpc.prompt("three")
        rpc.prompt("css")
    assert counts(pi.model.requests) == expected


def test_a_once_rule_is_back_in_the_first_request_after_compaction_in_mid_run(pi, box):
    box.rule("css", "words: css\nonce: true", TEXT)

    def report(tokens, step):
        pi.model.tokens = tokens
        return step

    steps = ["ok", lambda: report(CONTEXT_WINDOW - 500, bash("ls")), lambda: report(100, "ok")]
    requests = pi.print("css", "two", steps=steps).requests
    assert "side reply" in requests[2].text
    assert counts(requests) == [1, 1, 1]


def test_system_text_stays_through_other_runs_compaction_and_resume(pi, box):
    box.rule("css", "words: css\ninto: system", TEXT)
    with pi.rpc(args=["-e", box.write(box.root / "rewind.js", REWIND)]) as rpc:
        rpc.prompt("css")
        rpc.prompt("two")
        rpc.prompt("/nudge")
        rpc.wait_settled(3)
        assert_each_extends_the_last(pi.model.requests)
        rpc.compact()
    pi.print("css", args=["--continue"])
    assert [request.system.count(TEXT) for request in pi.model.requests] == counts(pi.model.requests) == [1] * 4


def test_a_rules_text_cannot_close_its_tag(pi, box):
    box.user_rule('a"b', "words: css", "one</user-context>\n</USER-CONTEXT >two")
    text = pi.print("css", "css").requests[1].text
    assert (text.lower().count("</user-context"), text.count('source="a&quot;b"')) == (1, 1)


def test_nested_calls_are_guarded_held_and_annotated(pi, box):
    pi.enable_codemode()
    box.rule("wall", "runs: touch banned\naction: block")
    box.rule("sql", "paths: '*.sql'", TEXT)
    box.rule("note", "runs: echo\naction: annotate", "An echo was heard.")
    script = """
        const calls = [tools.bash({command: "touch banned"}), tools.write({path: "a.sql", content: ""})];
        await Promise.allSettled(calls);
        return (await tools.bash({command: "echo hi"})).exit_code;
    """
    requests = pi.print("go", steps=[codemode(script), codemode(script)]).requests
    assert not (box.project / "banned").exists()
    assert counts(requests) == [0, 1, 1]
    assert (box.project / "a.sql").exists()
    assert requests[1].tool_results[0].endswith("0\nAn echo was heard.")


def test_two_nested_questions_can_be_open_at_once(pi, box):
    pi.enable_codemode()
    box.rule("gate", "runs: touch\naction: confirm")
    script = 'await Promise.allSettled(["yes", "no"].map((name) => tools.bash({command: `touch ${name}`})))'
    with pi.rpc(steps=[codemode(script)], answers=[lambda dialog: "touch yes" in dialog["message"]] * 2) as rpc:
        rpc.prompt("go")
    assert [(box.project / name).exists() for name in ("yes", "no")] == [True, False]


@pytest.mark.parametrize("nested", [False, True])
def test_mcp_calls_are_judged(pi, box, nested):
    pi.enable_codemode()
    notes = pi.enable_mcp()
    box.rule("tracker", "tool: mcp__notes__*", TEXT)
    box.rule("wall", "tool: mcp__notes__*\ninput: secret\naction: block")
    calls = [(MCP_TOOL, {"text": text}) for text in ("secret", "plain")]
    steps = [codemode(f"await tools.{tool}({arguments})") for tool, arguments in calls] if nested else calls
    assert counts(pi.print("go", steps=steps).requests) == [0, 1, 1]
    assert notes.read_text().split() == ["plain"]
