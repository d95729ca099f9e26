import os

import click

from oncue.authoring.saving import checked, includes, slug
from oncue.authoring.sharing.form import CATEGORIES, LONGEST_ADDRESS, form_address, open_browser
from oncue.authoring.sharing.long_form import long_form
from oncue.commands.invocation import Invocation
from oncue.commands.targets import documents
from oncue.problems import Refusal
from oncue.rules.model import Rule
from oncue.security.network import network_allowed
from oncue.workspace.survey import reach_everything


@click.command()
@click.argument("rule", required=False)
@click.option("--name", help="Its name in the registry. The default is the rule's own, in kebab-case.")
@click.option("--description", help="One line about it. The default is the rule's own.")
@click.option("--author", help="Your GitHub handle.")
@click.option("--category", type=click.Choice(CATEGORIES, case_sensitive=False), help="Where the registry lists it.")
@click.option("--tags", help="Separated by commas.")
@click.option("--no-browser", is_flag=True, help="Only print the address.")
@click.pass_obj
def command(here: Invocation, /, rule: str | None, no_browser: bool, **given: str) -> None:
    """Check RULE, a name or a file, and open the community registry's form with it filled in.

    Opening the form shows the rule to GitHub. Nothing is published until you submit it there.
    """
    address = _filled_form(here, _named(here, rule), given) if rule else form_address({})
    here.person.show(f"The submission form: {address}")
    if no_browser:
        return
    if not network_allowed():
        here.warn("NMA_NETWORK=0 forbids using the network, so the form was not opened.")
        return
    with here.person.working():
        opened = open_browser(address)
    if not opened:
        here.warn("No browser could be opened. Open the address yourself.")


def _named(here: Invocation, typed: str) -> Rule:
    entries = reach_everything(here.workspace).current().entries
    found = documents(here, entries, typed)
    if len(found) != 1:
        raise Refusal(f"{typed} means {len(found)} files. Give the path of one.")
    [(path, data)] = found
    name = os.path.splitext(os.path.basename(path))[0]
    # A loaded rule's document also holds the files that it includes, which are not the user's to send unawares.
    data, name = next(((entry.file.data, entry.file.name) for entry in entries if entry.path == path), (data, name))
    rule, warnings = checked(data, here.short(path), name)
    if files := includes(rule):
        here.warn(f"The files that it includes are not shared with it: {files}. Copy in what others need.")
    for warning in warnings:
        here.warn(str(warning))
    return rule


def _filled_form(here: Invocation, rule: Rule, given: dict[str, str]) -> str:
    name, description = slug(given["name"] or rule.name), given["description"] or rule.description
    if not name:
        raise Refusal("The registry's names are ASCII letters, digits and hyphens. Give one with --name.")
    try:
        text, notes = long_form(rule._replace(name=name, description=description))
    except Refusal as refusal:
        reason = "The community registry holds the long form of No More Agents Dot MD, which cannot express this rule."
        raise Refusal(f"{reason}\n{refusal}\nA registry of your team's own takes the rule as it is.") from refusal
    here.person.show(text)
    for note in notes:
        here.warn(note)
    fields = {**given, "name": name, "description": description, "title": f"New context file: {name}"}
    if len(address := form_address(fields | {"content": text})) <= LONGEST_ADDRESS:
        return address
    here.warn('The rule is too long for an address. Paste its text into the form\'s field "The context file".')
    return form_address({key: (value or "")[:150] for key, value in fields.items()})
