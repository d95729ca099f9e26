import click

from oncue.commands.invocation import Invocation
from oncue.session.news import located, summary


@click.command()
@click.pass_obj
def command(here: Invocation) -> None:
    """Read every rule file again. Changes apply by themselves from the next event, so this is seldom needed."""
    here.workspace.forget()
    snapshot = here.workspace.current()
    errors = [located(problem, here.workspace) for problem in snapshot.errors]
    here.person.show("\n".join([*errors, f"Reloaded: {summary(snapshot) or 'there are no rules here'}."]))
