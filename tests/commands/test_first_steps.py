"""The slips of a new user each get an answer that names the next step."""

import json

from tests.support.judging import shell


def test_check_says_where_rules_go_when_it_finds_none(box):
    box.write(".agents/rules/wall.md", "---\nruns: git push\naction: block\n---\n")
    assert ".agents/context/" in box.oncue("check", check=True).stdout


def test_check_names_files_that_are_neither_rules_nor_included(box):
    box.rule("style", "words: css", "@parts/colours.md")
    for name in ("parts/colours", "README", "plain"):
        box.write(f".pi/context/{name}.md", "Never force a push.")
    note, total = box.oncue("check", check=True).stdout.splitlines()
    assert note.endswith(": .pi/context/plain.md.")
    assert total == "1 rule, 0 errors, 0 warnings."
    assert json.loads(box.oncue("check", "--json").stdout)["problems"] == []


def test_a_rule_is_excluded_by_name_and_a_guard_with_a_warning(box):
    box.rule("wall", "runs: git push\naction: block")
    assert "stops nothing" in box.oncue("context", "exclude", "wall", check=True).stderr
    assert box.explain(shell("git push"))[0]["verdict"] == "allow"
    box.oncue("context", "include", "wall", check=True)
    assert box.explain(shell("git push"))[0]["verdict"] == "block"


def test_a_rule_further_down_is_excluded_by_name(box):
    box.write("api/.agents/context/wall.md", "---\nruns: git push\naction: block\n---\n")
    for verb, verdict in (("exclude", "allow"), ("include", "block")):
        box.oncue("context", verb, "wall", check=True)
        assert box.explain(shell("git push"), cwd="api")[0]["verdict"] == verdict


def test_a_name_that_two_rules_have_excludes_neither(box):
    for save in (box.rule, box.user_rule):
        save("wall", "runs: git push\naction: block")
    assert "means 2 files" in box.oncue("context", "exclude", "wall").stderr
    assert box.explain(shell("git push"))[0]["verdict"] == "block"


def test_trust_with_nobody_to_ask_names_the_files_to_read(box):
    box.rule("style", "words: css", "Text.")
    done = box.oncue("trust")
    assert (done.returncode, done.stdout) == (1, ".pi/context/style.md\n")


def test_a_removed_working_folder_is_a_refusal(box):
    done = box.run("bash", "-c", "mkdir gone && cd gone && rmdir ../gone && oncue list")
    assert done.stderr == "oncue: The current folder has been removed. Change to another.\n"


def test_wrong_usage_in_a_host_points_to_that_commands_help(pi):
    done = pi.print("/oncue check --stritc")
    assert "`/oncue check --help`" in done.stdout + done.stderr
