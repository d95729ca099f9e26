"""Each of oncue's commands in Pi, through the installed bridge. `inspector` has /context on a terminal."""

import json
import time
from functools import partial

from bench.scaled import table
from bench.scaled.lines import INSTALLED, LINES, filled, require_every_command
from bench.scaled.project import projects
from bench.scaled.relay import context_files, to_pi

ROWS = {
    "/context": '"select","Context: ',
    "/context-include:status": LINES["context includes"],
    "/model-agents": LINES["context model"],
    "/bot": "Which bot",
    "/bot list": LINES["bot list"],
    "/bot bot-1": "switchTo",
    "/bot edit bot-1": '"editor"',
    "/nma list": LINES["list"],
    # In Pi, `/bot edit` takes the place of `oncue bot edit`.
    **{f"/oncue {line}": proof for line, proof in LINES.items() if not line.startswith("bot edit")},
}
_NO_ERROR = r'\A(?!.*,"error"\])'


def run(corpus):
    require_every_command()
    with projects(corpus, *INSTALLED) as both, to_pi(both) as relays:
        for relay in relays:
            table.require_rows("commands in Pi", _offered(relay), (line.split()[0] for line in ROWS))
        table.session_heading("Pi's commands")
        for line, proof in ROWS.items():
            table.session_row(line, f"{_NO_ERROR}.*{proof}", partial(_attempt, line), relays)


def _offered(relay):
    calls = json.loads(relay.send("start", commands=[], tools=[]).output)["calls"]
    return [f"/{command['name']}" for name, *arguments in calls if name == "offer" for command in arguments[0]]


def _attempt(line, relay):
    project = relay.project
    # The server writes its cache after a reply. One more answer shows that it has finished.
    relay.send("ping")
    if project.checkpoint.restore():
        # The server takes in what was put back before the clock starts. A file just written counts as still changing.
        time.sleep(0.05)
        relay.send("input", text="", source="interactive")
    name, _, arguments = filled(line, project).removeprefix("/").partition(" ")
    return relay.send("command", name=name, arguments=arguments, files=context_files(project), newTurn=True)
