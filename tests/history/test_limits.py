"""A report's lists are bounded while its counts stay complete, and memory does not grow with the history."""

import json
import tracemalloc

import pytest

from oncue.history import batch, context, transcripts
from oncue.history.context import Context
from oncue.history.summary import summary_of
from tests.history.sessions import PiSession, in_process, kinds
from tests.support.model import bash


def test_the_latest_10_firings_of_a_rule_and_200_stops_are_listed(box):
    box.rule("no-make", "runs: make\naction: block", "No.")
    for name, numbers in (("b", range(201)), ("a", range(201, 205))):
        session = PiSession(box, name)
        session.time += numbers[0]
        session.reply(*(bash(f"make {number}") for number in numbers))
    found = in_process(box)
    commands = [f"make {number}" for number in range(205)]
    assert found["stopped"]["blocked"] == 205
    assert [fired["subject"] for fired in found["stopped"]["latest"]] == commands[-200:]
    assert [fired["subject"] for fired in found["rules"][0]["latest"]] == commands[-10:]
    assert "blocked 205 times and asked 0 times. The latest 10:" in summary_of(found)


def test_300_characters_of_a_command_are_quoted(box):
    box.rule("no-make", "runs: make\naction: block", "No.")
    command = "make ".ljust(300, "x")
    PiSession(box).turn(bash(command), bash(command + "y"))
    assert [fired["subject"] for fired in in_process(box)["stopped"]["latest"]] == [command, command + " …"]


def test_the_summary_has_25_rules_and_says_where_the_rest_are(box):
    for number in range(27):
        box.rule(f"r{number}", "words: go", f"Text {number}.")
    PiSession(box).prompt("go")
    found = in_process(box)
    assert len(found["rules"]) == 27
    assert "and 2 more; --json and --html list them all" in summary_of(found)


def test_20_damaged_files_are_named(box):
    for number in range(21):
        PiSession(box, f"s{number}").line("{broken")
    damaged = in_process(box)["damaged"]
    assert (damaged["files"], len(damaged["first"])) == (21, 20)


@pytest.mark.parametrize(("size", "damaged"), [(1000, 0), (1001, 1), (5000, 1)])
def test_a_line_over_the_limit_is_one_damaged_line(box, monkeypatch, size, damaged):
    monkeypatch.setattr(transcripts, "LARGEST_EVENT", 1000)
    session = PiSession(box)
    session.line('{"type": "label"'.ljust(size - 1) + "}")
    session.prompt("short")
    found = in_process(box)
    assert (found["damaged"]["lines"], found["events"]["input"]) == (damaged, 1)


def test_a_time_or_a_number_of_tokens_that_no_session_has_is_a_damaged_line(box):
    session = PiSession(box)
    session.reply(context=10**12)
    session.time = 2**33
    session.prompt("go")
    assert in_process(box)["damaged"]["lines"] == 2


@pytest.mark.parametrize(("lines", "recordings"), [(999, 1), (1000, 0)])
def test_claude_codes_first_message_is_within_1_000_lines(box, lines, recordings):
    message = json.dumps({"type": "user", "sessionId": "s", "cwd": "/p", "uuid": "u"})
    file = box.write("session.jsonl", '{"type": "summary"}\n' * lines + message)
    assert len(transcripts.recognised([str(file)], pytest.fail)) == recordings


def test_a_rewind_past_the_marks_that_are_kept_starts_empty(box, monkeypatch):
    monkeypatch.setattr(context, "MOST_MARKS", 2)
    box.rule("early", "words: early", "Early.")
    session = PiSession(box)
    fork = session.prompt("early")
    session.turn(bash("ls")).turn(bash("ls")).leaf = fork
    session.prompt("early")
    assert kinds(in_process(box)) == {"early": {"sent": 2}}


def test_marks_share_what_was_added_before_them():
    def peak(additions):
        tracemalloc.start()
        held = Context()
        for number in range(additions):
            held.add(1)
            held.mark(str(number))
        _, most = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        return most

    assert peak(2000) < 3 * peak(1000)


@pytest.mark.parametrize(("megabytes", "sessions", "workers"), [(31, 9, 1), (32, 9, 2), (999, 3, 3), (999, 9, 8)])
def test_from_32_mb_up_to_8_processes_share_the_sessions(monkeypatch, megabytes, sessions, workers):
    monkeypatch.setattr(batch.os, "cpu_count", lambda: 64)
    assert batch.workers_for(megabytes * 1_000_000, sessions) == workers
