"""What `replay` and `stats` share: the project, the progress bar and the three forms of the report."""

import os
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Literal

import click

from oncue.commands.invocation import Invocation
from oncue.history.replay import Project
from oncue.history.report import report_of
from oncue.history.steps import Session
from oncue.history.summary import summary_of
from oncue.history.tally import Tally
from oncue.history.transcripts import checkouts
from oncue.hosts.claude import adapter as claude
from oncue.hosts.codex import adapter as codex
from oncue.store.files import write_atomically
from oncue.ui.text import counted
from oncue.workspace.survey import reach_everything

html_option = click.option("--html", metavar="FILE", help="Also write the report as one self-contained page.")
days_option = click.option("--days", type=click.IntRange(1, 36_500), help="Only sessions used in this many days.")

TRANSLATIONS = {"claude": claude.in_pi_terms, "codex": codex.in_pi_terms}


def project_of(here: Invocation) -> Project:
    workspace = here.workspace
    return Project(tuple(checkouts(workspace)), workspace.places, workspace.project_trusted, TRANSLATIONS)


def since(days: int | None) -> float:
    return time.time() - days * 86_400 if days else float("-inf")


def page_file(here: Invocation, html: str | None) -> str | None:
    """Checked before the work starts. In `--html session.jsonl` the name was meant as the argument."""
    if html is not None and not html.lower().endswith((".html", ".htm")):
        raise click.BadParameter("Name the page to write, ending in .html.", param_hint="--html")
    return html and here.absolute(html)


@contextmanager
def progress(here: Invocation, sessions: Sequence[Session]) -> Iterator[Callable[[int], None]]:
    """Gives a function to call with the bytes read. Inside a host the screen is not ours to draw on."""
    length = sum(session.size for session in sessions)
    label = f"Reading {counted(len(sessions), 'session')}"
    hidden = here.session is not None or not sessions or not sys.stderr.isatty()
    with here.person.working(), click.progressbar(length=length, label=label, file=sys.stderr, hidden=hidden) as bar:
        yield bar.update


def present(
    here: Invocation, kind: Literal["replay", "stats"], tally: Tally, as_json: bool, page: str | None, with_text: bool
) -> None:
    report = report_of(kind, tally, reach_everything(here.workspace).current().ruleset.rules)
    for remark in tally.unread:
        here.warn(remark)
    for file, lines, first in tally.damaged:
        here.warn(f"{here.short(file)}:{first}: skipped {counted(lines, 'damaged or cut-off line')}, starting here.")
    if as_json:
        here.show_json(report)
    else:
        here.person.show(summary_of(report))
    if page:
        from oncue.history.page import page_of

        write_atomically(page, page_of(report, os.path.basename(here.workspace.top), with_text).encode())
        here.person.notify(f"Wrote {here.short(page)}.")
