"""Conditions against events, through the same path as `oncue explain`."""

import pytest

from tests.support.judging import Judge, shell, write


def blocks(box, condition, event):
    box.user_rule("wall", f"{condition}\naction: block")
    return "wall" in Judge(box).fired(event)


@pytest.mark.parametrize("condition", ["runs: git push", "command: {regex: '^git push'}"])
@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("cd x && git push", True),
        ("git -C x push", True),
        ("git add -A\n  git  push", True),
        ("GIT_TRACE=1 timeout 60 /usr/bin/git --no-pager push", True),
        ("(git push)", True),
        ("bash -c 'git push'", True),
        ("bash <<'E'\ngit push\nE", True),
        ("git push )", True),
        ("if git push", True),
        ("git stash push", False),
        ('rg "git push" docs', False),
        ('git commit -m "explain git push"', False),
        ("ls # then git push", False),
        ("git commit -F - <<'E'\ngit push later\nE", False),
        ("ls )", False),
    ],
)
def test_a_command_is_found_in_any_spelling_but_not_in_prose(box, condition, command, expected):
    assert blocks(box, condition, shell(command)) == expected


def test_only_guards_fire_on_what_cannot_be_understood(box):
    box.user_rule("advice", "runs: git push", "Text.")
    box.user_rule("wall", "runs: git push\naction: block")
    assert Judge(box).fired(shell("$GIT_WRAPPER git push")) == ["wall"]


def test_a_guard_whose_pattern_runs_out_of_time_fires(box):
    runaway = r"command: {regex: '^(a|aa)+(?!b)$|^(a|aa)+(?=c)'}"
    box.user_rule("advice", runaway, "Text.")
    box.user_rule("wall", f"{runaway}\naction: block")
    assert Judge(box).fired(shell("a" * 80 + "b")) == ["wall"]


@pytest.mark.parametrize(
    ("condition", "command", "expected"),
    [
        ("runs: git push\nnot: {runs: git push --dry-run}", "git push --dry-run", False),
        ("runs: git push\nnot: {runs: git push --dry-run}", "git push --dry-run && git push", True),
        ("runs: git push\nnot: {command: --dry-run}", "sudo git push --dry-run; git push", True),
        ("runs: git push\nnot: {command: --dry-run}", "sudo git push --dry-run; ls", False),
        ("runs: git push\nnot: {runs: make test}", "make test && git push", False),
        ("runs: rm -r\nnot: {paths: build/**}", "rm -r build/a build/b", False),
        ("runs: rm -r\nnot: {paths: build/**}", "rm -r build/a src", True),
        ("runs: rm -r\nnot: {paths: build/**}", "cat build/a && rm -r src", True),
        ("paths: src/**\nnot: {paths: '*.md'}", "rm src/a.md src/b.py", True),
        ("paths: [src/**, '!*.md']", "rm src/a.md other.py", False),
        ("paths: ['**', '!*.md']\naccess: write", "rm a.md b.py", True),
        ("all: [{runs: git add}, {runs: git commit}]", "git add . && git commit", True),
        ("all: [{runs: git add}, {runs: git commit}]", "git add .", False),
        ("paths: .env\nnot: {runs: ls}", "ls && cat .env", True),
        ("paths: .env\nnot: {runs: ls}", "cat a && ls .env", False),
        ("paths: '{a.key,b.pem}'", "$TOOL other", False),
        ("paths: '{a.key,b.pem}'", "$TOOL b.pem", True),
    ],
)
def test_an_exception_excuses_only_what_it_matches(box, condition, command, expected):
    assert blocks(box, condition, shell(command)) == expected


def patch(*files):
    sections = "".join(f"*** Update File: {path}\n@@\n{line}\n" for path, line in files)
    return {
        "event": "tool_call",
        "tool": "apply_patch",
        "input": {"input": f"*** Begin Patch\n{sections}*** End Patch"},
    }


@pytest.mark.parametrize("condition", ["paths: db/*.sql", "adds: DROP"])
def test_a_patch_counts_when_a_shell_command_applies_it(box, condition):
    text = patch(("a.sql", "+DROP TABLE a"))["input"]["input"]
    assert blocks(box, condition, shell(f"true; cd db && apply_patch <<'END'\n{text}\nEND"))
    assert not blocks(box, condition, shell(f"true; cd db && cat <<'END'\n{text}\nEND"))


def edit(old, new):
    return {
        "event": "tool_call",
        "tool": "edit",
        "input": {"path": "a.py", "edits": [{"oldText": old, "newText": new}]},
    }


@pytest.mark.parametrize(
    ("event", "expected"),
    [
        (write("a.py", "x\nbreakpoint()\n"), True),
        (edit("x", "x\nbreakpoint()"), True),
        (patch(("a.md", "+x"), ("b.py", "+breakpoint()")), True),
        (shell("cat > a.py <<'E'\nbreakpoint()\nE"), True),
        (edit("x\nbreakpoint()", "x"), False),
        (edit("x\nbreakpoint()", "y\nbreakpoint()"), False),
        (patch(("a.py", "-breakpoint()")), False),
        (patch(("a.md", "+breakpoint()"), ("b.py", "+x")), False),
    ],
)
def test_adds_sees_every_way_of_writing(box, event, expected):
    assert blocks(box, "adds: breakpoint()\npaths: '*.py'", event) == expected


@pytest.mark.parametrize(
    ("event", "expected"),
    [
        (write("deep/uv.lock"), True),
        (write("deep/../uv.lock"), True),
        (write("alias"), True),
        (shell("cd deep && echo x >> uv.lock"), True),
        (shell("rm deep/*"), True),
        (shell("rm -rf deep"), True),
        (shell("mv deep away"), True),
        (shell("find . -name 'uv.*' -delete"), True),
        (shell("rm -rf empty"), False),
        (shell("cat deep/uv.lock"), False),
        (write("notes.txt", "uv.lock"), False),
        ({"event": "tool_call", "tool": "read", "input": {"path": "deep/uv.lock"}}, False),
        ({"event": "tool_call", "tool": "lookup", "input": {"path": "deep/uv.lock"}}, False),
    ],
)
def test_a_guard_on_writes(box, event, expected):
    (box.project / "alias").symlink_to(box.write("deep/uv.lock", ""))
    box.write("empty/other", "")
    assert blocks(box, "paths: '*.lock'\naccess: write", event) == expected


def test_a_file_address_is_a_path(box):
    assert blocks(box, "paths: my.lock", write((box.project / "my.lock").as_uri()))


def test_advice_ignores_what_a_removed_folder_holds(box):
    box.write("deep/a.sql", "")
    box.user_rule("advice", "paths: '*.sql'", "Text.")
    box.user_rule("wall", "paths: '*.lock'\naction: block")
    assert Judge(box).fired(shell("rm -r deep")) == []


@pytest.mark.parametrize(
    "event",
    [
        shell("git push"),
        {"event": "tool_call", "tool": "powershell", "input": {"command": "git push"}},
        {"event": "user_bash", "text": "git push"},
    ],
)
def test_bash_covers_every_shell(box, event):
    assert blocks(box, "tool: Bash\nruns: git push", event)


def test_any_is_ored_with_its_siblings(box):
    assert blocks(box, "events: tool_call\nmatch:\n  tool: bash\n  any: [{command: deploy}]", shell("ls"))


def test_branch(box):
    box.git("switch", "--quiet", "--create", "release/1")
    assert [
        blocks(box, f"runs: git commit\nbranch: {name}", shell("git commit")) for name in ("release/*", "main")
    ] == [True, False]


@pytest.mark.parametrize(
    ("start", "command", "expected"),
    [
        ("feat", "git checkout main && git commit -m x", True),
        ("feat", "git switch - && git commit -m x", True),
        ("feat", "git checkout main -- a.txt && git commit -m x", False),
        ("feat", "git commit -m x && git switch main", False),
        ("main", "git checkout -b new && git commit -m x", False),
        ("main", "git switch -c new origin/main; git commit -m x", False),
        ("main", "git checkout a.txt && git commit -m x", True),
        ("main", "cd wt && git commit -m x", False),
        ("main", "git -C wt commit -m x", False),
        ("main", "(cd wt && git commit -m x); git commit -m x", True),
    ],
)
@pytest.mark.parametrize("branch", ["branch: main", "not: {branch: [feat, new, other]}"])
def test_branch_is_that_of_the_command(box, branch, start, command, expected):
    box.git("commit", "--quiet", "--allow-empty", "--message", "start")
    box.git("worktree", "add", "--quiet", "-b", "other", "wt")
    box.git("checkout", "--quiet", "-B", start)
    box.write("a.txt", "")
    assert blocks(box, f"runs: git commit\n{branch}", shell(command)) == expected


@pytest.mark.parametrize(
    ("condition", "template", "typed", "expected"),
    [
        ("words: review", "Look.", "src/a.py needs reviewing", "Look.\n\nsrc/a.py needs"),
        ("words: code review", "Look at {args}", "do Code Reviews on a.py", "Look at on a.py"),
        ("input: {regex: '^tr .+'}", "Say: {args}", "tr hello big world", "Say: hello big world"),
        ("input: {regex: '^fix #\\d+'}", "Issue {args}", "fix #12 quickly", "Issue 12 quickly"),
        ("input: '??'", "Explain {args} ({input})", "??monads {args}", "Explain monads {args} (??monads {args})"),
    ],
)
def test_transform_loses_nothing_that_was_typed(box, condition, template, typed, expected):
    box.user_rule("short", f"{condition}\naction: {{type: transform, text: '{template}'}}")
    assert Judge(box).decision({"event": "input", "text": typed}).prompt == expected


def test_failed_is_never_true_where_the_host_does_not_say(box):
    box.user_rule("red", "failed: true", "Text.")
    box.user_rule("green", "failed: false", "Text.")
    result = {**shell("make"), "event": "tool_result"}
    assert [Judge(box).fired(result | given) for given in ({}, {"failed": True}, {"failed": False})] == [
        [],
        ["red"],
        ["green"],
    ]


def test_the_strictest_verdict_wins(box):
    box.user_rule("ask", "runs: git add\naction: confirm\npriority: high")
    box.user_rule("advice", "runs: git add", "Text.")
    box.user_rule("wall", "runs: git push\naction: block\npriority: low")
    judge = Judge(box)
    assert [judge.verdict(shell(text)) for text in ("ls", "git add .", "git add . && git push")] == [
        "allow",
        "confirm",
        "block",
    ]


@pytest.mark.parametrize(
    ("change", "command", "expected"),
    [
        ("append: ' -q'", "pytest -x 2>&1 | tail; pytest", "pytest -x -q 2>&1 | tail; pytest -q"),
        ("prepend: 'CI=1 '", "cd é && uv run pytest", "cd é && CI=1 uv run pytest"),
        ("prepend: 'cd app && '", "echo y | pytest", "cd app && echo y | pytest"),
    ],
)
def test_modify_lands_on_the_command_that_matched(box, change, command, expected):
    box.user_rule("more", f"runs: pytest\naction: {{type: modify, command: {{{change}}}}}")
    assert Judge(box).decision(shell(command)).command == expected


def test_guards_judge_the_command_as_modify_left_it(box):
    box.user_rule("more", "runs: git push\naction: {type: modify, command: {append: ' --force'}}")
    assert blocks(box, "runs: git push --force", shell("git push"))


def test_a_users_own_wrapper(box):
    box.write(box.home / ".agents/oncue.toml", '[programs.with-env]\noperands = "text command"\n')
    assert blocks(box, "runs: npm publish", shell("with-env prod npm publish"))


def test_a_projects_wrappers_wait_for_trust(box):
    box.write(".agents/oncue.toml", '[programs.sudo]\noperands = "text*"\n')
    assert blocks(box, "runs: npm publish", shell("sudo npm publish"))
    box.oncue("trust", "--yes", ".agents/oncue.toml", check=True)
    assert not blocks(box, "runs: npm publish", shell("sudo npm publish"))


def test_an_anchored_hookify_guard_leaves_the_wrapped_command_alone(box):
    box.write(
        ".claude/hookify.uv.local.md", "---\nevent: bash\npattern: ^python\\s\naction: block\n---\nUse `uv run python`."
    )
    box.oncue("adopt", "--yes", check=True)
    assert [Judge(box).verdict(shell(text)) for text in ("python -V", "uv run python -V")] == ["block", "allow"]
