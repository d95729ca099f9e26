import click

from oncue.commands.invocation import Invocation, json_option
from oncue.hosts.doctor.examination import examine
from oncue.hosts.doctor.findings import Finding
from oncue.hosts.installing.installers import HOSTS, installer
from oncue.session.news import located


@click.command()
@click.argument("hosts", nargs=-1, type=click.Choice(HOSTS, case_sensitive=False))
@json_option
@click.pass_obj
def command(here: Invocation, hosts: tuple[str, ...], as_json: bool) -> None:
    """Test the path from each host to the rules. Exits with 1, and names the fix, where it is broken."""
    workspace = here.workspace
    chosen = hosts or [host for host in HOSTS if installer(host).is_installed(workspace.places)]
    with here.person.working():
        findings = [(host, finding) for host in chosen for finding in examine(host, workspace.places, workspace.cwd)]
    if not chosen:
        findings.append(("hosts", Finding(False, "oncue is installed in a coding agent", "Run `oncue install`.")))
    errors = [located(error, workspace) for error in workspace.current(thorough=True).errors]
    findings.append(("rules", Finding.of(not errors, "the files here have no errors", "\n      ".join(errors))))
    if as_json:
        here.show_json([{"part": part, **finding._asdict()} for part, finding in findings])
    else:
        here.person.show("\n".join(_line(part, finding) for part, finding in findings))
    if not all(finding.ok for _, finding in findings):
        raise click.exceptions.Exit(1)


def _line(part: str, finding: Finding) -> str:
    if finding.ok:
        return f"ok    {part}: {finding.check}"
    return f"FAIL  {part}: expected that {finding.check}\n      {finding.fix}"
