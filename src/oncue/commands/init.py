import os
import shlex
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

import click

from oncue.authoring.adoption import offers, standing_text
from oncue.authoring.convert import report
from oncue.authoring.convert.plan import plan_in
from oncue.authoring.convert.source import nearest_file
from oncue.authoring.convert.surroundings import Surroundings
from oncue.authoring.packs import installing
from oncue.authoring.packs.catalogue import Pack, packs_for
from oncue.authoring.saving import holds
from oncue.commands import adopt, convert, install
from oncue.commands.invocation import Invocation, json_option
from oncue.hosts.installing.installers import HOSTS, installer
from oncue.instructions.discovery import pi_context_files
from oncue.instructions.items import ContextFile, Item
from oncue.instructions.texts import read_text
from oncue.problems import Refusal
from oncue.session.approval import untrusted
from oncue.ui.text import counted, estimate_tokens, table

_COMMANDS = {"install": install.command, "convert": convert.command, "adopt": adopt.command}


class Step(NamedTuple):
    command: str
    arguments: tuple[str, ...]
    why: str

    def __str__(self) -> str:
        return shlex.join(["oncue", self.command, *self.arguments])


@click.command()
@click.option("--yes", "-y", is_flag=True, help="Take each step without asking. Starter packs are only listed.")
@json_option
@click.pass_obj
def command(here: Invocation, yes: bool, as_json: bool) -> None:
    """Say what this project's instructions cost, and offer each step from there to working rules."""
    findings, steps = _survey(here)
    packs = [pack for pack in packs_for(here.workspace.top) if not _has(here, pack)]
    if as_json:
        if yes:
            raise click.UsageError("--json only reports. Leave it out to take the steps.")
        listed = [{"command": str(step), "why": step.why} for step in steps]
        return here.show_json({"found": findings, "steps": listed, "packs": {p.name: p.summary for p in packs}})
    here.person.show("\n".join(findings))
    asking = here.person.present and not yes
    left = []
    for step in steps:
        wanted = yes or (asking and here.person.confirm(f"Run `{step}`?", step.why))
        if not (wanted and _take(here, step, yes)):
            left.append(step)
    if asking:
        packs = _offer_packs(here, packs)
    rows = [(str(step), step.why) for step in [*left, *_suggestions(here, packs)]]
    here.person.show("\n" + table(("NEXT", ""), rows))
    if yes and left:
        raise click.exceptions.Exit(1)
    return None


def _survey(here: Invocation) -> tuple[list[str], list[Step]]:
    workspace = here.workspace
    files = [item for item in workspace.assembler.assemble(_loaded(here), here.model).items if item.in_context]
    findings = [f"{here.short(file.path)}: {_cost(file.text)} in every request." for file in files]
    findings = findings or ["No instruction file, such as AGENTS.md."]
    findings.append(f"{counted(len(workspace.current().entries), 'rule')} for oncue.")
    steps = list(_installing(here))
    around = Surroundings(workspace)
    for path in _convertible(here, files):
        try:
            steps += _converting(here, around, path)
        except Refusal as refusal:
            findings.append(f"{here.short(path)} cannot be converted: {refusal}")
    if found := [offer for offer in offers(workspace) if not offer.adopted]:
        findings += [f"{counted(len(offer.entries), 'rule')} for {offer.title}." for offer in found]
        steps.append(Step("adopt", (), f"Reads those rules in place; {_cost(standing_text(found))} would be always on"))
    return findings, steps


def _loaded(here: Invocation) -> list[ContextFile]:
    """What Pi loads, and the project's file if only another host loads that."""
    loaded = list(here.loaded or pi_context_files(here.workspace.cwd, here.workspace.places))
    nearest = nearest_file(here.workspace)
    if nearest and os.path.realpath(nearest) not in {os.path.realpath(file.path) for file in loaded}:
        with suppress(Refusal):  # Planning its conversion reports this.
            loaded.append(ContextFile(nearest, read_text(nearest)))
    return loaded


def _installing(here: Invocation) -> Iterator[Step]:
    places = here.workspace.places
    hosts = tuple(
        host for host in HOSTS if installer(host).is_present(places) and not installer(host).is_installed(places)
    )
    if hosts:
        yield Step("install", hosts, "Makes rules act in these coding agents")


def _convertible(here: Invocation, files: list[Item]) -> list[str]:
    """Included files come first, since converting a file may move its `@` lines into rules."""
    if not (nearest := nearest_file(here.workspace)):
        return []
    family = [os.path.realpath(nearest)]
    for file in files:
        if file.parent in family:
            family.append(file.real_path)
    return [*reversed(family[1:]), nearest]


def _converting(here: Invocation, around: Surroundings, path: str) -> Iterator[Step]:
    plan = plan_in(around, path)
    if plan.rules:
        arguments = () if path == nearest_file(here.workspace) else (here.short(path),)
        yield Step("convert", arguments, report.saving(plan, here.short))


def _suggestions(here: Invocation, packs: list[Pack]) -> Iterator[Step]:
    """Only ever listed: --yes must not approve what nobody has read."""
    entries = here.workspace.current(thorough=True).entries
    if waiting := untrusted(entries):
        yield Step("trust", (), f"Reviews {counted(len(waiting), 'rule')} that you have not approved")
    yield from (Step("import", (pack.name,), pack.summary) for pack in packs)
    yield Step("new", (), "Lists templates for a rule of your own")
    if entries:
        yield Step("replay", (), "Shows what the rules would have done in your past sessions")


def _take(here: Invocation, step: Step, yes: bool) -> bool:
    """Each command shows its own plan and asks its own question. Declining one does not end the others."""
    chosen = _COMMANDS[step.command]
    arguments = [*step.arguments, *(["--yes"] if yes and step.command != "install" else [])]
    try:
        with chosen.make_context(step.command, arguments, obj=here) as context:
            chosen.invoke(context)
    except Refusal as refusal:
        here.warn(str(refusal))
        return False
    return True


def _offer_packs(here: Invocation, packs: list[Pack]) -> list[Pack]:
    """Returns those that were not taken."""
    left = {f"{pack.name}: {pack.summary}": pack for pack in packs}
    while left and (answer := here.person.choose("Add a starter pack of guards?", ["No more", *left])) in left:
        pack = left.pop(answer)
        kept = installing.install(here.workspace, pack, here.person)
        here.person.show("\n".join([f"Added {pack.name}.", *(f"Kept your own {here.short(path)}." for path in kept)]))
    return list(left.values())


def _has(here: Invocation, pack: Pack) -> bool:
    return any(holds(path, data) for path, data in installing.placed(here.workspace, pack))


def _cost(text: str) -> str:
    return f"about {counted(estimate_tokens(text), 'token')}"
