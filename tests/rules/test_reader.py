import math
import random
import re

import pytest

from oncue.matching.conditions import ALWAYS, Failed, Finds, Joined, Pattern, Within
from oncue.rules.model import ACTIONS_BY_EVENT, Action, Reading, Rule


def finds(key, kind, *texts, access=None):
    return Finds(key, tuple(Pattern(kind, text) for text in texts), access)


BASH, PUSH, SQL = finds("tool", "name", "bash"), finds("runs", "runs", "git push"), finds("paths", "path", "*.sql")
GUARD = """---
name: safety
events: [tool_call, user_bash]
match:
  tool: bash
  command:
    regex:
      - "^git\\s+push"
      - '^rm -[rf]{1,2} '
action:
  type: confirm
  message: "No, ask first"
priority: high
---
Body.
"""


def test_short_form(rule):
    assert rule("paths: *.sql") == Rule(
        "r", "/p/.pi/context/r.md", "/p", ("tool_call",), (Action("inject"),), SQL, "Body.", base="/p/.pi/context"
    )


def test_long_form(read_text):
    rule = read_text(GUARD).rule
    assert rule.condition == Joined("all", (BASH, finds("command", "regex", r"^git\s+push", "^rm -[rf]{1,2} ")))
    assert (rule.name, rule.priority, rule.actions) == ("safety", 3, (Action("confirm", "No, ask first"),))


def test_settings(rule):
    found = rule("runs: x\nname: 3.10\ndescription: Style: short\nEnabled: No\npriority: High\nbase: ../..\ntags: [a]")
    assert (found.name, found.description, found.enabled) == ("3.10", "Style: short", False)
    assert (found.priority, found.base) == (3, "/p")


@pytest.mark.parametrize(
    ("head", "condition"),
    [
        *[(f"events: tool_call\n{match}", ALWAYS) for match in ("", "match:", "match: null", "match: {}")],
        ("match: # only pushes\n  runs: git push # here", PUSH),
        ("runs: git push, git pull", finds("runs", "runs", "git push", "git pull")),
        ("runs: |\n  git push\n  git pull", finds("runs", "runs", "git push", "git pull")),
        ("runs: 'ps -o pid,user'", finds("runs", "runs", "ps -o pid,user")),
        ("command: 'git\xa0push'", finds("command", "contains", "git push")),
        ("words: ui,dark mode", finds("words", "words", "ui", "dark mode")),
        ('words: ["hello, world", "caf\\xE9"]', finds("words", "words", "hello, world", "café")),
        ("paths: *.py, web/**/*.{ts,tsx}", finds("paths", "path", "*.py", "web/**/*.{ts,tsx}")),
        ("access: Write\npaths: *.lock", finds("paths", "path", "*.lock", access="write")),
        ("command: hello, world", finds("command", "contains", "hello, world")),
        ('command: ["git push",]', finds("command", "contains", "git push")),
        ("command:\n  contains:\n  - npm run db:reset", finds("command", "contains", "npm run db:reset")),
        ("command:\n  - a\n  - regex:^b", Finds("command", (Pattern("contains", "a"), Pattern("regex", "^b")))),
        ("result: [404, 3.10, no]", finds("result", "contains", "404", "3.10", "no")),
        ("tool: {contains: [bash]}", finds("tool", "contains", "bash")),
        ("tool: Read, mcp__*", finds("tool", "name", "Read", "mcp__*")),
        ("action: notify\nsource: RPC", finds("source", "name", "rpc")),
        ("failed: no", Failed(False)),
        ("events: tool_call\nmodel: {contains: [flash]}", finds("model", "contains", "flash")),
        ("events: tool_call\ncwd: ~/app", finds("cwd", "contains", "/home/u/app")),
        ("events: tool_call\ncontextFill: 80%", Within("contextFill", 80, math.inf)),
        ("events: tool_call\nsession_size: {max: 9}", Within("sessionSize", 0, 9)),
        ("any: [{tool: bash}]", BASH),
        ("any: [tool: bash, paths: *.sql]", Joined("any", (BASH, SQL))),
        ("tool: bash\nruns: git push\nany:\n- paths: *.sql", Joined("any", (SQL, Joined("all", (BASH, PUSH))))),
        ("tool: bash\nnot: [{runs: git push}, {paths: *.sql}]", Joined("all", (BASH, Joined("not", (PUSH, SQL))))),
        ("tool: bash\nmatch: {runs: git push}", Joined("all", (BASH, PUSH))),
    ],
)
def test_condition(rule, head, condition):
    assert rule(head).condition == condition


@pytest.mark.parametrize(
    ("head", "actions"),
    [
        ("once: true\nrepeat: 5\nhold: no", [Action("inject", once=True, repeat=5, hold=False)]),
        ("once: yes\naction: {type: inject, once: no}", [Action("inject")]),
        ("action: Block\nmessage: |\n  Stop: now\n  please", [Action("block", "Stop: now\nplease")]),
        ("action: block, notify\nlevel: error", [Action("block"), Action("notify", level="error")]),
        ('action: {type: modify, command: {append: " -q"}}', [Action("modify", append=" -q")]),
        ("action: tools\ndisable: write, edit\nenable: []", [Action("tools", disable=("write", "edit"))]),
        (
            "action: {type: annotate, append: x, details: {n: 1, s: '1', b: [true]}}",
            [Action("annotate", "x", details={"n": 1, "s": "1", "b": [True]})],
        ),
    ],
)
def test_actions(rule, head, actions):
    assert list(rule(f"runs: pytest\n{head}").actions) == actions


@pytest.mark.parametrize("event", ACTIONS_BY_EVENT)
def test_only_legal_actions_load(read, event):
    fields = {"modify": ", append: x", "tools": ", enable: x", "transform": ", text: x", "run": ", command: x"}
    for action in {action for actions in ACTIONS_BY_EVENT.values() for action in actions}:
        reading = read(f"events: {event}\naction: {{type: {action}{fields.get(action, '')}}}")
        assert (reading.rule is not None) == (action in ACTIONS_BY_EVENT[event])


@pytest.mark.parametrize(
    ("head", "events"),
    [
        ("words: ui", "before_agent_start"),
        ("words: ui\naction: handled", "input"),
        ("words: ui\naction: [notify, handled]", "input"),
        ("words: ui\nsource: rpc\naction: notify", "input"),
        ("input: !review\naction: transform\ntext: {args}", "input"),
        ("runs: x", "tool_call"),
        ("runs: x\naction: block", "tool_call user_bash"),
        ("tool: Bash\naction: confirm", "tool_call user_bash"),
        ("command: x\ntool: mcp_*\naction: block", "tool_call"),
        ("paths: x\naction: block", "tool_call"),
        ("paths: x\nnot: {runs: cat}\naction: block", "tool_call"),
        ("runs: x\nfailed: true", "tool_result"),
        ("runs: x\nnot: {result: passed}", "tool_result"),
        ("runs: x\naction: annotate", "tool_result"),
        ("runs: x\naction: [confirm, annotate]", "tool_call tool_result user_bash"),
        ("any: [{words: a}, {paths: b}]", "before_agent_start tool_call"),
        ("all: [{branch: main}, {any: [{words: a}, {paths: b}]}]", "before_agent_start tool_call"),
        ("events: Tool_Call, user-bash\ntool: bash\naction: block", "tool_call user_bash"),
    ],
)
def test_events(rule, head, events):
    assert " ".join(rule(head).events) == events


@pytest.mark.parametrize(
    ("head", "line", "words"),
    [
        ("tool: bash\ncomand: x", 3, "Did you mean `command`"),
        ("match:\n  tool: bash\n  comand: x", 4, "Did you mean `command`"),
        ("events: tool_call\nmatches: {runs: x}", 3, "Did you mean `match`"),
        ("events: tool_call\nscope: {runs: x}", 3, "`match`"),
        ("evnts: tool_call", 2, "Did you mean `events`"),
        ("tool: edit\nglobs: *.py", 3, "Did you mean `paths`"),
        ("tool: bash\nruns npm run db:reset", 3, "Did you mean `runs`"),
        ("tool: bash\nunless: x", 3, "Did you mean `not`"),
        ("tool: bash\nregex: x", 3, "Put it under"),
        ("tool: bash\nTool: read", 3, "already set"),
        ("command: {contain: [x]}", 2, "Did you mean `contains`"),
        ("command: {regex: (}", 2, "`("),
        ("events: tool_call\nmatch: git push", 3, "takes conditions"),
        ("events: tool_call\nmatch: ''", 3, "takes conditions"),
        ("events: tool_call\nmatch:\n  - runs: x", 4, "takes conditions"),
        ("any:\n  runs: x\n  paths: y", 2, "takes a list"),
        ("tool: bash\nany: [push, deploy]", 3, "takes conditions"),
        ("tool: bash\nany: [{}]", 3, "takes conditions"),
        ("tool: bash\nnot:", 3, "takes conditions"),
        ("match:\n  tool: bash\n   command: x", 4, "indented"),
        *[(f"tool: bash\ncommand: {empty}", 3, "empty") for empty in ("''", "[]", "{}", "[a, '']", "{regex: []}")],
        ("tool: bash\nmessage: |\n  No.\n runs: x", 5, "indented"),
        ("tool: bash\ntags:\n  runs: x", 3, "holds conditions"),
        ("runs: pytest,vitest", 2, "The comma"),
        ("runs:\n  - git push, git pull", 3, "The comma"),
        ("tool: Edit|Write", 2, "`[edit, write]`"),
        ("tool: Bash(git push:*)", 2, "`runs`"),
        ("command: git\u200b push", 2, "invisible"),
        ("tool: bash\n\x1b[32mruns: x", 3, "invisible"),
        ("adds: # TODO", 2, "no value"),
        ("runs:\n  git push\n  git pull", 3, "mistyped list"),
        ("runs: “git push”", 2, "straight single quotes"),
        ("paths: !*.md", 2, "matches none"),
        ("tool: !bash", 2, "`not:"),
        ("runs: x\naccess: write", 3, "no `paths`"),
        ("runs: x\nhost: cluade", 3, "Did you mean `claude`"),
        ("runs: x\ncontextFill: {gte: 80}", 3, "only `min` and `max`"),
        ("runs: x\ncontextFill: {min: 9, max: 1}", 3, "never hold"),
        ("runs: x\nonce: maybe", 3, "`true` or `false`"),
        ("runs: x\nenable: false", 3, "`enabled`"),
        ("runs: x\nmessage: No.", 3, "`block`"),
        ("runs: x\naction: deny", 3, "Did you mean `block`"),
        ("runs: x\naction:\n  type: block\n  branch: main", 5, "top level"),
        ("runs: x\naction: modify", 3, "`prepend`"),
        ("input: x", 2, "Nothing says on which event"),
        ("words: x\naction: block", 3, "not possible on `before_agent_start`"),
        ("events: [tool_call, tool_result]\naction: block", 3, "not possible on `tool_result`"),
        ("words: x\npaths: y", 3, "`words` and `paths` can never hold"),
        ("events: before_agent_start\nresult: x", 3, "`result` can never hold"),
        ("runs: x\nnot: {words: please}", 3, "`words` can never hold"),
        ("any:\n- runs: x\n- words: y\naction: block", 4, "`words` can never hold"),
        ("tool: read\nruns: x", 3, "never hold together"),
        ("runs: x\nnot: {runs: x}", 2, "never hold together"),
        ("all:\n- tool: read\n- tool: write", 4, "never hold together"),
    ],
)
def test_error(read, head, line, words):
    reading = read(head)
    assert reading.rule is None
    assert [(p.line, p.severity) for p in reading.problems if words in p.message] == [(line, "error")], reading


def test_every_error_is_reported(read):
    assert [problem.line for problem in read("comand: x\npriority: top\npaths: []\naction: blok").problems] == [
        2,
        3,
        4,
        5,
    ]


@pytest.mark.parametrize(
    ("head", "body", "words"),
    [
        ("runs: x", "", "no text"),
        ("runs: x\ncolour: red", "Body.", "ignored"),
        ("runs: x\naction: {type: block, once: true}", "", "no effect"),
        ("events: [tool_call, user_bash]\ntool: write\naction: block", "", "never hold on `user_bash`"),
    ],
)
def test_warning(read, head, body, words):
    reading = read(head, body)
    assert reading.rule is not None
    assert [words in problem.message for problem in reading.problems] == [True]


@pytest.mark.parametrize(
    ("text", "is_guard"),
    [
        ("---\nruns: x\naction: block\n", True),
        ("# Title\n\n---\nruns: x\naction: block\n---\n", True),
        ("runs: x\naction: block\n---\n", True),
        ("---\nruns: [x\nAction: 'Confirm' # why\n---", True),
        ("---\nruns: x\nactoin: block\n---", True),
        ("---\nruns: x\neffect: block\n---", True),
        ("---\nruns: x\naction block\n---", True),
        ("---\nruns: x\naction: blcok\n---", True),
        ("---\nruns: x\nacton: {message: Stop, type: block}\n---", True),
        ("---\nruns: x\nacton:\n  - notify\n  - confirm\n---", True),
        ("---\nrusn: x\naction:\n  message: m\n  type: confirm\n---", True),
        ("---\nrusn: x\naction: block\nenabled: false\n---", False),
        ("---\nrusn: x\naction: {type: notify, message: will block}\n---", False),
        ("---\nrusn: x\nwords:\n  - block\n# action: block\n---\naction: block", False),
    ],
)
def test_broken_guard(read_text, text, is_guard):
    reading = read_text(text)
    assert (reading.rule, reading.problems[0].severity, reading.broken_guard) == (None, "error", is_guard)


@pytest.mark.parametrize(
    "text",
    ["", "# Notes\n\nText: here\n\n---\n\nMore.", "Example:\n```\n---\nruns: x\n---\n```", "Tool: a hammer\n\n---\n"],
)
def test_not_a_rule(read_text, text):
    assert read_text(text) == Reading(None)


def test_messages_carry_no_terminal_escapes(read):
    assert "\x1b" not in read("runs: x\n\x1b[2J: 1\npriority: \x1b[2J").problems[0].message


def test_the_same_rule_however_it_is_saved(read_text):
    rng, clean = random.Random(2), read_text(GUARD)
    for _ in range(300):
        unit, lines = rng.choice([" ", "  ", "    ", "\t"]), []
        for line in GUARD.split("\n")[:-2]:
            line = unit * ((len(line) - len(line.lstrip())) // 2) + line.lstrip()
            line = re.sub(r"^\s*\w+:|confirm|high", lambda word: rng.choice([str.upper, str.title, str])(word[0]), line)
            lines.append(line.replace(": ", rng.choice([":", ": ", ":\t", " : "])) + rng.choice(["", "  ", " # note"]))
            lines += rng.choice([[], [], [""], ["# action: x"], ["\t # y"]]) if "---" not in line else []
        text = rng.choice(["", "\ufeff"]) + rng.choice(["", "\n", " \n\n"])
        text += "".join(line + rng.choice(["\n", "\r\n"]) for line in [*lines, "Body."])
        assert read_text(text) == clean, text


def test_any_text_gives_a_rule_or_a_located_error(read_text):
    rng = random.Random(3)
    pieces = [
        *"\n\n\n \t:-#[]{},'\"\\|>*&!?\x00\u2028\ud800é",
        "\n- ",
        "\n  ",
        ": ",
        "any",
        "not",
        "runs",
        "action",
        "\\u",
    ]
    for _ in range(4000):
        head = GUARD[4:]
        for _ in range(rng.randint(1, 4)):
            at = rng.randrange(len(head))
            head = head[:at] + "".join(rng.choices(pieces, k=rng.randint(0, 4))) + head[at + rng.choice([0, 1, 9]) :]
        reading = read_text("---\n" + head)
        assert (reading.rule is None) == any(problem.severity == "error" for problem in reading.problems), head
        assert all(1 <= problem.line <= head.count("\n") + 2 for problem in reading.problems), head


def test_a_check_may_take_1800_seconds(read, rule):
    head = "runs: git commit\naction: {{type: run, command: make lint, timeout: {}}}"
    assert rule(head.format(1800)).actions[0].timeout == 1800
    (problem,) = read(head.format(1801)).problems
    assert (problem.severity, "1 to 1800 seconds" in problem.message) == ("error", True)
