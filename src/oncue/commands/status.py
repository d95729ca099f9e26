import time
from collections import Counter

import click

from oncue.commands.invocation import Invocation, json_option
from oncue.hosts.installing import off_switches
from oncue.session.news import located, summary
from oncue.store.journal import Firing, Journal
from oncue.ui.text import counted, table


@click.command()
@click.option("--last", default=20, show_default=True, type=click.IntRange(1), help="How many firings to list.")
@json_option
@click.pass_obj
def command(here: Invocation, last: int, as_json: bool) -> None:
    """Show what fired in this session or, from a shell, in the project's latest one."""
    workspace = here.workspace
    snapshot = workspace.current(thorough=True)
    firings = Journal(here.warn).read(workspace.top, here.session)
    switched_off = off_switches.problems(workspace.places, workspace.cwd)
    if as_json:
        problems = [problem._asdict() for problem in [*snapshot.problems, *switched_off]]
        return here.show_json({"fired": [firing._asdict() for firing in firings], "problems": problems})
    faults = [located(problem, workspace) for problem in [*snapshot.errors, *switched_off]]
    lines = [f"{summary(snapshot) or 'There are no rules here'}.", *faults]
    return here.person.show("\n".join([*lines, _report(firings, last) if firings else "Nothing has fired."]))


def _report(firings: list[Firing], last: int) -> str:
    totals = Counter(f"{firing.action} {firing.outcome}" for firing in firings)
    tokens = sum(firing.tokens for firing in firings)
    rows = [
        (time.strftime("%H:%M:%S", time.localtime(f.time)), f.rule, f.action, f.outcome, f.tool or f.event, f.patterns)
        for f in firings[-last:]
    ]
    tally = ", ".join(f"{name}: {number}" for name, number in totals.items())
    listing = table(("TIME", "RULE", "ACTION", "OUTCOME", "ON", "MATCHED BY"), rows)
    return f"{counted(len(firings), 'firing')} ({tally}). About {counted(tokens, 'token')} sent.\n\n{listing}"
