"""Talking to a bot: its prompt, `--bot` and /bot."""

import json
import shutil

import pytest

from tests.bots.support import PERSONA, is_one_chain, make_bot, sessions_in
from tests.support.model import bash
from tests.support.request import assert_each_extends_the_last
from tests.support.sandbox import HOSTS_BIN, rule_text

AS_REVIEWER = ["--bot", "reviewer"]
STAND_IN = """export default (pi) => {
    pi.registerFlag("bot", { type: "string" });
    pi.registerCommand("bot", { handler: (_, ctx) => ctx.ui.notify("the original") });
    for (const name of ["bot_manage", "bot_run"]) {
        const execute = async () => ({ content: [{ type: "text", text: "the original" }] });
        pi.registerTool({ name, label: name, description: name, parameters: { type: "object" }, execute });
    }
};"""
FREEZER = 'export default (pi) => pi.on("before_agent_start", (e) => ({ systemPrompt: e.systemPrompt + "\\nFROZEN" }));'


@pytest.mark.parametrize("mode", ["print", "json"])
def test_the_flag_continues_the_latest_conversation_without_a_terminal(pi, box, mode):
    home = make_bot(box, defaultModel="large")
    box.write("AGENTS.md", "The project's own.")
    box.write("notes.txt", "Relative to the start.")
    first = getattr(pi, mode)("@notes.txt", "one", steps=[bash("pwd"), "Reply one."], args=AS_REVIEWER)
    second = getattr(pi, mode)("two", args=["--bot=reviewer"])
    request = first.requests[0]
    assert request.system.startswith(PERSONA)
    assert f"started from {box.project}" in request.system
    assert (request["model"], "The project's own." in request.text) == ("large", False)
    assert "Relative to the start." in request.text
    assert first.requests[1].tool_results[0].strip() == str(home)
    assert "Reply one." in first.stdout
    assert_each_extends_the_last(first.requests + second.requests)
    assert (len(sessions_in(box, home)), sessions_in(box, box.project)) == (1, [])
    assert mode == "print" or first.events[0]["cwd"] == str(home)


def test_piped_input_reaches_the_bot_and_no_session_saves_nothing(pi, box):
    home = make_bot(box)
    box.run(HOSTS_BIN / "pi", *AS_REVIEWER, "--no-session", "-p", input="piped text", check=True)
    (request,) = pi.model.requests
    assert all(text in request.text for text in (PERSONA, "piped text", f"started from {box.project}"))
    assert sessions_in(box, home) == []


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        (["--bot", "nobody"], "There are: reviewer"),
        (["--bot", "../bots/reviewer"], "no bot named"),
        (["--bot"], "no value"),
        ([*AS_REVIEWER, "--session-id", "abc"], "/resume"),
        (["/bot nobody"], "no bot named"),
    ],
)
def test_an_unknown_bot_fails_without_running_the_prompt(pi, box, args, cause):
    make_bot(box)
    run = pi.print("hello", args=args, check=False)
    assert (run.returncode, run.requests) == (1, [])
    assert cause in run.stderr


def test_help_lists_the_flag(pi, box):
    assert "--bot <value>" in box.run(HOSTS_BIN / "pi", "--help", check=True).stdout


def test_in_the_home_pi_chooses_the_session_as_usual(pi, box):
    home = make_bot(box)
    older = pi.json("older talk", cwd=home).events[0]["id"]
    pi.print("newer talk", cwd=home)
    for chooser in ("--session", "--fork"):
        (request,) = pi.print("go", args=[*AS_REVIEWER, chooser, older], cwd=home).requests
        assert ("older talk" in request.text, "newer talk" in request.text) == (True, False)


def test_a_custom_root_and_session_folder_and_a_linked_home(pi, box):
    real = shutil.move(make_bot(box, sessionDir="talks", defaultModel="large"), box.root / "elsewhere")
    (box.home / "team").mkdir()
    (box.home / "team/Reviewer").symlink_to(real)
    env = {"PI_BOT_HOME": "~/team"}
    pi.print("first talk", args=AS_REVIEWER, env=env)
    (request,) = pi.print("go", args=["-c"], cwd=real, env=env).requests
    assert (request["model"], "first talk" in request.text, "the bot Reviewer" in request.system) == (
        "large",
        True,
        True,
    )
    assert len(list(real.glob("talks/*.jsonl"))) == 1


def test_the_terminal_takes_a_first_prompt_completes_names_and_leaves(pi, box):
    home = make_bot(box)
    with pi.tui(args=[*AS_REVIEWER, "hello"], steps=["First reply.", "Second reply.", "Third reply."]) as window:
        assert "bot: reviewer" in window.wait_for("First reply.")
        window.submit("/bot exit")
        window.wait_until_gone("bot: reviewer")
        window.wait_for("Resumed session")
        window.submit("outside")
        window.wait_for("Second reply.")
        window.type("/bot ")
        window.keys("r", "e", "v")
        window.wait_for("Continue its latest session")
        window.keys("Tab")
        window.wait_for("/bot reviewer")
        window.keys("Enter")
        window.wait_for("First reply.")
        window.submit("again")
        window.wait_for("Third reply.")
    assert [PERSONA in request.system for request in pi.model.requests] == [True, False, True]
    assert [len(sessions_in(box, cwd)) for cwd in (home, box.project)] == [1, 1]


def test_rpc_starts_in_the_bot_and_a_new_session_stays_there(pi, box):
    home = make_bot(box)
    with pi.rpc(args=AS_REVIEWER) as rpc:
        rpc.prompt("one")
        rpc.new_session()
        rpc.prompt("two")
        rpc.prompt("/bot reviewer")
    assert "latest session" in rpc.notices[-1]
    assert [PERSONA in request.system for request in pi.model.requests] == [True, True]
    assert (len(sessions_in(box, home)), rpc.errors) == (2, [])


def test_new_edit_list_help_and_the_picker(pi, box):
    answers = ["writer", " ", "Writes: docs", "You write.", lambda dialog: dialog["prefill"] + "Briefly."]
    with pi.rpc(answers=[*answers, "writer: Writes: docs"]) as rpc:
        for line in ("/bot new", "one", "/bot edit", "/bot exit", "/bot list", "/bot help", "/bot", "two"):
            rpc.prompt(line)
    first, second = pi.model.requests
    assert first.system.startswith("You write.\n\n")
    assert second.system.startswith("You write.\nBriefly.")
    assert "one" in [message["content"][0]["text"] for message in second.messages if message["role"] == "user"]
    assert str(box.agent_dir / "bots/writer") in rpc.notices[-2]
    assert "/bot exit" in rpc.notices[-1]
    assert rpc.errors == []


def test_a_bot_named_like_a_word_of_the_command_can_be_opened(pi, box):
    make_bot(box, "list")
    run = pi.print("/bot list", "/bot open list", "hello")
    assert "/bot open list" in run.stdout
    assert PERSONA in run.requests[0].system


@pytest.mark.parametrize("mode", ["print", "rpc"])
def test_a_bot_edits_its_prompt_and_settings_and_sees_the_change(pi, box, mode):
    home = make_bot(box)
    files = {"BOT.md": "You are gentle now.", ".pi/settings.json": '{"defaultTools": ["+grep"]}', "AGENTS.md": "Memo."}
    steps = [[("write", {"path": path, "content": text}) for path, text in files.items()], ("bot_reload", {})]
    if mode == "print":
        pi.print("change", "again", steps=steps, cwd=home)
    else:
        with pi.rpc(steps=steps, args=AS_REVIEWER) as rpc:
            rpc.prompt("change")
            rpc.wait_for(lambda: rpc.statuses.count("bot: reviewer") == 2)
            rpc.prompt("again")
        assert rpc.errors == []
    before, after = pi.model.requests[0], pi.model.requests[-1]
    assert after.system.startswith("You are gentle now.")
    assert ("grep" in before.tools, "grep" in after.tools, "Memo." in after.system) == (False, True, True)
    assert "bot_reload" in after.tools
    assert len(sessions_in(box, home)) == 1


def test_a_broken_edit_keeps_the_last_good_prompt_and_warns_once(pi, box):
    home = make_bot(box)
    steps = [("write", {"path": "BOT.md", "content": "---\ndescription: never closed\nOther."})]
    run = pi.print("break it", "again", "and again", steps=steps, cwd=home)
    assert run.requests[-1].system.startswith(PERSONA)
    assert run.stderr.count("last good version") == 1


def test_a_bot_that_cannot_be_read_never_runs_without_its_prompt(pi, box):
    home = make_bot(box)
    box.write(home / "BOT.md", PERSONA.encode("utf-16"))
    run = pi.print("hello", cwd=home, check=False)
    assert (run.returncode, run.requests, "UTF-8" in run.stderr) == (1, [], True)


def test_an_empty_body_keeps_the_preamble(pi, box):
    (request,) = pi.print("hello", cwd=make_bot(box, prompt="")).requests
    assert ("inside pi" in request.system, "<bot>" in request.system, 'BOT.md">' in request.system) == (
        True,
        True,
        False,
    )


@pytest.mark.parametrize("frozen", [False, True])
def test_includes_model_files_exclusions_and_rules_all_work_in_a_bot(pi, box, frozen):
    home = make_bot(box, prompt=f"{PERSONA}\n@style.md\n@secret.md")
    for name in ("style", "secret", "AGENTS", "AGENTS_fake"):
        box.write(home / f"{name}.md", f"Text of {name}.")
    box.write(box.agent_dir / "context-control.json", json.dumps({"disabledPaths": [str(home / "secret.md")]}))
    box.write(home / ".pi/context/own.md", rule_text("words: hello\nbot: reviewer", "Own rule."))
    box.write(home / ".pi/context/shout.md", rule_text("words: hello\nevents: input\naction: handled", "Taken."))
    box.user_rule("other", "words: hello\nbot: writer", "Another bot's rule.")
    run = pi.print("hello", cwd=home, args=["-e", box.write("freezer.js", FREEZER)] if frozen else [])
    (request,) = run.requests
    assert request.system.startswith(PERSONA)
    once = (PERSONA, "Text of style.", "Text of AGENTS.", "Text of AGENTS_fake.", "Own rule.", "<bot>")
    assert [request.count(text) for text in once] == [1] * len(once)
    assert not any(text in request.text for text in ("Text of secret.", "Another bot's rule.", "inside pi"))
    assert ("FROZEN" in request.system, "Skipped until trusted: shout" in run.stderr) == (frozen, True)


def test_only_a_real_home_is_a_bot_or_is_trusted(pi, box):
    home = make_bot(box, defaultModel="large")
    shutil.copytree(home, box.root / "lookalike")
    shutil.copytree(box.root / "lookalike", home / "below")
    for folder in (box.root / "lookalike", home / "below"):
        (request,) = pi.print("hello", cwd=folder).requests
        assert (request["model"], PERSONA in request.system) == ("plain", False)
    box.write(box.agent_dir / "trust.json", json.dumps({str(home): False}))
    assert pi.print("hello", cwd=home).requests[0]["model"] == "plain"


@pytest.mark.parametrize("args", [AS_REVIEWER, ["-c"]])
def test_a_second_process_goes_on_in_a_copy(pi, box, args):
    home = make_bot(box)
    with pi.rpc(cwd=home) as rpc:
        rpc.prompt("shared past")
        second = pi.print("second process", args=args, cwd=home, steps=["Its reply."])
        rpc.prompt("first process")
    assert ("shared past" in second.requests[0].text, second.stdout) == (True, "Its reply.\n")
    sessions = sessions_in(box, home)
    assert sorted("second process" in str(entries) for entries in sessions) == [False, True]
    assert all(map(is_one_chain, sessions))


@pytest.mark.parametrize("place", ["before", "after", "project"])
def test_a_loaded_original_does_not_stop_pi_or_the_flag(pi, box, place):
    make_bot(box)
    folder = {"before": box.root, "after": box.agent_dir / "extensions", "project": box.project / ".pi/extensions"}
    original = box.write(folder[place] / "zz-stand-in.js", STAND_IN)
    args = ["--approve", *(["-e", original] if place == "before" else [])]
    plain = pi.print("go", args=args, steps=[("bot_run", {})])
    assert plain.requests[1].tool_results == ["the original"]
    assert "/bot, bot_manage, bot_run" in plain.stderr
    assert pi.print("go", args=[*args, *AS_REVIEWER]).requests[0].system.startswith(PERSONA)


def test_a_bot_is_made_and_reloads_itself_in_the_terminal(pi, box):
    steps = [("write", {"path": "AGENTS.md", "content": "Memo."}), ("bot_reload", {}), "Changed.", "Seen."]
    with pi.tui(steps=steps) as window:
        for line, next_screen in [
            ("/bot new writer", "in one line"),
            ("Writes docs", "System prompt of writer"),
            ("You write.", "Resumed session"),
            ("change yourself", "Reloaded"),
            ("again", "Seen."),
        ]:
            window.submit(line)
            screen = window.wait_for(next_screen)
    assert "bot: writer" in screen
    assert [text in pi.model.requests[-1].system for text in ("You write.", "Memo.")] == [True, True]
