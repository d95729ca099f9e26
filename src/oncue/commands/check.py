from collections.abc import Iterator

import click

from oncue.commands.invocation import Invocation, json_option
from oncue.hosts.capabilities import HOSTS, shortfalls
from oncue.hosts.installing import off_switches
from oncue.preview.examples import failures
from oncue.problems import Problem
from oncue.rules.lint import lint
from oncue.session.news import listed, located
from oncue.store.watch import Watch
from oncue.ui.text import counted
from oncue.workspace.discovery import standing_scopes, walk
from oncue.workspace.standing import WAITING, Entry
from oncue.workspace.survey import reach_everything
from oncue.workspace.workspace import Snapshot, Workspace


@click.command()
@click.option("--strict", is_flag=True, help="Also fail on a rule that is enabled but not in force.")
@click.option(
    "--host",
    type=click.Choice(list(HOSTS), case_sensitive=False),
    help="Also warn of what this host cannot do for a rule.",
)
@json_option
@click.pass_obj
def command(here: Invocation, strict: bool, host: str | None, as_json: bool) -> None:
    """Find mistakes in the rule files that apply here and in the folders below, and run their examples.

    Exits with 1 on an error.
    """
    snapshot = reach_everything(here.workspace).current()
    switched_off = off_switches.problems(here.workspace.places, here.workspace.cwd)
    problems = sorted([*_problems(snapshot, strict, host), *switched_off])
    rules = [{"name": entry.name, "file": entry.path} for entry in snapshot.entries if entry.reading.rule]
    errors = sum(problem.severity == "error" for problem in problems)
    if as_json:
        here.show_json({"rules": rules, "problems": [problem._asdict() for problem in problems]})
    else:
        counts = [counted(len(rules), "rule"), counted(errors, "error"), counted(len(problems) - errors, "warning")]
        lines = [located(problem, here.workspace) for problem in problems]
        here.person.show("\n".join([*lines, *_notes(here, snapshot), f"{', '.join(counts)}."]))
    if errors:
        raise click.exceptions.Exit(1)


def _problems(snapshot: Snapshot, strict: bool, host: str | None) -> Iterator[Problem]:
    yield from snapshot.problems
    for entry in snapshot.entries:
        yield from _advice(entry, strict)
        if rule := entry.reading.rule:
            yield from failures(rule, snapshot)
            if host and rule.enabled and host not in rule.native_to:
                for text in shortfalls(host, rule):
                    yield Problem(rule.file, 1, "warning", f"In {HOSTS[host].title}: {text}")


def _notes(here: Invocation, snapshot: Snapshot) -> Iterator[str]:
    """Neither is a fault, but each may be why a rule is missing from the count."""
    if plain := [here.short(path) for path in _plain_files(here.workspace, snapshot)]:
        yield f"Not read as rules, having no frontmatter between two lines of `---`: {listed(plain)}."
    elif not snapshot.entries:
        yield "Rules are read from .agents/context/ and .pi/context/. `oncue new` writes one."


def _plain_files(workspace: Workspace, snapshot: Snapshot) -> list[str]:
    """The Markdown files in this folder's rule folders that are not rules, and that no rule includes."""
    used = {entry.file.found.real_path for entry in snapshot.entries}
    used |= {file.real_path for entry in snapshot.entries for file in entry.expansion.files}
    scopes = [scope for scope in standing_scopes(workspace.cwd, workspace.top, workspace.places) if not scope.format]
    files = (file for scope in scopes for file in walk(scope, Watch(), []))
    return [file.path for file in files if file.real_path not in used and file.path.lower().endswith(".md")]


def _advice(entry: Entry, strict: bool) -> Iterator[Problem]:
    if entry.reading.rule and not entry.file.found.scope.format:
        yield from lint(entry.file.data.decode("utf-8-sig"), entry.reading.rule)
    if entry.waits:
        message = f"This rule waits for approval: {WAITING[entry.status]}. Review it with `oncue trust`."
        yield Problem(entry.path, 1, "error" if strict else "warning", message)
    elif strict and entry.status == "excluded":
        yield Problem(entry.path, 1, "error", "You have excluded this rule. `oncue context include` turns it on.")
    elif strict and entry.status == "replaced":
        yield Problem(entry.path, 1, "error", f"A nearer rule named `{entry.name}` replaces this one. Rename one.")
