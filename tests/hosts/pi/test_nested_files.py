"""Nested instruction files and the includes of rule bodies, which arrive in the conversation."""

from tests.support.request import assert_each_extends_the_last


def read(path):
    return "read", {"path": path}


def counts(request, *names):
    return [request.count(f"{name}_TEXT") for name in names]


def package(box, folder, text, name="AGENTS.md"):
    box.write(f"{folder}/{name}", text)
    box.write(f"{folder}/src/x.py", "x = 1")
    return read(f"{folder}/src/x.py")


def test_a_nested_file_arrives_once_with_its_includes_when_its_folder_is_touched(pi, box):
    box.write("AGENTS.md", "ROOT_TEXT")
    box.write("a/part.md", "PART_TEXT")
    touch = package(box, "a", "\ufeffNEAR_TEXT\r\n@part.md\r\n@../AGENTS.md\r\n")
    (box.project / "a/CLAUDE.md").symlink_to("AGENTS.md")
    package(box, "b", "FAR_TEXT")
    requests = pi.print("go", steps=[touch, touch]).requests
    assert counts(requests[0], "ROOT", "NEAR", "PART", "FAR") == [1, 0, 0, 0]
    assert counts(requests[1], "ROOT", "NEAR", "PART", "FAR") == [1, 1, 1, 0]
    assert counts(requests[2], "ROOT", "NEAR", "PART", "FAR") == [1, 1, 1, 0]
    assert_each_extends_the_last(requests)


def test_a_nested_file_comes_back_after_compaction(pi, box):
    touch = package(box, "a", "NEAR_TEXT", "CLAUDE.md")
    with pi.rpc(steps=[touch, "done", "done", touch]) as rpc:
        rpc.prompt("one")
        rpc.prompt("two")
        rpc.compact()
        rpc.prompt("three")
    assert counts(pi.model.requests[-1], "NEAR") == [1]


def test_ignored_vendored_excluded_and_outside_files_do_not_arrive(pi, box):
    box.write(".gitignore", "build/\n")
    steps = [package(box, folder, "SKIPPED_TEXT") for folder in ("build", "node_modules/x", "off", "../outside")]
    steps += [package(box, "linked", "", "notes.md"), package(box, "a", "NEAR_TEXT")]
    (box.project / "linked/AGENTS.md").symlink_to("../../outside/AGENTS.md")
    box.oncue("context", "exclude", "off/AGENTS.md", check=True)
    run = pi.print("go", steps=steps)
    assert counts(run.requests[-1], "SKIPPED", "NEAR") == [0, 1]


def test_a_worktree_inside_its_repository_gets_only_its_own_files(pi, box):
    box.write("AGENTS.md", "@part.md")
    box.write("part.md", "MAIN_TEXT")
    box.write("../AGENTS.md", "ABOVE_TEXT")
    box.git("add", ".")
    box.git("commit", "-m", "Start")
    box.git("worktree", "add", ".wt/x")
    box.write(".wt/x/part.md", "BRANCH_TEXT")
    assert counts(pi.print("hi", cwd=".wt/x").requests[0], "MAIN", "BRANCH", "ABOVE") == [0, 1, 1]


def test_a_rule_body_includes_under_the_same_fence_and_exclusions(pi, box):
    box.rule("deploy", "words: deploy", "RULE_TEXT\n@../../steps.md\n@../../off.md\n@~/private.md")
    box.write("steps.md", "STEPS_TEXT")
    box.write("off.md", "OFF_TEXT")
    box.write(box.home / "private.md", "PRIVATE_TEXT")
    box.oncue("context", "exclude", "off.md", check=True)
    assert counts(pi.print("deploy").requests[0], "RULE", "STEPS", "OFF", "PRIVATE") == [1, 1, 0, 0]
    assert "deploy.md:7: @~/private.md: outside allowed roots" in box.oncue("context", "includes").stdout


def test_a_rules_approval_lapses_when_a_file_that_it_includes_changes(pi, box):
    box.rule("help", "events: input\nwords: halp\naction: handled", "@../../answer.md")
    box.write("answer.md", "FIRST_TEXT")
    box.oncue("trust", "--yes", "help", check=True)
    approved = pi.print("halp")
    assert (approved.requests, "FIRST_TEXT" in approved.stdout) == ([], True)
    box.write("answer.md", "SECOND_TEXT")
    lapsed = pi.print("halp")
    assert (len(lapsed.requests), "SECOND_TEXT" in lapsed.stdout) == (1, False)
