import os
from tempfile import TemporaryDirectory

import click

from oncue.authoring.packs.catalogue import SUMMARIES, Pack, pack_named
from oncue.authoring.packs.installing import install, placed
from oncue.authoring.registry.community import COMMUNITY
from oncue.authoring.registry.configured import configured_sources
from oncue.authoring.registry.search import Hit, Results, search
from oncue.authoring.registry.starter import STARTER
from oncue.authoring.saving import checked, destination, holds, include_warnings, save
from oncue.commands.invocation import Invocation, json_option, yes_option
from oncue.problems import Refusal
from oncue.session.approval import approve, level_of, review
from oncue.ui.text import counted, table

_LONGEST_PICKER = 15
_CANCEL = "Cancel"


@click.command()
@click.argument("words", nargs=-1)
@click.option("--list", "only_list", is_flag=True, help="List what matches, and import nothing.")
@click.option("--user", is_flag=True, help="Save it among your own rules, for every project.")
@yes_option
@json_option
@click.pass_obj
def command(here: Invocation, words: tuple[str, ...], only_list: bool, user: bool, yes: bool, as_json: bool) -> None:
    """Find a rule or starter pack by name, by REGISTRY/NAME or by keywords, show it, and save it. No words list all.

    --yes trusts the rule whatever the scan found, and replaces a file of its name. --json implies --list.
    """
    query = " ".join(words).strip()
    only_list = only_list or as_json or not query or query.endswith("/")
    with TemporaryDirectory(prefix="oncue-") as scratch:
        sources = configured_sources(here.workspace, scratch, here.warn)
        if query.lower() in SUMMARIES and not only_list and any(source.name == STARTER for source in sources):
            sources = [source for source in sources if source.name != COMMUNITY]  # A pack needs no network.
        with here.person.working():
            results = search(sources, query, here.warn, by_name=not only_list)
        if only_list or not results.hits:
            return _list(here, results.hits, as_json)
        if (hit := _choice(here, results, yes)) is None:
            return _leave_choice(here, results, yes)
        if hit.source.name == STARTER:
            return _install_pack(here, pack_named(hit.name, here.workspace.top), user, yes)
        with here.person.working():
            data = hit.fetch()
    return _install(here, hit, data, user, yes)


def _list(here: Invocation, hits: list[Hit], as_json: bool) -> None:
    if as_json:
        here.show_json([hit._asdict() | {"source": hit.source.name} for hit in hits])
    elif hits:
        rows = [(hit.label, hit.category, hit.author, ", ".join(hit.tags)) for hit in hits]
        here.person.show(table(("Rule", "Category", "Author", "About"), rows))
    if not hits:
        raise Refusal("No rule matches. `oncue import` lists them all.")


def _choice(here: Invocation, results: Results, yes: bool) -> Hit | None:
    hits, person = results.hits, here.person
    if len(hits) == 1:
        if person.present and not yes:
            return hits[0]
        if unheard := [name for name in results.missed if name != COMMUNITY]:
            fault = f"The rule you meant may be in `{unheard[0]}`, which was not searched."
            raise Refusal(f"{fault} For the one that was found, run `oncue import {hits[0].label}`.")
        return hits[0] if results.exact or yes else None
    if not person.present or len(hits) > _LONGEST_PICKER:
        return None
    options = {"  ".join(filter(None, (hit.label, hit.category, ", ".join(hit.tags), hit.author))): hit for hit in hits}
    answer = person.choose("oncue: which rule? It is shown before anything is saved.", [*options, _CANCEL])
    if answer not in options:
        raise Refusal("Nothing was imported.")
    return options[answer]


def _leave_choice(here: Invocation, results: Results, yes: bool) -> None:
    _list(here, results.hits, as_json=False)
    advice = f"Nothing was imported. Name one, as in `oncue import {results.hits[0].label}`."
    if yes or results.exact:
        raise Refusal(advice)
    here.person.show(advice)


def _accepted(here: Invocation, question: str, shown: str, yes: bool) -> bool:
    """False if nobody could be asked. Refuses if the answer is no."""
    if yes or not here.person.present:
        here.person.show(shown)
        return yes
    if not here.person.confirm(question, shown):
        raise Refusal("Nothing was imported.")
    return True


def _install_pack(here: Invocation, pack: Pack, user: bool, yes: bool) -> None:
    workspace, person = here.workspace, here.person
    if user and pack.is_tailored:
        raise Refusal(f"The pack `{pack.name}` is written for this project. Import it without --user.")
    documents = placed(workspace, pack, user)
    shown = "\n\n".join(review(workspace, path, data) for path, data in documents)
    accepted = _accepted(here, f"oncue: import and trust the pack {pack.name}?", shown, yes)
    if user and not accepted:
        raise Refusal("Your own rules count as trusted, and nobody can be asked here. Run this again with --yes.")
    kept = install(workspace, pack, person, for_user=user, replace=yes, trust=accepted)
    for path in kept:
        here.warn(f"{here.short(path)} differs from the pack's, and was kept. --yes replaces it.")
    rules, folder = counted(len(documents) - len(kept), "rule"), here.short(os.path.dirname(documents[0][0]))
    then = "and trusted them." if accepted else f"without trusting them. `oncue trust {folder}` approves them."
    person.show(f"Imported {rules} of {STARTER}/{pack.name} into {folder}, {then}")


def _install(here: Invocation, hit: Hit, data: bytes, user: bool, yes: bool) -> None:
    workspace, person = here.workspace, here.person
    rule, warnings = checked(data, hit.label, hit.name)
    path = destination(workspace, hit.name, user)
    level, file = level_of(workspace, path, data), here.short(path)
    shown = "\n".join([review(workspace, path, data), *map(str, warnings), *include_warnings(rule, user)])
    accepted = _accepted(here, f"oncue: import and trust {hit.label}? Scan level: {level}.", shown, yes)
    if not accepted and (user or level in ("high", "critical")):
        fault = "Your own rules count as trusted" if user else f"Its scan level is {level}"
        raise Refusal(f"{fault}, and nobody can be asked here. Read it, then run this again with --yes.")
    if not holds(path, data):
        replace = os.path.lexists(path)
        question = f"oncue: replace {file}?", "Its present text differs from the registry's, and will be lost."
        if replace and not (yes or (person.present and person.confirm(*question))):
            raise Refusal(f"{file} exists, and was kept. --yes replaces it.")
        save(path, data, replace)
    if not accepted:
        return person.show(f"Saved {hit.label} as {file}, without trusting it. `oncue trust {file}` approves it.")
    if not user:
        approve(workspace, [(path, data)], person, provenance=f"registry:{hit.name}")
    return person.show(f"Imported {hit.label} as {file}, and trusted it.")
