import json
from itertools import product

import pytest

from oncue.rules.model import ACTIONS_BY_EVENT
from tests.faults.capped import PUSH, batch, verdicts
from tests.support.judging import Judge, shell, write

NESTINGS = [("$(", ")"), ('echo "$(', ')"'), ("( ", " )"), ("{ ", "; }"), ("if true; then ", "; fi"), ("sudo ", "")]
NESTINGS += [("eval ", ""), ("cat <(", ")"), ("echo ${a:-$(", ")}")]
ODD = pytest.mark.parametrize("odd", [chr(0xD83D), chr(0xDC80), "\0"], ids=["high half", "low half", "NUL"])


def test_5_000_chained_commands(box, guard):
    chains = [link.join(f"touch f{number}" for number in range(4_999)) + link for link in (" && ", "; ", " | ", "\n")]
    events = [shell(chain + PUSH) for chain in chains]
    assert verdicts(box, *events, shell(chains[0] + "echo git push")) == ["block"] * len(chains) + ["allow"]


def test_2_000_nested_commands(box, guard):
    events = [shell(before * 2_000 + PUSH + after * 2_000) for before, after in NESTINGS]
    assert verdicts(box, *events, shell("ls")) == ["block"] * len(NESTINGS) + ["allow"]


def test_deeply_nested_arguments_are_judged_or_refused(box, guard):
    line = json.dumps({**shell(PUSH), "input": {"command": PUSH, "extra": "HERE"}})
    lines = [line.replace('"HERE"', "[" * depth + "]" * depth) for depth in (100, 500, 900, 980, 2_000)]
    box.rule("any", "match: {input: {contains: needle}}\nevents: tool_call", "Advice.")
    assert verdicts(box, *lines) == ["block"] * len(lines)


@pytest.fixture
def rules(box, guard):
    """Between them they look at every field, the branch and the disk."""
    box.rule("env", "paths: '**/*.env'\naction: block")
    box.rule("keys", "adds: PRIVATE KEY\naction: block")
    box.rule("main", "runs: git commit\nbranch: main\naction: confirm")
    box.rule("topic", "words: deploy", "Deploy on weekdays.")
    box.rule("failure", "result: {regex: 'err(or)?(?!s)'}", "Read the log.")
    box.rule("model", "model: a/*\nhost: pi\ntool: bash", "Be careful.")
    box.write("src/AGENTS.md", "Advice for src.")


@ODD
def test_in_every_field_of_every_event(box, rules, odd):
    plain = {
        "text": "deploy",
        "tool": "bash",
        "result": "error",
        "model": "a/b",
        "source": "rpc",
        "host": "pi",
        "bot": "b",
    }
    plain["input"] = {"command": PUSH}
    changes = [{name: value + odd} for name, value in plain.items() if name != "input"]
    changes += [{odd: odd}, {"input": {"command": f"{PUSH} {odd}", odd: [odd]}}]
    changes += [{"calls": [{"tool": "write", "input": {"path": f"src/{odd}/a", "content": odd}}]}]
    events = [{"event": name, **plain, **change} for name, change in product(ACTIONS_BY_EVENT, changes)]
    answers = batch(box, *events)
    assert [answer for answer in answers if "error" in answer] == []
    calls = [answer for event, answer in zip(events, answers, strict=True) if event["event"] == "tool_call"]
    assert {answer["verdict"] for answer in calls} == {"block"}


@ODD
def test_in_every_part_of_a_guarded_call(box, rules, odd):
    parts = ["cd {}", "cd src/{}/x", "rm -r {}", "rm {}/*", "rm -r src/{}/**/a", "cat ~{}/a", "git -C {} commit", "{}"]
    parts += ["git checkout {}", "git clean -fd {}", "cd {} && git reset --hard", "A={}", "cp a {}", "find {} -delete"]
    parts += ["echo > {}", "sh {}", "mv {} src", "cd {}; git checkout -- .", "git stash -- {}"]
    patch = f"*** Begin Patch\n*** Add File: src/{odd}/a.env\n+{odd}\n*** End Patch"
    events = [shell(f"{part.format(odd)}; {PUSH}") for part in parts]
    events += [write(f"src/{odd}/a.env"), write(f"file:///{odd}%00", f"{odd} PRIVATE KEY"), write(odd, "PRIVATE KEY")]
    events += [write(f"file://[{odd}/a", "PRIVATE KEY")]
    events += [{"event": "tool_call", "tool": "apply_patch", "input": {"patch": patch}}]
    assert verdicts(box, *events) == ["block"] * len(events)


def test_escapes_that_spell_what_no_path_can_hold(box, rules):
    words = [r"$'\ud83d'", r"$'\0'", r"$'\xff'", r"$'\U7fffffff'", r"$(printf '\ud83d')", "x" * 5_000]
    events = [shell(f"{verb} src/{word}/a; {PUSH}") for verb in ("cd", "rm -r", "cat") for word in words]
    assert verdicts(box, *events) == ["block"] * len(events)


def test_a_runaway_pattern_on_thousands_of_commands_runs_out_of_time_and_fires(box):
    box.rule("runaway", r"command: {regex: '^echo (a|aa)+\1(?!x)$'}" + "\naction: block")
    assert verdicts(box, shell("; ".join(f"echo {'a' * 80}b{number}" for number in range(3_000)))) == ["block"]


def test_advice_still_knows_the_tool_when_an_events_time_is_used_up(box, monkeypatch):
    monkeypatch.setattr("oncue.engine.sightings._SECONDS", 0)
    box.rule("advice", "tool: bash\ncommand: deploy", "Tell the team.")
    assert Judge(box).fired(shell("deploy")) == ["advice"]
