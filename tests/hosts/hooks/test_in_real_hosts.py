"""What is particular to one host, beyond the scenarios that all share."""

import json

import pytest

from oncue.hosts.capabilities import HOSTS
from tests.support.hosts.fixtures import on

FORK = {
    "claude": lambda host, prompt: [*host.headless(prompt, True), "--fork-session"],
    "codex": lambda host, prompt: ["exec", "fork", next(host.box.home.rglob("rollout-*.jsonl")).stem[-36:], prompt],
}


@on(*FORK)
def test_a_fork_is_not_sent_what_its_parent_had(host, box):
    box.rule("topic", "words: deploy", "Deploy on weekdays.")
    box.rule("care", "runs: touch", "Mind the files.")
    host.run("deploy one", steps=[host.shell("touch a")])
    host.model.steps.append(host.shell("touch b"))
    box.run(host.name, *FORK[host.name](host, "deploy two"), check=True)
    last = host.model.requests[-1]
    assert [last.count(text) for text in ("deploy one", "Mind the files.")] == [1, 1]
    # Claude Code has not yet written the fork's transcript when its first prompt arrives.
    assert last.count("Deploy on weekdays.") == {"claude": 2, "codex": 1}[host.name]


@on("claude", "codex", "gemini")
@pytest.mark.parametrize("own_file", [True, False])
def test_agents_files_and_their_includes_arrive_once_whoever_loads_them(host, box, own_file):
    box.write(host.instructions if own_file else "AGENTS.md", "Root advice.\n\n@./docs/root.md\n")
    box.write("api/AGENTS.md", "Api advice.\n\n@./more.md\n")
    box.write(f"web/{host.instructions}", "Web advice.\n\n@./more.md\n")
    for path, text in (("docs/root.md", "Root extra."), ("api/more.md", "Api extra."), ("web/more.md", "Web extra.")):
        box.write(path, text)
    reads = [host.read(box.write(f"{folder}/a.txt", "text\n")) for folder in ("api", "web")]
    last = host.run("go", steps=reads).requests[-1]
    texts = [f"{place} {kind}." for place in ("Root", "Api", "Web") for kind in ("advice", "extra")]
    assert {text: last.count(text) for text in texts} == dict.fromkeys(texts, 1)


@on("claude", "codex", "gemini")
def test_the_root_files_includes_arrive_once_when_started_in_a_subfolder(host, box):
    box.write(host.instructions, "Root advice.\n\n@./docs/root.md\n")
    box.write("docs/root.md", "Root extra.\n")
    box.write("app/a.txt", "")
    (request,) = host.run("go", cwd="app").requests
    assert (request.count("Root advice."), request.count("Root extra.")) == (1, 1)


@on("claude")
def test_an_include_above_the_starting_folder_is_left_to_claude_once_the_user_has_approved_it(host, box):
    state = json.loads((box.home / ".claude.json").read_text())
    state["projects"][str(box.project)]["hasClaudeMdExternalIncludesApproved"] = True
    host.write_json(".claude.json", state)
    box.write("CLAUDE.md", "@./docs/root.md\n")
    box.write("docs/root.md", "Root extra.\n")
    box.write("app/a.txt", "")
    (request,) = host.run("go", cwd="app").requests
    assert (request.count("Root extra."), request.count("<user-context")) == (1, 0)


@on("gemini")
def test_the_prompt_after_geminis_compress_command_gets_its_rule_again(host, box):
    box.rule("topic", "words: deploy", "Deploy on weekdays.")
    steps = [*(host.shell(f"seq {number} 600") for number in range(3)), "first over", "second over"]
    host.model.tokens = 40_000
    with host.tui("deploy it", steps=steps) as window:
        for shown, typed in (("first over", "/compress"), ("compressed", "deploy again")):
            window.wait_for(shown)
            host.submit(window, typed, pause=1)
        window.wait_for("second over")
    last = host.model.requests[-1]
    assert [last.count(text) for text in ("deploy it", "Deploy on weekdays.")] == [0, 1]


@on("gemini")
def test_a_name_in_geminis_settings_is_left_to_it(host, box):
    settings = json.loads((box.home / ".gemini/settings.json").read_text())
    host.write_json(".gemini/settings.json", settings | {"context": {"fileName": ["AGENTS.md"]}})
    box.write("AGENTS.md", "Root advice.\n")
    box.write("api/AGENTS.md", "Api advice.\n")
    last = host.run("go", steps=[host.read(box.write("api/a.txt", "text\n"))]).requests[-1]
    assert (last.count("Root advice."), last.count("Api advice.")) == (1, 1)


@on("codex")
def test_a_command_is_judged_in_the_folder_that_it_runs_in(host, box):
    box.rule("vault", "paths: app/secrets/**\naction: block")
    box.write("app/secrets/key.txt", "hunter2\n")
    step = ("exec_command", {"cmd": "cat secrets/key.txt", "workdir": host.path("app")})
    assert 'Blocked by the rule "vault"' in host.run("go", steps=[step]).requests[-1].tool_results[0]


@on("claude", "codex", "gemini")
@pytest.mark.parametrize("lines", [300, 2500])
def test_a_long_rule_that_holds_a_call_arrives_whole_or_is_named(host, box, lines):
    body = " ".join(f"Keep part {number} tidy." for number in range(lines))
    file = box.user_rule("long", "runs: touch", body)
    last = host.run("go", steps=[host.shell("touch a"), host.shell("touch b")]).requests[-1]
    fits = len(body) < (HOSTS[host.name].result_cap or len(body) + 1)
    assert (last.count(body), last.count(str(file))) == ((1, 0) if fits else (0, 1))
    assert (host.has_file("a"), host.has_file("b")) == (False, True)


@on("claude")
def test_long_notes_take_no_rule_down_with_them(host, box):
    for name in ("first", "second"):
        box.rule(name, "result: BOOM\naction: annotate", f"{name} " * 900 + f"End of {name}.")
    box.rule("small", "result: BOOM", "Small advice.")
    last = host.run("go", steps=[host.shell("echo BOOM")]).requests[-1]
    (saved,) = box.home.rglob("overflow/*.txt")
    assert [last.count(text) for text in ("End of first.", "Small advice.", str(saved))] == [1, 1, 1]
    assert saved.read_text() == "second " * 900 + "End of second."
