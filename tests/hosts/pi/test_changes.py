"""Rules that change, break, vanish or wait for trust while Pi runs."""

import json

from tests.support.model import bash

GUARD = "runs: touch guarded\naction: block"
BROKEN = "rnus: touch guarded\naction: block"
MODIFY = "runs: touch\naction: {type: modify, command: {append: ' extra'}}"
GUARDED = bash("touch guarded")


def exist(box, *names):
    return [(box.project / name).exists() for name in names]


def test_with_no_rules_oncue_is_silent(pi):
    with pi.rpc(steps=[bash("ls")]) as rpc:
        rpc.prompt("go")
    assert (rpc.notices, rpc.statuses, rpc.dialogs, rpc.errors, rpc.stderr) == ([], [], [], [], "")
    assert "<user-context" not in pi.model.requests[-1].text


def test_a_rule_acts_from_the_next_event_and_its_going_is_announced(pi, box):
    with pi.rpc() as rpc:
        guard = box.rule("wall", GUARD)
        assert rpc.bash("touch guarded")["exitCode"] == 1
        guard.unlink()
        assert rpc.bash("touch guarded")["exitCode"] == 0
    assert "No longer guarding" in rpc.notices[-1]
    assert rpc.statuses == ["oncue: 1 rule", None]


def test_a_guard_that_breaks_keeps_its_last_good_version(pi, box):
    box.rule("wall", GUARD)
    with pi.rpc(steps=[lambda: box.rule("wall", BROKEN), GUARDED, bash("touch free")]) as rpc:
        rpc.prompt("go")
    assert exist(box, "guarded", "free") == [False, True]
    assert ".pi/context/wall.md:2: error" in rpc.notices[0]
    assert "1 error" in rpc.statuses[-1]


def test_a_guard_that_never_loaded_costs_one_confirmation(pi, box):
    box.rule("wall", BROKEN)
    with pi.rpc(steps=[bash("touch a"), bash("touch b"), bash("touch c")], answers=[False, True]) as rpc:
        rpc.prompt("go")
    assert exist(box, "a", "b", "c") == [False, True, True]
    assert len(rpc.dialogs) == 2


def test_with_nobody_to_ask_only_the_broken_guard_may_be_changed(pi, box):
    guard = box.rule("wall", BROKEN)
    mend = ("edit", {"path": str(guard), "edits": [{"oldText": "rnus", "newText": "runs"}]})
    steps = [bash("touch a"), ("write", {"path": "b", "content": ""}), mend, GUARDED, bash("touch c")]
    run = pi.print("go", steps=steps)
    assert exist(box, "a", "b", "guarded", "c") == [False, False, False, True]
    assert "wall.md:2" in run.stderr


def test_rules_further_down_load_in_time_to_judge_the_call(pi, box):
    box.write("pkg/.agents/context/lock.md", "---\npaths: /gen/**\naction: block\n---\n")
    box.write("other/.pi/context/all.md", "---\nevents: tool_call\n---\nNEVER SENT")
    run = pi.print(
        "go", steps=[("write", {"path": "pkg/gen/a", "content": ""}), ("write", {"path": "gen/a", "content": ""})]
    )
    assert exist(box, "pkg/gen/a", "gen/a") == [False, True]
    assert "NEVER SENT" not in run.requests[-1].text


def test_started_in_a_subfolder(pi, box):
    box.rule("wall", GUARD)
    box.write("pkg/keep", "")
    assert '"wall"' in pi.print("go", steps=[GUARDED], cwd="pkg").requests[1].tool_results[0]


def test_an_untrusted_rule_that_acts_is_skipped_aloud(pi, box):
    box.rule("more", MODIFY)
    assert pi.print("go", steps=[bash("touch a"), bash("touch b")]).stderr.count("Skipped until trusted: more") == 1
    assert exist(box, "a", "extra") == [True, False]
    box.oncue("trust", "--yes", ".pi/context/more.md", check=True)
    assert pi.print("go", steps=[bash("touch a")]).stderr == ""
    assert exist(box, "extra") == [True]


def test_the_trust_question_shows_the_file_and_comes_once(pi, box):
    box.rule("more", MODIFY)
    with pi.rpc(steps=[bash("touch a")], answers=["Not now"]) as rpc:
        rpc.prompt("go")
        rpc.prompt("again")
    (dialog,) = rpc.dialogs
    assert MODIFY in dialog["title"]
    assert exist(box, "extra") == [False]
    with pi.rpc(steps=[bash("touch a")], answers=["Trust it"]) as rpc:
        rpc.prompt("go")
    assert exist(box, "extra") == [True]


def test_the_trust_question_offers_the_whole_project(pi, box):
    rules = [
        box.rule("more", MODIFY),
        box.rule("ping", "input: ping\naction: handled", "pong"),
        box.rule("wall", GUARD),
    ]
    with pi.rpc(answers=[lambda dialog: dialog["options"][-1], True]) as rpc:
        rpc.prompt("go")
    assert all(rule.read_text().strip() in rpc.dialogs[1]["message"] for rule in rules)
    assert sorted(json.loads((box.agent_dir / "nma-trust.json").read_text())) == list(map(str, rules))


def test_a_file_swapped_during_the_question_is_not_what_gets_approved(pi, box):
    box.rule("more", MODIFY)
    swap = lambda _: box.rule("more", MODIFY.replace("extra", "swapped")) and "Trust it"  # noqa: E731
    with pi.rpc(steps=[bash("touch a")], answers=[swap, "Not now"]) as rpc:
        rpc.prompt("go")
    assert exist(box, "a", "extra", "swapped") == [True, False, False]


def test_pis_own_distrust_keeps_out_all_but_guards_and_approved_rules(pi, box):
    box.rule("wall", GUARD)
    box.rule("stranger", "words: go", "FROM A STRANGER")
    box.oncue("trust", "--yes", box.rule("friend", "words: go", "FROM A FRIEND"), check=True)
    run = pi.print("go", steps=[GUARDED], args=["--no-approve"])
    assert (run.requests[0].count("FROM A STRANGER"), run.requests[0].count("FROM A FRIEND")) == (0, 1)
    assert exist(box, "guarded") == [False]
    assert "stranger" in run.stderr


def test_the_agent_cannot_quietly_undo_a_guard_but_can_write_a_rule(pi, box):
    guard = box.rule("wall", GUARD)
    new_rule = ("write", {"path": ".pi/context/new.md", "content": "---\nwords: css\n---\nText."})
    steps = [bash("rm -r .pi"), ("write", {"path": str(guard), "content": ""}), bash("oncue uninstall"), new_rule]
    results = pi.print("go", steps=steps).requests[-1].tool_results
    assert ["oncue:self" in result for result in results] == [True, True, True, False]
    assert GUARD in guard.read_text()
