import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from oncue.engine.events import Event
from oncue.engine.ruleset import RuleSet
from oncue.rules.formats.catalogue import FORMATS
from oncue.rules.formats.modes import is_always
from oncue.rules.formats.reader import read_adopted
from oncue.workspace.calls import describe


def read(format, head, body="Text."):
    text = body if head is None else f"---\n{head}\n---\n{body}\n"
    return read_adopted(format, text, file="/p/style", name=f"{format}:style", root="/p")


def mode(rule):
    if is_always(rule):
        return "always"
    if rule.events == ("tool_call",):
        return [pattern.text for pattern in rule.condition.patterns]
    return "indexed" if rule.indexed else "named"


def fires(rule, tool="", text="", **arguments):
    event = Event("tool_call" if tool else "before_agent_start", "/p", text, tool, arguments)
    rules = RuleSet([rule] if rule.enabled else [], {}, "/home/u")
    return bool(rules.on(event.name).match(event, describe(event, rules)))


@pytest.mark.parametrize(
    ("format", "head", "expected"),
    [
        ("cursor", "description: d\nglobs: *.py\nalwaysApply: true", "always"),
        ("cursor", "description: Style: short\nglobs: *.py, web/**/*.{ts,tsx}", ["*.py", "web/**/*.{ts,tsx}"]),
        ("cursor", 'globs: ["a/**", "b, c"]', ["a/**", "b", "c"]),
        ("cursor", "description: [Draft]\nglobs: \nalwaysApply: false", "indexed"),
        ("cursor", "description:\nglobs: []\nalwaysApply:", "named"),
        ("cursor", None, "named"),
        ("claude", None, "always"),
        ("claude", "description: d", "always"),
        ("claude", "paths:\n  - **/*.ts\n  - 'lib/**'", ["**/*.ts", "lib/**"]),
        ("copilot", "applyTo: '**'", "always"),
        ("copilot", "applyTo: '**, !docs/**'", ["**", "!docs/**"]),
        ("copilot", "applyTo: '**/*.go,**/go.mod'\nexcludeAgent: code-review", ["**/*.go", "**/go.mod"]),
        ("copilot", "description: d", "indexed"),
        ("copilot", None, "named"),
        ("kiro", None, "always"),
        ("kiro", "inclusion: fileMatch\nfileMatchPattern: ['*.ts', '*.tsx']", ["*.ts", "*.tsx"]),
        ("kiro", "inclusion: auto\nname: api\ndescription: d", "indexed"),
        ("kiro", "inclusion: manual\ndescription: d", "named"),
    ],
)
def test_modes(format, head, expected):
    rule, problems, _ = read(format, head)
    assert (mode(rule), rule.body, problems) == (expected, "Text.", ())
    assert rule.native_to == (("claude",) if format == "claude" else ())


@pytest.mark.parametrize(
    ("format", "head", "expected"),
    [
        ("claude", "globs: '*.cs'", ["*.cs"]),
        ("claude", "paths: 'src/@(a|b)/**'", "named"),
        ("claude", "paths: ['lib/**', 'src/@(a|b)/**']", ["lib/**"]),
        ("claude", "paths: ['src/**', '!src/@(a|b)/**']", "named"),
        ("cursor", "globs: '!docs/**'", "named"),
        ("copilot", "applyTo: '**'\nexcludeAgent: coding-agent", "named"),
        ("kiro", "fileMatchPattern: '*.ts'", ["*.ts"]),
    ],
)
def test_what_oncue_lacks_is_a_warning_and_never_widens(format, head, expected):
    rule, problems, _ = read(format, head)
    assert (mode(rule), {problem.severity for problem in problems}) == (expected, {"warning"})


@pytest.mark.parametrize(
    ("format", "head", "body", "complaint"),
    [
        ("claude", "path: src/**", "Text.", "Did you mean `paths`?"),
        ("claude", None, "# Title\n---\npaths: src/**\n---\nText.", "not at the top"),
        ("claude", None, "---\npaths: src/**\nText.", "never closed"),
        ("kiro", "inclusion: fileMatch", "Text.", "names no files"),
        ("kiro", "inclusion: manuel", "Text.", "Did you mean `manual`?"),
        ("cursor", "alwaysApply: maybe", "Text.", "`true` or `false`"),
    ],
)
def test_a_mistake_does_not_become_an_always_on_rule(format, head, body, complaint):
    rule, (problem,), _ = read(format, head, body)
    assert (rule, problem.severity, complaint in problem.message) == (None, "error", True)


def test_a_mention_is_the_whole_name():
    rule = read("cursor", None).rule
    prompts = ["@style", "use @Style.mdc, please", "me@style.invalid", "@style-guide", "@style/core", "style"]
    assert [prompt for prompt in prompts if fires(rule, text=prompt)] == prompts[:2]
    assert fires(read("kiro", "inclusion: manual").rule, text="follow #style")


def hookify(event, *conditions):
    lines = "".join(f"\n  - field: {f}\n    operator: {o}\n    pattern: {p}" for f, o, p in conditions)
    rule, problems, _ = read("hookify", f"event: {event}\naction: block\nconditions:{lines}")
    assert problems == ()
    return rule


@pytest.mark.parametrize(
    ("pattern", "hit", "miss"),
    [
        (r"rm\s+-rf", "cd a && RM -rf b", "rm b"),
        (r'"\bmkfs\b"', "mkfs x", "mkfsx"),
        (r"[xy]", "ax", "ab"),
        (r"""["']sudo""", "sh -c 'sudo ls'", "ls sudo"),
        (r"echo #now", "echo #now", "echo"),
        (r"\A(?P<w>\w+) (?P=w)\Z", "go go", "go on"),
        (r"^ab{,2}c[]]", "ac]", "abbbc]"),
        (r"(?s)echo.+END", "echo 'a\nend'", "echo a"),
    ],
)
def test_a_hookify_pattern_means_what_python_says(pattern, hit, miss):
    rule, problems, _ = read("hookify", f"name: wall\nevent: bash\npattern: {pattern}\naction: block")
    assert (rule.name, rule.is_guard, problems) == ("hookify:wall", True, ())
    assert (fires(rule, "bash", command=hit), fires(rule, "bash", command=miss)) == (True, False)


def test_a_hookify_file_guard_covers_every_way_to_write():
    rule = hookify("file", ("file_path", "regex_match", r"\.env$|credentials"))
    assert fires(rule, "write", path="app/.ENV", content="")
    assert fires(rule, "bash", command="cd /srv && echo x > credentials/a")
    assert fires(rule, "apply_patch", input="*** Begin Patch\n*** Add File: .env\n+x\n*** End Patch")
    assert not fires(rule, "read", path=".env")
    assert not fires(rule, "write", path=".envrc", content="credentials")


def test_hookify_conditions_all_hold_and_literals_keep_their_case():
    rule = hookify("file", ("file_path", "ends_with", ".ts"), ("new_text", "contains", "eval("))
    cases = [("a.ts", "eval(x)"), ("a.ts", "EVAL(x)"), ("a.js", "eval(x)")]
    assert [fires(rule, "write", path=path, content=content) for path, content in cases] == [True, False, False]


def test_a_hookify_condition_may_stand_on_one_line():
    rule = read("hookify", "conditions:\n  - field: command, operator: regex_match, pattern: a{2,3}b").rule
    assert (fires(rule, "bash", command="aab"), fires(rule, "bash", command="ab")) == (True, False)


def test_not_contains_holds_only_for_a_call_that_has_the_field():
    rule = hookify("file", ("new_text", "not_contains", "Licence"))
    assert fires(rule, "write", path="a", content="x")
    assert not fires(rule, "edit", path="a", oldText="Licence\nx", newText="Licence\ny")
    assert not fires(rule, "read", path="a")
    rule = hookify("bash", ("command", "not_contains", "--dry-run"))
    assert (fires(rule, "bash", command="ls"), fires(rule, "read", path="a")) == (True, False)


@pytest.mark.parametrize(
    "head",
    [
        "event: stop\npattern: .*",
        "event: bash",
        "event: bash\npattern: (?>a)b",
        "event: file\nconditions:\n- {field: new_text, pattern: a}\n- {field: old_text, pattern: b}",
        "event: file\nconditions:\n- {field: command, pattern: a}",
        "event: file\nconditions:\n- {field: file_path, pattern: ^src/}",
    ],
)
def test_a_hookify_rule_that_oncue_cannot_follow_is_off_and_says_why(head):
    rule, (problem,), _ = read("hookify", f"{head}\naction: block")
    assert (rule.enabled, problem.severity) == (False, "warning")
    assert problem.message.startswith("This rule is off in oncue.")


@pytest.mark.parametrize(
    "head", ["pattern: rm (\naction: block", "pattern: rm\naction: blok", "patern: rm\naction: block"]
)
def test_a_broken_hookify_guard_is_known_as_one(head):
    assert read("hookify", f"event: bash\n{head}").broken_guard


@pytest.mark.parametrize(
    ("operator", "pattern", "hit", "miss"),
    [
        ("regex_match", r"migrations/\d+_\w+\.sql$", "db/migrations/012_a.SQL", "db/migrations/a_b.sql"),
        ("regex_match", r"\bkey\b", "a/key.pem", "a/monkey.pem"),
        ("regex_match", r"\.env(?!\.example)", ".env.local", ".env.example"),
        ("regex_match", r"(?<!_test)\.go$", "a.go", "a_test.go"),
        ("regex_match", "^/p/etc/", "etc/a", "a/p/etc/b"),
        ("contains", "!a", "b!a", "ba"),
        ("not_contains", "/tests/", "a", "tests/a"),
    ],
)
def test_a_hookify_path_pattern_is_tried_on_each_absolute_path(operator, pattern, hit, miss):
    rule = hookify("file", ("file_path", operator, pattern))
    assert [fires(rule, "write", path=path, content="") for path in (hit, miss)] == [True, False]
    assert [fires(rule, "bash", command=f"touch {miss} {path}") for path in (hit, miss)] == [True, False]


def test_a_hookify_path_and_text_speak_of_the_same_file():
    rule = hookify("file", ("file_path", "regex_match", r"v\d+\.ts$"), ("new_text", "contains", "eval"))
    assert fires(rule, "bash", command="echo a > a.ts; echo eval > v1.ts")
    assert not fires(rule, "bash", command="echo eval > a.ts; echo a > v1.ts")


def test_a_hookify_file_guard_fires_on_what_cannot_be_followed():
    rule = hookify("file", ("file_path", "regex_match", r"/\.env$"))
    assert (fires(rule, "bash", command="$X .env"), fires(rule, "bash", command="$X a.txt")) == (True, False)
    # Neither folder can be listed, and only the first holds the project.
    assert (fires(rule, "bash", command="rm -r /p"), fires(rule, "bash", command="rm -r /p/a")) == (True, False)
    rule = hookify("file", ("file_path", "starts_with", "/p/vendor/"))
    assert (fires(rule, "bash", command="rm -r vendor"), fires(rule, "bash", command="rm -r vendors")) == (True, False)


LINES = ["globs", "paths", "applyTo", "inclusion", "pattern", "event", "conditions", "  - field", "action", "name"]


@settings(derandomize=True, deadline=None)
@given(
    st.sampled_from(list(FORMATS)), st.dictionaries(st.sampled_from(LINES), st.text("a*[]{}(,:'\"\\!# ", max_size=6))
)
def test_any_file_gives_a_rule_or_a_reason(format, fields):
    rule, problems, _ = read(format, "\n".join(f"{key}: {value}" for key, value in fields.items()))
    assert (rule is None) == any(problem.severity == "error" for problem in problems)
