import click

from oncue.commands.history_reports import days_option, html_option, page_file, present, progress, project_of, since
from oncue.commands.invocation import Invocation, json_option
from oncue.history import transcripts
from oncue.history.batch import replay_all
from oncue.problems import Refusal
from oncue.session.news import listed, located


@click.command()
@click.argument("sessions", nargs=-1)
@click.option("--host", type=click.Choice(list(transcripts.FORMATS)), help="Only this host's sessions.")
@days_option
@html_option
@click.option("--with-text", is_flag=True, help="Quote prompts, commands and paths in the page.")
@json_option
@click.pass_obj
def command(
    here: Invocation,
    sessions: tuple[str, ...],
    host: str | None,
    days: int | None,
    html: str | None,
    with_text: bool,
    as_json: bool,
) -> None:
    """Run today's rules over past sessions of Pi, Claude Code and Codex. Nothing is executed.

    SESSIONS are session files or folders of them. Without any, this project's own are found.
    """
    page = page_file(here, html)
    if with_text and not page:
        raise click.UsageError("--with-text applies to the page. Add --html FILE.")
    paths = [here.absolute(name) for name in sessions]
    found = transcripts.named(paths, here.warn) if paths else transcripts.found_for(here.workspace, here.warn)
    if not found:
        raise Refusal("No session of Pi, Claude Code or Codex was found for this project. Name a session file.")
    start = since(days)
    of_host = transcripts.sessions_of(one for one in found if host in (None, one.host))
    chosen = [session for session in of_host if any(one.modified >= start for one in session.recordings)]
    if not chosen:
        raise Refusal("--host or --days leaves out every session. Widen it.")
    _warn_of_missing_rules(here)
    with progress(here, chosen) as advance:
        tally = replay_all(project_of(here), chosen, advance)
    present(here, "replay", tally, as_json, page, with_text)


def _warn_of_missing_rules(here: Invocation) -> None:
    snapshot = here.workspace.current(thorough=True)
    for error in snapshot.errors:
        here.warn(located(error, here.workspace))
    if waiting := [entry.name for entry in snapshot.entries if entry.waits]:
        here.warn(f"Not in full force, here as in a session, until `oncue trust` approves them: {listed(waiting)}.")
