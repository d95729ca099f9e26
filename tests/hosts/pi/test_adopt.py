"""Other tools' rules, as the model gets them."""

from tests.support.model import bash
from tests.support.request import assert_each_extends_the_last
from tests.support.sandbox import rule_text

TEXT = "Prices are in cents."


def read(path):
    return "read", {"path": path}


def test_always_on_text_is_in_every_request_once_however_many_tools_have_it(pi, box):
    box.write(".cursor/rules/money.mdc", rule_text("alwaysApply: true", TEXT))
    box.write(".claude/rules/money.md", TEXT + "\r\n")
    box.write(".github/instructions/money.instructions.md", rule_text("applyTo: '**/*.py'", TEXT))
    box.write("a.py", "")
    box.oncue("adopt", "--yes", check=True)
    with pi.rpc() as rpc:
        rpc.prompt("one")
        rpc.prompt("two")
        rpc.compact()
        rpc.prompt("three")
    pi.print("four", steps=[read("a.py")], args=["--continue"])
    assert [request.count(TEXT) for request in pi.model.requests] == [1] * 5


def test_a_copy_of_agents_md_is_not_sent_again(pi, box):
    box.write("AGENTS.md", TEXT)
    box.write(".kiro/steering/money.md", TEXT)
    box.oncue("adopt", "--yes", check=True)
    assert pi.print("go").requests[0].count(TEXT) == 1


def test_the_index_leads_to_the_file_and_a_nested_one_keeps_the_cache(pi, box):
    box.write(".cursor/rules/money.mdc", rule_text("description: Handling money", TEXT))
    box.write(".kiro/steering/money.md", rule_text("inclusion: auto\ndescription: Money again", TEXT))
    box.write("web/.cursor/rules/forms.mdc", rule_text("description: Building forms", "Label inputs."))
    box.write("web/a.ts", "")
    box.write("src/a.py", "")
    box.oncue("adopt", "--yes", check=True)
    steps = [read("../.cursor/rules/money.mdc"), read("../web/a.ts")]
    requests = pi.print("go", "on", steps=steps, cwd="src").requests
    assert "- ../.cursor/rules/money.mdc: Handling money" in requests[0].system
    assert "Money again" not in requests[0].system
    assert [request.count(TEXT) for request in requests] == [0, 1, 1, 1]
    assert [request.count("../web/.cursor/rules/forms.mdc: Building forms") for request in requests] == [0, 0, 1, 1]
    assert_each_extends_the_last(requests)


def test_hookify_blocks_and_its_warning_reaches_the_model(pi, box):
    box.write(".claude/hookify.wall.local.md", rule_text("event: bash\npattern: touch\\s+banned\naction: block", "No."))
    box.write(".claude/hookify.note.local.md", rule_text("event: bash\npattern: touch fine", TEXT))
    box.oncue("adopt", "--yes", check=True)
    requests = pi.print("go", steps=[bash("touch banned"), bash("touch fine")]).requests
    assert [(box.project / name).exists() for name in ("banned", "fine")] == [False, True]
    assert [request.count(TEXT) for request in requests] == [0, 0, 1]


def test_adopting_and_stopping_apply_to_a_running_session(pi, box):
    box.write(".claude/rules/money.md", TEXT)
    with pi.rpc() as rpc:
        rpc.prompt("one")
        box.oncue("adopt", "--yes", check=True)
        rpc.prompt("two")
        box.oncue("adopt", "--stop", check=True)
        rpc.prompt("three")
    assert [request.count(TEXT) for request in pi.model.requests] == [0, 1, 0]
