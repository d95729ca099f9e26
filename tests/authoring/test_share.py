import json
from urllib.parse import parse_qsl, urlsplit

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from oncue.authoring.saving import checked
from oncue.authoring.sharing.long_form import long_form
from oncue.problems import Refusal
from tests.support.sandbox import rule_text


def converted(frontmatter, body="Say this."):
    return long_form(checked(rule_text(frontmatter, body).encode(), "it.md", "it")[0])


def head(text):
    return yaml.safe_load(text.split("---\n")[1])


def form(browser):
    return dict(parse_qsl(urlsplit(browser.read_text()).query))


def test_the_form_opens_filled_in(box, browser):
    box.rule("Git/No_Force", "runs: git push -f\naction: block\ndescription: Keep history", "Use a lease & ask #ops.")
    box.write("webbrowser.py", "raise SystemExit(1)")
    done = box.oncue("share", "Git/No_Force", "--author", "octocat", "--category", "Security", "--tags", "git,safety")
    fields = form(browser)
    content = fields.pop("content")
    assert browser.read_text().startswith("https://github.com/TheophileBaudouin/awesome-No-More-Agents-Dot-MD/issues/")
    assert fields == {
        "template": "submit.yml", "name": "git-no-force", "description": "Keep history", "author": "octocat",
        "category": "security", "tags": "git,safety", "title": "New context file: git-no-force",
    }  # fmt: skip
    assert head(content)["name"] == "git-no-force"
    assert head(content)["action"] == {"type": "block", "message": "Use a lease & ask #ops."}
    assert done.stdout == f"{content}\nThe submission form: {browser.read_text()}\n"
    assert "`runs` became a regex" in done.stderr


def test_included_files_stay_at_home(box, browser):
    box.rule("ui", "words: ui", "@../../notes.md")
    box.write("notes.md", "Private notes.")
    done = box.oncue("share", "ui", check=True)
    assert "Private" not in form(browser)["content"]
    assert "are not shared with it: `../../notes.md`" in done.stderr


def test_without_a_rule_the_empty_form_opens(box, browser):
    box.oncue("share", check=True)
    assert form(browser) == {"template": "submit.yml"}


def test_a_long_rule_is_left_to_paste(box, browser):
    box.rule("long", "words: ui", "é" * 2000)
    done = box.oncue("share", "long", check=True)
    assert form(browser).keys() == {"template", "name", "title"}
    assert "é" * 2000 in done.stdout
    assert "Paste" in done.stderr


@pytest.mark.parametrize(("arguments", "env"), [(["--no-browser"], {}), ([], {"NMA_NETWORK": "0"})])
def test_the_address_can_be_only_printed(box, browser, arguments, env):
    box.rule("ui", "words: ui", "Text.")
    assert "issues/new" in box.oncue("share", "ui", *arguments, env=env, check=True).stdout
    assert not browser.exists()


@pytest.mark.parametrize(("frontmatter", "complaint"), [("comand: x", "Did you mean"), ("adds: x", "cannot express")])
def test_a_rule_that_cannot_be_shared_opens_nothing(box, browser, frontmatter, complaint):
    box.rule("it", frontmatter, "Text.")
    done = box.oncue("share", "it")
    assert (done.returncode, browser.exists()) == (1, False)
    assert complaint in done.stderr


def prompt(text):
    return {"event": "before_agent_start", "text": text}


def shell(command):
    return {"event": "tool_call", "tool": "bash", "input": {"command": command}}


def file(tool, path):
    return {"event": "tool_call", "tool": tool, "input": {"path": path, "content": "db/x.sql"}}


@pytest.mark.parametrize(
    ("frontmatter", "hits", "misses"),
    [
        ("words: ui, dark mode, c++", map(prompt, ["Fix the UI.", "Dark  modes", "in C++"]), [prompt("build it")]),
        (
            "runs: [git push --force, git push -f, rm -rf, npm run db:reset]",
            map(shell, ["cd a && git push x --force", "git push -uf", "rm -f -r x", "npm run db:reset"]),
            map(shell, ["git push --force-with-lease", "git push a-f", "git push; ls -f", "rg 'rm -rf'", "rm -f x"]),
        ),
        (
            "paths: [db/**/*.sql, '*.{ts,tsx}', secrets]\naccess: write",
            [file("write", path) for path in ("db/1.sql", "db/a/b/1.sql", "web/a.tsx", "secrets/key")],
            [file("read", "db/1.sql"), *(file("write", path) for path in ("mydb/1.sql", "a.tsv", "secrets2"))],
        ),
        (
            "all:\n  - tool: Bash\n  - any: [{runs: make}, {command: deploy}]",
            map(shell, ["make all", "./deploy"]),
            [shell("cmake .")],
        ),
    ],
    ids=["words", "runs", "paths", "all-of-any"],
)
def test_both_forms_fire_on_the_same_events(box, frontmatter, hits, misses):
    box.user_rule("short", frontmatter, "Say this.")
    box.write(box.agent_dir / "context/it.md", converted(frontmatter)[0])
    hits, misses = list(hits), list(misses)
    fired = [sorted(answer["fired"]) for answer in box.explain(*hits, *misses)]
    assert fired == [["it", "short"]] * len(hits) + [[]] * len(misses)


@pytest.mark.parametrize(
    ("frontmatter", "action"),
    [
        ("tool: bash\nonce: true", {"type": "inject", "once": True}),
        ("result: boom\naction: annotate", {"type": "annotate", "append": "Say this."}),
        ("tool: bash\naction: modify\nprepend: 'CI=1 '", {"type": "modify", "command": {"prepend": "CI=1 "}}),
        ("tool: bash\naction: tools\ndisable: edit", {"type": "tools", "disable": ["edit"]}),
        ("input: '!go'\naction: transform\ntext: Don't stop", {"type": "transform", "text": "Don't stop"}),
        ("tool: bash\ncontextFill: 80%\npriority: high\naction: confirm", {"type": "confirm", "message": "Say this."}),
    ],
)
def test_exact_conversions_have_no_note_and_convert_to_themselves(frontmatter, action):
    text, notes = converted(frontmatter)
    assert (head(text)["action"], notes) == (action, [])
    assert long_form(checked(text.encode(), "it.md", "it")[0]) == (text, [])


@pytest.mark.parametrize(
    ("frontmatter", "reason"),
    [
        ("failed: true", "`failed`"),
        ("runs: ls\nbranch: main", "`branch`"),
        ("runs: ls\nnot: {cwd: x}", "`not`"),
        ("runs: ls\naction: [inject, notify]", "one action"),
        ("runs: ls\nenabled: false", "`enabled`"),
        ("runs: ls\ncwd: ~/work", "`~`"),
        ("runs: rm *.db", "wildcard"),
        ("runs: ls\ncommand: x", "two conditions"),
        ("tool: mcp__*", "plain names"),
        ("paths: ['**', '!docs/**']", "plain relative glob"),
        ("command: {regex: '(?i)drop'}", "no flags"),
        ("command: {regex: '(a+)+b'}", "repeating group"),
        (f"command: {{regex: {'a' * 201}}}", "200 characters"),
        (f"any: [{', '.join(f'{{command: c{number}}}' for number in range(33))}]", "over 32 alternatives"),
        ("command: ['a:b', 'c,d']", "colon and a comma"),
        ("any: [{words: db}, {paths: db/**}]", "Split it in two"),
        ("input: '!r'\naction: transform\ntext: Review {args}", "`{args}`"),
    ],
)
def test_what_the_long_form_lacks_is_named(frontmatter, reason):
    with pytest.raises(Refusal) as refusal:
        converted(frontmatter)
    assert reason in str(refusal.value)


@given(st.lists(st.text("ab1 :,#'\"\\[]{}-é", min_size=1, max_size=8), min_size=1, max_size=3))
def test_yaml_reads_the_patterns_as_they_were_meant(texts):
    if ":" in "".join(texts) and "," in "".join(texts) and len(texts) > 1:
        return
    if any("'" in text and {'"', "\\"} & set(text) for text in texts):
        return
    text, _ = converted(f"command: {json.dumps(texts, ensure_ascii=False)}")
    assert head(text)["match"]["command"]["contains"] == (texts if len(texts) > 1 else texts[0])
