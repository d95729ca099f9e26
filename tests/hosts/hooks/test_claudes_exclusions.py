"""Excluded files in Claude Code, which loads its own instruction files."""

from tests.support.hosts.fixtures import on


@on("claude")
def test_exclusions_keep_claude_from_loading_a_file_and_leave_its_settings_as_they_were(host, box):
    settings = box.home / ".claude/settings.json"
    settings.write_text(settings.read_text().replace("{", '{"claudeMdExcludes": ["**/old/*.md"],', 1))
    before = settings.read_text()
    files = [box.write("a (1) [x]/CLAUDE.md", "Noisy advice.\n"), box.write("a (1) [x]/more.md", "Noisy extra.\n")]
    box.write("a (1) [x]/CLAUDE.local.md", "Good advice.\n\n@./more.md\n")
    box.oncue("context", "exclude", *files, cwd="a (1) [x]", check=True)
    (request,) = host.run("go", cwd="a (1) [x]").requests
    assert [request.count(text) for text in ("Noisy advice.", "Noisy extra.", "Good advice.")] == [0, 0, 1]
    box.oncue("context", "include", *files, cwd="a (1) [x]", check=True)
    assert settings.read_text() == before


@on("claude")
def test_a_file_is_excluded_under_the_name_of_its_link(host, box):
    box.write("AGENTS.md", "Noisy advice.\n")
    read = host.read(box.write("pkg/a.txt", "text\n"))
    (box.project / "CLAUDE.md").symlink_to("AGENTS.md")
    (box.project / "pkg/CLAUDE.md").symlink_to("../AGENTS.md")
    (box.project / "imported.md").symlink_to("AGENTS.md")
    box.write("CLAUDE.local.md", "@./imported.md\n")
    box.oncue("context", "exclude", "AGENTS.md", check=True)
    assert host.run("go", steps=[read]).requests[-1].count("Noisy advice.") == 0
    box.oncue("context", "include", "AGENTS.md", check=True)
    assert "claudeMdExcludes" not in (box.home / ".claude/settings.json").read_text()


def test_a_link_made_after_the_exclusion_brings_a_warning(hooks, box):
    box.oncue("install", "claude", check=True)
    box.oncue("context", "exclude", box.write("AGENTS.md", "Noisy advice.\n"), check=True)
    (box.project / "CLAUDE.md").symlink_to("AGENTS.md")
    assert "is excluded, but" in hooks.send("SessionStart")["systemMessage"]
    read = {"tool_name": "Read", "tool_input": {"file_path": str(box.write("pkg/a.txt", ""))}}
    (box.project / "pkg/CLAUDE.md").symlink_to("../AGENTS.md")
    assert "pkg/CLAUDE.md" in hooks.send("PostToolUse", **read)["systemMessage"]
