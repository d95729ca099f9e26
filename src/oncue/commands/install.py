import click

from oncue.commands.invocation import Invocation
from oncue.hosts.installing.installers import HOSTS, for_each, installer
from oncue.problems import Refusal


@click.command()
@click.argument("hosts", nargs=-1, type=click.Choice(HOSTS, case_sensitive=False))
@click.option("--yes", "-y", is_flag=True, help="Unregister the extensions that oncue replaces, without asking.")
@click.pass_obj
def command(here: Invocation, hosts: tuple[str, ...], yes: bool) -> None:
    """Register oncue for this user with the named hosts, or with each one found. It is safe to run again."""
    places = here.workspace.places
    chosen = hosts or [host for host in HOSTS if installer(host).is_present(places)]
    if not chosen:
        raise Refusal(f"No coding agent was found. Install one first, or name it: {', '.join(HOSTS)}.")
    for_each(chosen, lambda host: host.install(places, here.person, yes))
