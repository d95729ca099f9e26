"""Every event with every action that it allows, in the real Pi."""

import pytest

from oncue.rules.model import ACTIONS_BY_EVENT
from tests.support.model import bash
from tests.support.request import assert_each_extends_the_last

TOUCH = bash("touch ran")


def set_off(rpc, event):
    """Causes the event once, and returns whether what it announces went ahead."""
    if event == "user_bash":
        return rpc.bash("touch ran")["exitCode"] == 0
    rpc.prompt("go")
    if event == "session_before_switch":
        return not rpc.new_session()["cancelled"]
    if event == "session_before_fork":
        return not rpc.fork("go")["cancelled"]
    if event in ("reply", "before_stop"):
        return all(message["role"] != "custom" for message in rpc.command("get_messages")["messages"])
    return not any(result["isError"] for result in rpc.of_type("tool_execution_end"))


def events_with(action):
    return [event for event, actions in ACTIONS_BY_EVENT.items() if action in actions]


@pytest.mark.parametrize("event", events_with("notify"))
def test_notify(pi, box, event):
    box.rule("bell", f"events: [{event}]\naction: {{type: notify, message: Heads up, level: warning}}")
    with pi.rpc(steps=[TOUCH]) as rpc:
        assert set_off(rpc, event)
    assert rpc.notices == ["oncue: Heads up"]
    assert not any("Heads up" in request.text for request in pi.model.requests)


@pytest.mark.parametrize("event", events_with("block"))
def test_block(pi, box, event):
    box.rule("wall", f"events: [{event}]\naction: block", "Not here.")
    with pi.rpc(steps=[TOUCH] if event == "tool_call" else []) as rpc:
        assert not set_off(rpc, event)
    assert not (box.project / "ran").exists()
    assert any("wall" in notice for notice in rpc.notices)


@pytest.mark.parametrize("answer", [True, False])
@pytest.mark.parametrize("event", events_with("confirm"))
def test_confirm(pi, box, event, answer):
    box.rule("gate", f"events: [{event}]\naction: {{type: confirm, message: Think twice}}")
    runs_command = event in ("tool_call", "user_bash")
    with pi.rpc(steps=[TOUCH] if event == "tool_call" else [], answers=[answer]) as rpc:
        assert set_off(rpc, event) == answer
    (dialog,) = rpc.dialogs
    assert "gate" in dialog["title"]
    assert "Think twice" in dialog["message"]
    assert ("touch ran" in dialog["message"]) == runs_command
    assert (box.project / "ran").exists() == (answer and runs_command)


@pytest.mark.parametrize("event", events_with("modify"))
def test_modify(pi, box, event):
    box.user_rule("more", f"events: [{event}]\nruns: touch\naction: {{type: modify, command: {{append: ' too'}}}}")
    with pi.rpc(steps=[TOUCH]) as rpc:
        assert set_off(rpc, event)
    assert (box.project / "ran").exists()
    assert (box.project / "too").exists()


def test_modify_keeps_the_shell_prefix_of_a_users_command(pi, box):
    pi.configure(shellCommandPrefix="export GREETING=hello")
    box.user_rule("more", "events: [user_bash]\nruns: echo\naction: {type: modify, command: {append: ' world'}}")
    with pi.rpc() as rpc:
        assert rpc.bash("echo $GREETING | cat")["output"] == "hello world\n"


@pytest.mark.parametrize("event", events_with("inject"))
def test_inject(pi, box, event):
    box.rule("advice", f"events: [{event}]", "Mind the gap.")
    prompts, first = (["go", "on"], "hello") if event == "reply" else (["go"], TOUCH)
    requests = pi.print(*prompts, steps=[first, TOUCH]).requests
    assert [request.count("Mind the gap.") for request in requests] == [event == "before_agent_start", 1, 1]
    assert (box.project / "ran").exists()
    assert_each_extends_the_last(requests)


@pytest.mark.parametrize("event", events_with("tools"))
def test_tools(pi, box, event):
    box.user_rule("swap", f"events: [{event}]\naction: {{type: tools, disable: [write], enable: [grep]}}")
    tools = pi.print("go", steps=[TOUCH]).requests[-1].tools
    assert sorted(tools) == ["bash", "bot_manage", "edit", "grep", "read"]


def test_a_tool_stays_off_until_another_rule_turns_it_on(pi, box):
    box.user_rule("plan", "words: plan\naction: {type: tools, disable: [write]}")
    box.user_rule("build", "words: build\naction: {type: tools, enable: [write]}")
    write = ("write", {"path": "a.txt", "content": "a"})
    requests = pi.print("plan it", "go on", "build it", steps=["ok", "ok", write]).requests
    assert ["write" in request.tools for request in requests] == [False, False, True, True]
    assert (box.project / "a.txt").exists()


def test_a_tool_turned_off_in_mid_batch_is_refused_at_call_time(pi, box):
    box.rule("lock", "runs: git status\naction: {type: tools, disable: [write]}")
    run = pi.print("go", steps=[[bash("git status"), ("write", {"path": "a.txt", "content": "a"})]])
    assert "The tool write is turned off" in run.requests[1].tool_results[1]
    assert not (box.project / "a.txt").exists()


def test_annotate_adds_to_the_result_and_keeps_the_tools_own_details(pi, box):
    box.write("a.txt", "one\n")
    box.rule("note", "tool: edit\naction: {type: annotate, append: Run the formatter., details: {by: note}}")
    run = pi.json("go", steps=[("edit", {"path": "a.txt", "edits": [{"oldText": "one", "newText": "two"}]})])
    assert run.requests[1].tool_results[0].endswith("Run the formatter.")
    (details,) = [event["result"]["details"] for event in run.events if event["type"] == "tool_execution_end"]
    assert details["by"] == "note"
    assert "two" in details["diff"]


def test_long_texts_reach_the_rules_whole(pi, box):
    filler = 'é😀\u2028"\\ ' * 3000
    box.write("long.txt", f"first {filler}last")
    box.user_rule("typed", "input: {regex: '^first[^]+end$'}\naction: {type: transform, text: '{input} seen'}")
    box.rule("read", "result: {regex: '^first (?:é😀[^]{4})+last$'}\naction: annotate", "All of it.")
    run = pi.print(f"first {filler}end", steps=[("read", {"path": "long.txt"})])
    assert run.requests[0].messages[-1]["content"][0]["text"] == f"first {filler}end seen"
    assert run.requests[1].tool_results[0].endswith("All of it.")


def test_failed_tells_a_failure_from_the_word(pi, box):
    box.rule("red", "failed: true\naction: annotate", "Rerun the one test.")
    run = pi.print("go", steps=[bash("echo 12 passed, 0 failed"), bash("exit 3")])
    assert ["Rerun" in result for result in run.requests[2].tool_results] == [False, True]


def test_transform_keeps_the_arguments_and_the_highest_priority_wins(pi, box):
    box.user_rule("a", "input: review\naction: {type: transform, text: 'Look hard at {args}.'}\npriority: high")
    box.user_rule("b", "input: review\naction: {type: transform, text: Loser}")
    (request,) = pi.print("please review src/a.py").requests
    assert request.messages[-1]["content"][0]["text"] == "Look hard at src/a.py."


def test_handled_answers_without_the_model(pi, box):
    box.user_rule("ping", "input: ping\naction: handled", "pong")
    run = pi.print("ping")
    assert (run.stdout.strip(), run.requests) == ("pong", [])


@pytest.mark.parametrize("mode", ["print", "json"])
def test_confirm_blocks_when_nobody_can_be_asked(pi, box, mode):
    box.rule("gate", "runs: touch\naction: confirm")
    (result,) = getattr(pi, mode)("go", steps=[TOUCH]).requests[1].tool_results
    assert '"gate": touch ran' in result
    assert not (box.project / "ran").exists()


def test_a_guard_asks_again_after_a_refusal_a_model_switch_and_compaction(pi, box):
    box.rule("gate", "runs: touch\naction: confirm")
    with pi.rpc(steps=[TOUCH, "ok", bash("touch first"), "ok", TOUCH], answers=[False, True, False]) as rpc:
        rpc.prompt("one")
        rpc.prompt("two")
        rpc.set_model("other/small")
        rpc.compact()
        rpc.prompt("three")
    assert len(rpc.dialogs) == 3
    assert not (box.project / "ran").exists()
    assert '"gate": touch ran\nThe user was asked and said no.' in pi.model.requests[-1].tool_results[-1]


def test_model_size_and_fill_come_from_the_session(pi, box):
    box.rule("small", "events: before_agent_start\nmodel: other/", "FOR SMALL")
    box.rule("full", "events: before_agent_start\ncontextFill: 50%", "NEARLY FULL")
    box.rule("long", "events: before_agent_start\nsessionSize: 1000", "VERY LONG")
    pi.model.tokens = 60_000
    with pi.rpc() as rpc:
        rpc.prompt("one")
        rpc.set_model("other/small")
        rpc.prompt("two")
    texts = ("FOR SMALL", "NEARLY FULL", "VERY LONG")
    assert [[request.count(text) for text in texts] for request in pi.model.requests] == [[0, 0, 0], [1, 1, 0]]
