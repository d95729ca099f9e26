import os

import click

from oncue.commands.invocation import Invocation, json_option
from oncue.security.network import network_allowed
from oncue.security.urlhaus import UrlHaus
from oncue.store.files import JsonObject
from oncue.ui.text import counted, table
from oncue.workspace.standing import Entry


@click.command()
@json_option
@click.pass_obj
def command(here: Invocation, as_json: bool) -> None:
    """Show each rule file's scan level, state and trust, and whether the barrier is on."""
    snapshot = here.workspace.current(thorough=True)
    files = [_described(entry) for entry in snapshot.entries]
    urlhaus = UrlHaus(os.environ).enabled
    if as_json:
        return here.show_json({"files": files, "barrier": snapshot.barrier, "urlhaus": urlhaus})
    rows = [
        (here.short(file["file"]), file["level"], file["status"], "yes" if file["trusted"] else "no") for file in files
    ]
    lines = [table(("FILE", "SCAN", "STATE", "TRUSTED"), rows) if rows else "No rules here.", ""]
    if snapshot.barrier:
        lines.append("Barrier: on, since a rule in force is not trusted. `oncue trust` reviews such files.")
    else:
        lines.append("Barrier: off, since no rule in force is untrusted.")
    lines.append(f"URLhaus: {_urlhaus_state(urlhaus)}.")
    if findings := sum(len(file["findings"]) for file in files):
        lines.append(f"`oncue scan` shows the {counted(findings, 'finding')}.")
    return here.person.show("\n".join(lines))


def _described(entry: Entry) -> JsonObject:
    level, findings = entry.scan
    return {
        "file": entry.path,
        "level": level,
        "status": entry.status,
        "trusted": entry.trusted,
        "findings": [finding._asdict() for finding in findings],
    }


def _urlhaus_state(enabled: bool) -> str:
    if enabled:
        return "asked about public hosts while the barrier is on"
    return "off. NMA_URLHAUS_KEY turns it on" if network_allowed() else "off, since NMA_NETWORK is 0"
