"""With a shell script in the place of Pi, for what the real one cannot be made to do."""

import json
import re
import sys

import pytest

from oncue.bots import homes
from oncue.bots.delegation import Delegation, Task
from oncue.bots.transcript import BLOCK_ENTRY, Transcript
from oncue.problems import Refusal
from oncue.store.places import find_places
from tests.bots.support import make_bot, processes_in


@pytest.fixture
def task(box):
    (box.agent_dir / "extensions/oncue").mkdir(parents=True)
    return Task(homes.Bot("reviewer", str(make_bot(box))), "review", str(box.project))


def delegate(task, script):
    return Delegation(task, ["sh", "-c", script, "pi"], find_places())


def replying(box, text, **fields):
    message = {"role": "assistant", "content": [{"type": "text", "text": text}], **fields}
    return f"cat {box.write('events', json.dumps({'type': 'message_end', 'message': message}) + chr(10))}"


@pytest.mark.skipif(sys.platform != "linux", reason="processes are found through /proc")
def test_what_ignores_the_request_to_stop_is_killed(task):
    delegation = delegate(task, "trap '' TERM; (setsid sleep 300 &); echo ready; sleep 300")
    transcript = delegation.run(lambda _: delegation.stop("Cancelled."))
    assert (transcript.failure, transcript.exit_code, processes_in(task.bot.home)) == ("Cancelled.", 137, [])


def test_a_long_reply_is_cut_and_stray_output_ignored(task, box):
    result = delegate(task, f"echo stray; echo 3; {replying(box, 'x' * 60_000)}").run(lambda _: None).result()
    assert (result.count("x"), "Cut at 50,000" in result) == (50_000, True)


def test_a_provider_error_and_a_run_without_a_reply_are_failures(task, box):
    script = replying(box, "", stopReason="error", errorMessage="Out of credit.")
    assert delegate(task, script).run(lambda _: None).failure == "Out of credit."
    assert "did not reach the model" in delegate(task, "true").run(lambda _: None).failure


@pytest.mark.parametrize("value", ["soon", "-1", "nan"])
def test_a_bad_time_limit_is_refused(task, monkeypatch, value):
    monkeypatch.setenv("ONCUE_BOT_TIMEOUT", value)
    with pytest.raises(Refusal, match="not a time limit"):
        delegate(task, "true")


def test_the_environment_sets_the_time_limit_and_a_task_overrides_it(task, box, monkeypatch):
    monkeypatch.setenv("ONCUE_BOT_TIMEOUT", "0.01")
    assert "time limit" in delegate(task, "sleep 300").run(lambda _: None).failure
    assert delegate(task._replace(seconds=0), f"sleep 0.1; {replying(box, 'ok')}").run(lambda _: None).failure == ""


def test_a_third_level_runs_and_a_fourth_is_refused(task, monkeypatch):
    monkeypatch.setenv("PI_BOT_DEPTH", "2")
    assert delegate(task, "echo $PI_BOT_DEPTH >&2").run(lambda _: None).stderr == "3"
    monkeypatch.setenv("PI_BOT_DEPTH", "3")
    with pytest.raises(Refusal, match="already 3 levels deep"):
        delegate(task, "true")


def test_a_task_has_no_limit_of_length_but_must_not_be_empty(task):
    assert delegate(task._replace(text="x" * 3_000_000), "wc -c >&2").run(lambda _: None).stderr == "3000000"
    with pytest.raises(Refusal, match="task is empty"):
        delegate(task._replace(text=" \n"), "true")


def test_a_definition_over_5_mb_is_refused_before_anything_runs(task, box):
    box.write(task.bot.file, "x" * 5_000_001)
    with pytest.raises(Refusal, match=r"BOT\.md is over 5 MB"):
        delegate(task, "true")


def test_the_last_8_000_bytes_of_a_failures_output_are_kept(task):
    failure = delegate(task, "printf 'start%09000dend' 0 >&2; exit 3").run(lambda _: None).failure
    assert failure == "Pi exited with 3. " + "0" * 7997 + "end"


def test_20_blocks_are_passed_on_with_both_their_ends_and_the_rest_are_counted(task):
    transcript = Transcript(task.bot)
    for number in range(23):
        why = f"rule-{number} {'x' * 5000} reason"
        transcript.take({"type": "entry_appended", "entry": {"customType": BLOCK_ENTRY, "data": why}})
    *notes, rest = transcript.notes()
    assert (len(notes), rest) == (20, "3 more calls were blocked.")
    assert re.fullmatch(r"A call .* rule-19 x{992} \[\.\.\.\] x{993} reason", notes[-1])
