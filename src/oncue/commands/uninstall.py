import click

from oncue.commands.invocation import Invocation
from oncue.hosts.installing.installers import HOSTS, for_each, installer


@click.command()
@click.argument("hosts", nargs=-1, type=click.Choice(HOSTS, case_sensitive=False))
@click.pass_obj
def command(here: Invocation, hosts: tuple[str, ...]) -> None:
    """Undo `oncue install` for the named hosts, or for all. Rules, approvals and settings are kept."""
    places = here.workspace.places
    installed = [host for host in hosts or HOSTS if installer(host).is_installed(places)]
    for_each(installed, lambda host: host.uninstall(places, here.person))
    if not installed:
        here.person.show(f"oncue is not installed in {' or '.join(hosts) or 'any host'}, so nothing was changed.")
