import click

from oncue.commands.history_reports import days_option, html_option, page_file, present, progress, project_of, since
from oncue.commands.invocation import Invocation, json_option
from oncue.history import transcripts
from oncue.history.journalled import priceable, tally_of
from oncue.store.journal import Journal


@click.command()
@days_option
@html_option
@json_option
@click.pass_obj
def command(here: Invocation, days: int | None, html: str | None, as_json: bool) -> None:
    """Show what really fired in this project's sessions, from the journal."""
    page, project = page_file(here, html), project_of(here)
    firings = Journal(here.warn).history(project.checkouts, since(days))
    if not firings and not as_json:
        period = " in that time" if days else ""
        return here.person.show(f"No rule has fired here{period}. `oncue replay` shows what would have fired.")
    sessions = priceable(transcripts.sessions_of(transcripts.found_for(here.workspace, here.warn)), firings)
    with progress(here, sessions) as advance:
        tally = tally_of(firings, project, sessions, advance)
    return present(here, "stats", tally, as_json, page, with_text=False)
