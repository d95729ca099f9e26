import click

from oncue.commands.invocation import Invocation, yes_option
from oncue.commands.targets import documents
from oncue.problems import Refusal
from oncue.session.approval import approve, ask_to_trust, findings_in, untrusted
from oncue.workspace.survey import reach_everything


@click.command()
@click.argument("files", nargs=-1, type=click.Path())
@yes_option
@click.pass_obj
def command(here: Invocation, files: tuple[str, ...], yes: bool) -> None:
    """Review and approve FILES: rule files, folders of them, or rule names. With none, all that are not yet approved.

    An approval is for the present text of the file and of what it includes. It lapses when the text changes.
    """
    workspace = reach_everything(here.workspace)
    entries = workspace.current().entries
    named = dict(document for typed in files for document in documents(here, entries, typed))
    wanted = list(named.items()) if files else untrusted(entries)
    if not wanted:
        return here.person.show("There is nothing to approve.")
    if yes:
        for path, findings in findings_in(workspace, wanted).items():
            for finding in findings:
                here.warn(f"{here.short(path)}: {finding}")
        approve(workspace, wanted, here.person)
    elif not here.person.present:
        here.person.show("\n".join(here.short(path) for path, _ in wanted))
        raise Refusal("Nobody can be asked here. Read the files, then run this again with --yes.")
    elif not (wanted := ask_to_trust(workspace, wanted, here.person)):
        raise Refusal("Nothing was approved.")
    return here.person.show("\n".join(f"Trusted {here.short(path)}" for path in dict(wanted)))
