import click

from oncue.commands.invocation import Invocation, json_option
from oncue.rules.model import PRIORITIES
from oncue.session.news import located
from oncue.store.files import JsonObject
from oncue.ui.conditions import spelled
from oncue.ui.text import table
from oncue.workspace.standing import Entry

_HEADER = ("RULE", "STATE", "ACTION", "PRIORITY", "EVENTS", "FILE")
_PRIORITY_NAMES = {number: name for name, number in PRIORITIES.items()}


@click.command()
@json_option
@click.pass_obj
def command(here: Invocation, as_json: bool) -> None:
    """List the rules that apply in this folder, nearest first, and whether each is in force."""
    snapshot = here.workspace.current(thorough=True)
    rules = [_described(entry) for entry in snapshot.entries]
    if as_json:
        return here.show_json({"rules": rules, "problems": [problem._asdict() for problem in snapshot.problems]})
    rows = [_row(rule, here) for rule in rules]
    here.person.show(table(_HEADER, rows) if rows else "No rules here. `oncue new` writes one, in .agents/context/.")
    for problem in snapshot.errors:
        here.person.show(located(problem, here.workspace))
    return None


def _row(rule: JsonObject, here: Invocation) -> tuple[str, ...]:
    actions, events = ", ".join(rule["actions"]), ", ".join(rule["events"])
    return rule["name"], rule["status"], actions, rule["priority"], events, here.short(rule["file"])


def _described(entry: Entry) -> JsonObject:
    rule = entry.reading.rule or entry.in_force
    return {
        "name": entry.name,
        "file": entry.path,
        "status": entry.status,
        "trusted": entry.trusted,
        "description": rule.description if rule else "",
        "events": rule.events if rule else [],
        "actions": [action.type for action in rule.actions] if rule else [],
        "priority": _PRIORITY_NAMES[rule.priority] if rule else "",
        "match": spelled(rule.condition) if rule else "",
    }
