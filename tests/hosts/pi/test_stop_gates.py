"""Stop gates and reply rules in real Pi."""

import json
import sys
import threading

import pytest

from tests.support import wire
from tests.support.model import Handler, bash
from tests.support.request import assert_each_extends_the_last

GATE = "changed: src/**\nnot: {ran: sh test.sh}\naction: block"
EDIT = ("write", {"path": "src/a.py", "content": "x"})


def test_the_agent_is_sent_back_until_the_tests_pass(pi, box):
    box.rule("gate", GATE, "Run the tests.")
    box.write("test.sh", "test -e fixed")
    run = pi.print(
        "go", "again", steps=[EDIT, "one", bash("sh test.sh"), "two", bash("touch fixed; sh test.sh"), "end"]
    )
    assert [request.count("Run the tests.") for request in run.requests] == [0, 0, 1, 1, 2, 2, 2]
    assert_each_extends_the_last(run.requests)
    assert "touch fixed" not in "".join(file.read_text() for file in box.home.rglob("work/*.json"))


def test_it_gives_up_after_three_returns_and_the_next_prompt_starts_afresh(pi, box):
    box.rule("gate", GATE, "Run the tests.")
    run = pi.print("go", "next", steps=[EDIT, "a", "b", "c", "d", EDIT, "e", bash("true"), "f", "g", "h"])
    assert (len(run.requests), run.requests[4].count("Run the tests."), run.stdout.strip()) == (11, 3, "h")
    assert run.stderr.count("Gave up after sending the agent back 3 times. Still not met: gate.") == 2


def test_blocked_and_held_calls_count_for_nothing(pi, box):
    box.rule("gate", GATE, "Run the tests.")
    box.rule("wall", "paths: src/locked.py\naction: block")
    box.rule("advice", "paths: src/held.py", "Careful.")
    assert len(pi.print("go", steps=[bash("touch src/locked.py"), bash("touch src/held.py"), "end"]).requests) == 3


def test_the_users_abort_wins(pi, box):
    box.rule("gate", GATE, "Run the tests.")
    with pi.rpc(steps=[EDIT, bash("sleep 60")]) as session:
        session.prompt("go", wait=False)
        session.wait_for(lambda: len(session.of_type("tool_execution_start")) == 2)
        session.command("abort")
        session.prompt("next")
    assert pi.model.requests[-1].count("Run the tests.") == 0


@pytest.fixture
def stream(monkeypatch):
    """Replies arrive word by word. At WAIT the stream stalls until Pi hangs up, and at CALL it adds a tool call."""
    stalled, hung_up = threading.Event(), []

    def send(handler, answer, status=200):
        first, *rest = answer
        text = first["choices"][0]["delta"].get("content")
        handler.send_response(status)
        handler.send_header("content-type", "text/event-stream")
        handler.end_headers()
        for word in text.split(" ") if text else [None]:
            if word == "WAIT":
                stalled.set()
                handler.connection.settimeout(30)
                return hung_up.append(handler.connection.recv(1) == b"")
            delta = {"content": f"{word} "}
            if word == "CALL":
                delta = {"tool_calls": [wire.chat_call(0, wire.Call("call_1", *bash("touch called")))]}
            chunk = {**first, "choices": [{"index": 0, "delta": delta}]} if word else first
            handler.wfile.write(wire.server_sent(chunk).encode())
        handler.wfile.write("".join(map(wire.server_sent, rest)).encode())
        return None

    monkeypatch.setattr(Handler, "send", send)
    return stalled, hung_up


PADDING = "and so on " * 5


def test_a_reply_is_stopped_as_it_streams_and_retried_once_a_prompt(pi, box, stream):
    box.rule("excuse", "says: not my fault\naction: block", "Find the cause.")
    steps = [f"That is not my fault {PADDING}WAIT", "Still not my fault", f"Again not my fault {PADDING}WAIT", "Found"]
    run = pi.print("go", "next", steps=steps)
    assert stream[1] == [True, True]
    assert [request.count("Find the cause.") for request in run.requests] == [0, 1, 1, 2]
    assert run.requests[1].count("That is") == 0
    assert (run.stdout.strip(), run.stderr.count("let through")) == ("Found", 1)


@pytest.mark.parametrize("says", ["not my fault", "{regex: 'fault.*$'}"])
def test_the_calls_of_a_stopped_reply_do_not_run(pi, box, stream, says):
    box.rule("excuse", f"says: {says}\naction: block", "Find the cause.")
    run = pi.print("go", steps=[f"CALL not my fault {PADDING}end", "Found"])
    assert [request.count("Find the cause.") for request in run.requests] == [0, 1]
    assert not (box.project / "called").exists()


def test_half_a_reply_is_not_taken_for_the_whole(pi, box, stream):
    box.rule("proof", "says: fixed\nnot: {says: tested}\naction: block")
    box.rule("question", "says: {regex: '\\?\\s*$'}\naction: block")
    box.rule("opening", "says: {regex: '^Sorry'}\naction: block")
    assert len(pi.print("go", steps=[f"Is it fixed? {'Sorry? ' * 30}It is tested."]).requests) == 1


def test_inject_arrives_for_the_next_turn(pi, box):
    box.rule("cache", "says: cache", "The cache is shared.")
    run = pi.print("go", "next", steps=["I cleared the cache.", "fine"])
    assert [request.count("The cache is shared.") for request in run.requests] == [0, 1]


def test_an_abort_in_mid_reply_is_not_retried(pi, box, stream):
    box.rule("proof", "says: fixed\nnot: {says: tested}\naction: block", "Test it.")
    with pi.rpc(steps=["It is fixed WAIT"]) as session:
        session.prompt("go", wait=False)
        assert stream[0].wait(30)
        session.command("abort")
        session.prompt("next")
    assert [request.count("Test it.") for request in pi.model.requests] == [0, 0]


def requests_to_the_engine(pi, box, reply):
    log = box.root / "requests"
    python = box.write(box.root / "python", f'#!/bin/sh\ntee {log} | exec {sys.executable} "$@"\n')
    python.chmod(0o755)
    box.write(box.agent_dir / "extensions/oncue/engine.json", json.dumps({"python": str(python)}))
    pi.print("go", steps=[EDIT, reply])
    sent = []
    with log.open("rb") as pipe:
        for request in map(json.loads, pipe):
            texts = {field: pipe.read(2 * length).decode("utf-16-le") for field, length in request["attached"].items()}
            sent.append(request | texts)
    return [request for request in sent if request.get("request") in ("stream", "reply", "stop")]


def test_without_such_rules_nothing_is_forwarded_or_stored(pi, box, stream):
    box.rule("wall", "runs: git push\naction: block")
    assert requests_to_the_engine(pi, box, PADDING.strip()) == []
    assert not list(box.home.rglob("work"))


def test_the_text_that_is_forwarded_grows_in_step_with_the_reply(pi, box, stream):
    box.rule("excuse", "says: not my fault\naction: block")
    reply = " ".join(["word"] * 4000)
    requests = requests_to_the_engine(pi, box, reply)
    assert len(requests) < 120
    assert len(reply) < sum(len(request["text"]) for request in requests) < 20 * len(reply)


@pytest.mark.parametrize("kind", ["follow_up", "steer"])
def test_a_queued_message_leaves_the_work_before_it_gated(pi, box, kind):
    box.rule("gate", GATE, "Run the tests.")
    with pi.rpc(steps=[EDIT, bash("until test -e go; do sleep 0.05; done"), "one", "two"]) as session:
        session.prompt("go", wait=False)
        session.wait_for(lambda: len(session.of_type("tool_execution_start")) == 2)
        session.command(kind, message="thanks")
        box.write("go", "")
        session.wait_for(lambda: session.of_type("agent_settled"))
    assert pi.model.requests[-1].count("Run the tests.") == 3


def test_a_run_that_began_before_a_parallel_change_does_not_cover_it(pi, box):
    box.rule("gate", GATE, "Run the tests.")
    box.write("test.sh", "until test -e src/a.py; do sleep 0.05; done; sleep 0.5")
    run = pi.print("go", steps=[[bash("sh test.sh"), EDIT], "one", bash("sh test.sh"), "end"])
    assert [request.count("Run the tests.") for request in run.requests] == [0, 0, 1, 1]


def test_the_refusal_says_that_a_run_failed(pi, box):
    box.rule("gate", GATE, "Run the tests.")
    box.write("test.sh", "true")
    run = pi.print("go", steps=[EDIT, "one", bash("sh test.sh && false"), "two", bash("sh test.sh"), "end"])
    assert [request.count("`sh test.sh` does not count") for request in run.requests] == [0, 0, 0, 0, 1, 1]


def test_a_folder_that_is_gone_counts_for_what_it_could_hold_and_a_file_does_not(pi, box):
    box.rule("gate", "changed: src/**/*.py\naction: block", "Run the tests.")
    for path in ("src/a/m.py", "src/notes", "src/b.txt"):
        box.write(path, "")
    steps = [bash("rm -rf src/notes src/absent; mv src/b.txt src/c.txt"), "one", bash("rm -rf src/a"), "two"]
    run = pi.print("go", "next", steps=steps)
    assert [request.count("Run the tests.") for request in run.requests][:5] == [0, 0, 0, 0, 1]
