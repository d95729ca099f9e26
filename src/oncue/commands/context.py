import os

import click

from oncue.commands import context_reports as reports
from oncue.commands.invocation import Invocation, json_option
from oncue.commands.targets import named
from oncue.hosts.installing.exclusions import switch_files
from oncue.instructions.discovery import pi_context_files
from oncue.instructions.items import ContextFile, Item
from oncue.preview.inventory import inclusions, inventory
from oncue.problems import Refusal
from oncue.session.ports import FreshConversation
from oncue.store.exclusions import read_exclusions
from oncue.store.files import read_json
from oncue.workspace.survey import reach_everything

_paths_argument = click.argument("paths", nargs=-1, required=True, type=click.Path())


@click.group(invoke_without_command=True)
@json_option
@click.pass_context
def command(ctx: click.Context, as_json: bool) -> None:
    """List the instruction files and rules that can reach the model, and what each costs."""
    if ctx.invoked_subcommand is None:
        here: Invocation = ctx.obj
        problems = here.workspace.assembler.assemble(_loaded(here), _model(here)).problems
        reports.show_items(here, _items(here), problems, as_json)


@command.command()
@_paths_argument
@click.pass_obj
def exclude(here: Invocation, paths: tuple[str, ...]) -> None:
    """Keep these files or named rules, and what they include, from the model."""
    files = [_file(here, typed) for typed in paths]
    for file in files:
        if not os.path.isfile(file):
            raise Refusal(f"{here.short(file)} is not a file or a rule's name. `oncue context` lists the files.")
    switch_files(here.workspace.places, files, (), here.warn)
    here.person.show("\n".join(f"Excluded {here.short(file)}" for file in files))
    known = {item.real_path: item for item in _items(here)}
    for file in files:
        if (item := known.get(os.path.realpath(file))) is None:
            here.warn(f"{here.short(file)} is not among the instruction files of this folder and model.")
        elif item.is_guard:
            here.warn(f"{here.short(file)} is a guard, and stops nothing while it is excluded.")


@command.command()
@_paths_argument
@click.pass_obj
def include(here: Invocation, paths: tuple[str, ...]) -> None:
    """Undo an exclusion."""
    files = [_file(here, typed) for typed in paths]
    excluded = read_exclusions(here.workspace.places.exclusions_file)
    for file in files:
        if os.path.realpath(file) not in excluded and not os.path.isfile(file):
            raise Refusal(f"{here.short(file)} is neither a file nor excluded. `oncue context` lists the files.")
    switch_files(here.workspace.places, (), files, here.warn)
    for file in files:
        was_excluded = os.path.realpath(file) in excluded
        here.person.show(f"Included {here.short(file)}" if was_excluded else f"{here.short(file)} was not excluded.")


@command.command()
@json_option
@click.pass_obj
def includes(here: Invocation, as_json: bool) -> None:
    """Show what the @ references bring in, and why any is skipped."""
    loaded, model = _loaded(here), _model(here)
    files, skips = inclusions(here.workspace, loaded, model, here.conversation or FreshConversation())
    reports.show_includes(here, here.workspace.assembler.assemble(loaded, model), files, skips, as_json)


@command.command()
@click.option("--model", "name", metavar="PROVIDER/ID", help="By default the active model, or Pi's default one.")
@json_option
@click.pass_obj
def model(here: Invocation, name: str | None, as_json: bool) -> None:
    """Show which per-model files a model gets, and where they are looked for."""
    name = name or _model(here)
    if "/" not in name:
        raise Refusal("Name the model with its provider, as in `--model openai/gpt-5`.")
    reports.show_model(here, name, here.workspace.assembler.assemble(_loaded(here), name), as_json)


def _file(here: Invocation, typed: str) -> str:
    """A file's path or, failing that, a rule's name."""
    path = here.absolute(typed)
    rules = [] if os.path.isfile(path) else named(reach_everything(here.workspace).current().entries, typed)
    if len(rules) > 1:
        raise Refusal(f"{typed} means {len(rules)} files. Give the path of one.")
    return rules[0].path if rules else path


def _items(here: Invocation) -> list[Item]:
    return inventory(here.workspace, _loaded(here), _model(here), here.conversation or FreshConversation())


def _loaded(here: Invocation) -> tuple[ContextFile, ...]:
    return tuple(pi_context_files(here.workspace.cwd, here.workspace.places)) if here.loaded is None else here.loaded


def _model(here: Invocation) -> str:
    """In a shell, the one that Pi would start with."""
    if here.model:
        return here.model
    try:
        settings = read_json(here.workspace.places.pi_settings_file)
        settings |= read_json(os.path.join(here.workspace.cwd, ".pi", "settings.json"))
    except Refusal:
        # The assembler reads the same files, and reports them.
        return ""
    provider, name = settings.get("defaultProvider"), settings.get("defaultModel")
    return f"{provider}/{name}" if provider and name else ""
