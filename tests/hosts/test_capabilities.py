import pytest

from oncue.hosts.capabilities import shortfalls
from oncue.rules.reader import read_rule
from scripts.host_table import PAGE, updated
from tests.support.sandbox import rule_text


def test_the_table_in_the_docs_is_up_to_date():
    page = PAGE.read_text(encoding="utf-8")
    assert "| `confirm` |" in page
    assert page == updated(page), "Run `python -m scripts.host_table`."


@pytest.mark.parametrize(
    ("frontmatter", "body", "host", "expected"),
    [
        ("runs: git push\naction: block", "", "codex", None),
        ("runs: git push\naction: confirm", "", "claude", None),
        ("runs: git push\naction: confirm", "", "codex", "oncue allow"),
        ("not: {failed: true}\nevents: tool_result", "Text.", "codex", "`failed` never holds"),
        ("events: user_bash\nruns: rm\naction: block", "", "gemini", "`!` commands"),
        ("events: session_before_fork\naction: confirm", "", "claude", "forking"),
        ("words: deploy", "word " * 3000, "claude", "over 9,800 characters"),
        ("words: deploy", "word " * 3000, "pi", None),
    ],
    ids=range(8),
)
def test_shortfalls_name_what_a_rule_loses_in_a_host(frontmatter, body, host, expected):
    rule = read_rule(rule_text(frontmatter, body), file="/it.md", name="it", root="/", home="/home").rule
    assert [expected in text for text in shortfalls(host, rule)] == ([True] if expected else [])
