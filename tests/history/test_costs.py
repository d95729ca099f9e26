"""The token model, on sessions small enough to work out by hand."""

from tests.history.sessions import PiSession, report
from tests.support.model import bash

TEXT = "x" * 400
PLAIN = 100
WRAPPED = 111  # with <user-context source="r"> around it


def costs(box):
    tokens = report(box)["tokens"]
    names = ("always_on", "rule_text", "holds", "cache_lost")
    return {name: tuple(tokens[name][part] for part in ("uncached", "cached", "output")) for name in names}


def test_text_is_paid_for_from_the_request_after_it_is_sent(box):
    box.rule("r", "words: late", TEXT)
    box.rule("guard", "runs: rm\naction: block", TEXT + "y")
    session = PiSession(box)
    for prompt in ("a", "b", "late", "c", "late"):
        session.prompt(prompt)
        session.reply()
    found = costs(box)
    assert (found["always_on"], found["rule_text"]) == ((PLAIN, 4 * PLAIN, 0), (WRAPPED, 2 * WRAPPED, 0))
    assert "Rules would have cost 5% less" in box.oncue("replay").stdout


def test_the_cache_expires_and_compaction_ends_the_cost(box):
    box.rule("r", "words: go", TEXT)
    session = PiSession(box)
    session.prompt("go")
    session.reply()
    session.time += 600
    session.reply()
    session.entry("compaction", firstKeptEntryId=session.leaf)
    session.reply()
    found = costs(box)
    assert (found["always_on"], found["rule_text"]) == ((2 * PLAIN, PLAIN, 0), (2 * WRAPPED, 0, 0))


def test_compaction_keeps_the_cost_of_the_text_that_it_keeps(box):
    session = PiSession(box)
    prompts = {}
    for name in "abc":
        box.rule(name, f"words: {name}{name}", name * len(TEXT))
        prompts[name] = session.prompt(name * 2)
        session.reply()
    session.entry("compaction", firstKeptEntryId=prompts["b"])
    session.reply()
    assert costs(box)["rule_text"] == ((3 + 2) * WRAPPED, (1 + 2) * WRAPPED, 0)


def test_a_hold_costs_one_request_for_the_whole_batch_and_can_outweigh_the_saving(box):
    box.rule("r", "runs: make", TEXT)
    PiSession(box).turn(bash("make a"), bash("make b"), context=50_000).reply()
    assert costs(box)["holds"] == (20, 50_000, 20)
    summary = " ".join(box.oncue("replay").stdout.split())
    assert "times as much as the same text always on. Holds are the main cause, those of r most." in summary


def test_a_rule_that_is_there_from_the_start_costs_more_than_plain_text(box):
    box.rule("r", "words: go", TEXT)
    session = PiSession(box)
    session.prompt("go")
    session.reply()
    assert "11% more than the same text always on" in box.oncue("replay").stdout


def test_a_change_to_the_system_prompt_loses_the_cache(box):
    box.rule("r", "words: late\naction: {type: inject, into: system}", TEXT)
    session = PiSession(box)
    for prompt in ("a", "late", "late"):
        session.prompt(prompt)
        session.reply(context=9000)
    found = costs(box)
    assert (found["rule_text"], found["cache_lost"]) == ((WRAPPED, WRAPPED, 0), (9000, 0, 0))
