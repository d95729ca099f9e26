"""Each recipe, read from its page, fires where its examples say and has the effect that the page describes."""

import json
import re

import pytest

from oncue.rules.reader import read_rule
from tests.support.judging import prompt, shell, write
from tests.support.manual import FENCE, text_of

RECIPES = {
    re.sub(r"\W+", "-", section.partition("\n")[0].lower()): FENCE.search(section)[2]
    for section in text_of("recipes.md").split("\n### ")[1:]
}
BLOCKS, ASKS, HOLDS = {"verdict": "block"}, {"verdict": "confirm"}, {"verdict": "allow", "held": True}
# An event, and part of what `explain --batch` answers.
EFFECTS = {
    "on-certain-files": (write("web/cart.ts"), HOLDS),
    "on-a-topic": (prompt("Show the prices"), {"verdict": "allow"}),
    "before-a-command": (shell("git commit -m wip"), HOLDS),
    "after-a-failure": (shell("pytest") | {"event": "tool_result", "failed": True}, {"verdict": "allow"}),
    "block-a-command": (shell("pnpm publish"), BLOCKS),
    "ask-before-a-command": (shell("terraform destroy"), ASKS),
    "no-commits-on-main": (shell("git commit -m wip"), BLOCKS),
    "protect-files": (shell("rm -r src/generated"), BLOCKS),
    "keep-files-unread": (shell("cat .env"), BLOCKS),
    "ban-text-in-code": (write("web/a.test.ts", "describe.only('a', run)"), BLOCKS),
    "ask-before-an-mcp-tool": ({"event": "tool_call", "tool": "mcp__tracker__delete_label"}, ASKS),
    "test-before-finishing": (
        {"event": "before_stop", "calls": [write("src/a.py"), shell("make test") | {"failed": True}]},
        BLOCKS,
    ),
    "lint-each-change": (write("a.py") | {"event": "tool_result"}, {"verdict": "allow", "checks": True}),
    "refuse-an-excuse": ({"event": "reply", "text": "It is unrelated to my change."}, BLOCKS),
    "add-to-a-command": (shell("cd api && pytest | tail"), {"command": "cd api && pytest -q | tail"}),
    "make-a-shortcut": (
        {"event": "user_bash", "text": "review src/cart.py"},
        {"prompt": "Review src/cart.py for bugs and missing tests."},
    ),
}


def test_every_recipe_has_examples_of_both_kinds_and_they_pass(box):
    for name, text in RECIPES.items():
        rule = read_rule(text, file="/p/a.md", name=name, root="/p", home="/h").rule
        assert {example.fires for example in rule.examples} == {True, False}, name
        box.write(f".agents/context/{name}.md", text)
    box.oncue("trust", "--yes", check=True)
    report = json.loads(box.oncue("check", "--strict", "--json").stdout)
    assert (report["problems"], len(report["rules"])) == ([], len(RECIPES))


@pytest.mark.parametrize("name", RECIPES)
def test_the_effect(box, name):
    box.write(box.home / f".agents/context/{name}.md", RECIPES[name])
    box.write("a.py", "")
    event, effect = EFFECTS[name]
    [answer] = box.explain(event)
    assert answer["fired"] == [name]
    assert {key: bool(answer.get(key)) if value is True else answer.get(key) for key, value in effect.items()} == effect


def test_a_commit_that_first_leaves_main_goes_through(box):
    box.write(".agents/context/it.md", RECIPES["no-commits-on-main"])
    assert box.explain(shell("git switch -c fix && git commit"))[0]["fired"] == []
