from tests.authoring.convert.sample import AGENTS, snapshot
from tests.support.model import bash


def test_a_converted_section_leaves_the_system_prompt_and_holds_the_write_that_it_governs(pi, box):
    box.write("AGENTS.md", AGENTS)
    box.oncue("convert", "--yes", check=True)
    write = ("write", {"path": "db/migrations/2.sql", "content": "select 1;"})
    first, second = pi.print("Store the colour too.", steps=[write]).requests
    assert "migrations.md" in first.system
    assert "append-only" not in first.text
    assert "append-only" in second.text
    assert "Invoices" not in second.text
    assert not (box.project / "db/migrations/2.sql").exists()


def test_convert_asks_and_then_has_the_agent_refine_the_triggers(pi, box):
    box.write("AGENTS.md", AGENTS)
    with pi.rpc(answers=[True, True], steps=[bash("oncue check")]) as rpc:
        rpc.prompt("/oncue convert")
        rpc.wait_settled(1)
        plan, guards = rpc.dialogs
    assert "tokens before" in plan["message"]
    assert "git push --force" in guards["message"]
    assert "enabled: true" in (box.project / ".agents/context/never-git-push-force.md").read_text()
    assert "Prove your edits with `oncue check`" in pi.model.requests[0].text
    assert "5 rules, 0 errors" in pi.model.requests[-1].tool_results[-1]


def test_declining_writes_nothing_and_starts_no_run(pi, box):
    box.write("AGENTS.md", AGENTS)
    with pi.rpc(answers=[False]) as rpc:
        rpc.prompt("/oncue convert")
        assert "Nothing was written." in rpc.notices[-1]
    assert snapshot(box) == {"AGENTS.md": AGENTS.encode()}
    assert not pi.model.requests
