"""`/context` and its sibling commands, in the real Pi."""

import json
import os
import signal
import threading

import pytest
from rich.cells import cell_len

from tests.support.model import bash

OPEN = "in every request"


@pytest.fixture
def agents(box):
    box.write("style.md", "Prefer short functions.\n")
    return box.write("AGENTS.md", "Use tabs for indents.\n\n@style.md\n")


def inspect(window):
    window.submit("/context")
    return window.wait_for(OPEN)


def excluded(box):
    file = box.agent_dir / "context-control.json"
    return json.loads(file.read_text())["disabledPaths"] if file.exists() else []


def close(window, *keys):
    window.keys(*keys)
    window.wait_until_gone(OPEN)


@pytest.mark.parametrize("mode", ["regular", "fullscreen"])
def test_wide_text_and_escape_codes_at_each_width(pi, box, mode):
    pi.configure(tuiMode=mode)
    lines = "".join(f"第{number}行 {'日本語の文章' * 12}\n" for number in range(100))
    box.write("AGENTS.md", f"\x1b[2J\x1b]0;retitled\x07\x1b[31mred\n{lines}the end\n")
    with pi.tui(width=60) as window:
        assert "第0行" not in inspect(window)
        window.keys("Enter")
        assert r"\x1b[2J\x1b]0;retitled\x07\x1b[31mred" in window.wait_for("第0行")
        for width, divider in ((100, 50), (200, 72)):
            window.resize(width, 30)
            screen = window.wait_for(f"{'─' * divider}┴{'─' * (width - divider - 1)}\n")
            assert {cell_len(line.split("│")[0]) for line in screen.split("\n") if "│" in line} == {divider}
        assert "retitled" not in window.tmux("display-message", "-p", "#{pane_title}")
        window.keys("PageDown")
        window.wait_until_gone("第0行")
        window.keys("End")
        window.wait_for("the end")
        close(window, "Escape")


def test_saving_applies_at_once_and_keeps_what_another_session_saved(pi, box, agents):
    other = box.write(box.agent_dir / "AGENTS.md", "Answer in French.\n")
    with pi.tui(steps=["first reply", "second reply"]) as window:
        inspect(window)
        box.oncue("context", "exclude", other, check=True)
        window.keys("Down", "Down", "Space")
        window.wait_for("pending exclusion")
        assert excluded(box) == [str(other)]
        window.keys("C-s")
        assert window.wait_for("Saved 1 change").count("Excluded") == 3
        assert excluded(box) == sorted([str(agents), str(other)])
        close(window, "Escape")
        window.submit("hello")
        window.wait_for("first reply")
        inspect(window)
        window.keys("Down", "Down", "r", "C-s")
        window.wait_for("Saved 1 change")
        close(window, "Escape")
        window.submit("again")
        window.wait_for("second reply")
    texts = ("Use tabs", "Prefer short", "in French")
    sent = [[text in request.text for text in texts] for request in pi.model.requests]
    assert sent == [[False, False, False], [True, True, False]]


def test_the_filter_is_pis_line_editor_and_takes_keys_typed_ahead(pi, box, agents):
    box.rule("規則", "words: deploy", "Ask first.")
    with pi.tui() as window:
        inspect(window)
        window.keys("/", "則", "Left", "規", "End", ".", "m", "x", "BSpace", "Enter", "Space")
        screen = window.wait_for("Pending")
        assert "Filter: 規則.m\n" in screen
        assert "AGENTS.md" not in screen
        window.keys("/")
        window.type("\x1b[200~ pasted\x1b[201~")
        assert "Filter: 規則.m pasted" in window.wait_for("No path matches")
        for shown in ("Filter: 規則.m\n", "AGENTS.md", "Discard 1 pending change?"):
            window.keys("Escape")
            window.wait_for(shown)
        close(window, "y")
    assert excluded(box) == []


def test_kitty_keys_and_the_users_own_bindings(pi, box, agents):
    box.write(box.agent_dir / "keybindings.json", json.dumps({"tui.select.down": "ctrl+n"}))
    shift_space, question_mark, escape, ctrl_s = "\x1b[32;2u", "\x1b[47:63;2u", "\x1b[27u", "\x1b[115;5u"
    with pi.tui() as window:
        inspect(window)
        window.type(question_mark)
        window.wait_for("A saved override")
        window.type(f"{escape}\x0e{shift_space}{ctrl_s}")
        window.wait_for("Saved 1 change")
    assert excluded(box) == [str(box.project / "style.md")]


def test_a_failed_save_keeps_the_changes_pending(pi, box, agents):
    with pi.tui() as window:
        inspect(window)
        box.write(box.agent_dir / "context-control.json", '{"version": 2, "disabledPaths": []}')
        window.keys("Space", "C-s")
        assert "1 pending change" in window.wait_for("Not saved.")
    assert excluded(box) == []


def test_an_excluded_guard_is_announced_and_stops_guarding(pi, box, agents):
    box.rule("no-touch", "runs: touch\naction: block", "Never.")
    with pi.tui(steps=[bash("touch made"), "finished"]) as window:
        inspect(window)
        window.keys("End", "Space")
        window.wait_for("this guard stops guarding")
        window.keys("C-s")
        window.wait_for("1 guard stopped guarding")
        close(window, "Escape")
        window.submit("go")
        window.wait_for("finished")
    assert (box.project / "made").exists()


def test_a_guards_question_is_not_hidden_behind_the_inspector(pi, box, agents):
    box.rule("ask", "runs: touch\naction: confirm", "Really touch?")
    opened = threading.Event()
    with pi.tui(steps=[lambda: opened.wait(60), bash("touch made"), "finished"]) as window:
        window.submit("go")
        window.wait_for("Working")
        inspect(window)
        opened.set()
        window.wait_for("Really touch?")
        window.keys("Escape")
        window.wait_for(OPEN)
        close(window, "Escape")
        window.wait_for("finished")
    assert not (box.project / "made").exists()


def test_the_screen_closes_when_the_engine_dies(pi, box, agents):
    with pi.tui(steps=["still here"]) as window:
        inspect(window)
        pi_id = window.tmux("display-message", "-p", "#{pane_pid}").strip()
        os.kill(int(box.run("pgrep", "-P", pi_id, "-f", "oncue.hosts.pi", check=True).stdout), signal.SIGKILL)
        assert OPEN not in window.wait_for("The inspector was interrupted")
        inspect(window)
        close(window, "Escape")
        window.submit("hello")
        window.wait_for("still here")


def option(start):
    return lambda dialog: next(text for text in dialog["options"] if text.startswith(start))


def test_rpc_gets_a_list_that_toggles(pi, box, agents):
    box.rule("no-touch", "runs: touch\naction: block", "Never.")
    guard = [option("Included: .pi/context/no-touch.md (guard"), False]
    with pi.rpc(answers=[option("Included: AGENTS.md"), *guard, "Done"]) as rpc:
        rpc.prompt("/context")
        assert excluded(box) == [str(agents)]
        assert option("Left out: style.md")(rpc.dialogs[1])
        assert "stop guarding" in rpc.dialogs[2]["message"]
        rpc.answers = [option("Excluded: AGENTS.md"), None]
        rpc.prompt("/context")
        assert excluded(box) == []


@pytest.mark.parametrize(
    ("slash", "shown"),
    [("/context", "style.md"), ("/context-include:status", "style.md"), ("/model-agents", "fake/plain")],
)
def test_without_a_person_the_commands_print(pi, agents, slash, shown):
    printed, as_json = pi.print(slash), pi.json(slash)
    assert shown in printed.stdout
    assert printed.stdout in as_json.stderr
    assert printed.requests == as_json.requests == []


def test_arguments_run_the_shell_command(pi, box, agents):
    with pi.rpc() as rpc:
        rpc.prompt("/context exclude AGENTS.md")
        assert (excluded(box), rpc.dialogs) == ([str(agents)], [])


def test_a_name_that_another_extension_has_is_left_to_it(pi, box, agents):
    source = 'export default (pi) => pi.registerCommand("context", { handler: (_, ctx) => ctx.ui.notify("theirs") });'
    box.write(box.agent_dir / "extensions" / "theirs.ts", source)
    with pi.rpc() as rpc:
        rpc.prompt("/context")
        assert "Another extension has /context," in rpc.notices[0]
        assert (rpc.notices[-1], rpc.dialogs) == ("theirs", [])
