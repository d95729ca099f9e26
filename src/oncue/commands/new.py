import os

import click

from oncue.authoring.saving import checked, destination, include_warnings, save, slug
from oncue.authoring.templates import BLANKS, Template, filled, templates
from oncue.commands.invocation import Invocation, json_option, yes_option
from oncue.problems import Refusal
from oncue.rules.spelling import listed, nearest
from oncue.session.approval import approve, review
from oncue.ui.text import table


@click.command(params=[click.Option([f"--{key}"], multiple=True, help=meaning) for key, meaning in BLANKS.items()])
@click.argument("template", required=False)
@click.argument("name", required=False)
@click.option("--user", is_flag=True, help="Write it to your own rules, for every project.")
@yes_option
@json_option
@click.pass_obj
def command(
    here: Invocation,
    /,
    template: str | None,
    name: str | None,
    user: bool,
    yes: bool,
    as_json: bool,
    **blanks: tuple[str, ...],
) -> None:
    """Write the rule NAME from TEMPLATE, and trust it. With no template, list them.

    Fill in all of the template's options, repeating one to give a list, or none to get its example to edit.
    """
    if template is None:
        return _list(here, as_json)
    values = {key: given for key, given in blanks.items() if given}
    chosen = _template(template, values)
    name = name or (slug(values[chosen.blanks[0]][0])[:48].rstrip("-") if values else "") or chosen.name
    name = name[:-3] if name.lower().endswith(".md") else name
    path = destination(here.workspace, name, user)
    if os.path.lexists(path):
        raise Refusal(f"{here.short(path)} exists. Give another name: `oncue new {chosen.name} NAME`.")
    data = filled(chosen, values).encode(errors="surrogateescape")
    rule, warnings = checked(data, here.short(path), name)
    for warning in [*map(str, warnings), *include_warnings(rule, user)]:
        here.warn(warning)
    shown = review(here.workspace, path, data)
    asks = here.person.present and not yes
    if asks and not here.person.confirm("oncue: write and trust this rule?", shown):
        raise Refusal("Nothing was written.")
    save(path, data, replace=False)
    if not user:
        approve(here.workspace, [(path, data)], here.person)
    if as_json:
        return here.show_json({"name": name, "file": path})
    if not asks:
        here.person.show(f"{shown}\n")
    then = "" if user else ", then run `oncue trust`"
    hint = "" if values else f" It holds the template's example, which is in force: edit it{then}."
    return here.person.show(f"Wrote {here.short(path)}.{hint}")


def _template(name: str, values: dict[str, tuple[str, ...]]) -> Template:
    known = templates()
    if name not in known:
        fix = f"Did you mean `{meant}`?" if (meant := nearest(name, known)) else "`oncue new` lists them."
        raise click.UsageError(f"There is no template named `{name}`. {fix}")
    # Half an example, such as its text under another trigger, would be a rule that nobody meant.
    if values and values.keys() != set(known[name].blanks):
        raise click.UsageError(f"`{name}` is filled in with {listed(known[name].options, 'and')}. Give just those.")
    if empty := [key for key, given in values.items() if not all(map(str.strip, given))]:
        raise click.UsageError(f"--{empty[0]} is empty. Fill it in.")
    return known[name]


def _list(here: Invocation, as_json: bool) -> None:
    known = templates().values()
    if as_json:
        return here.show_json([{"name": one.name, "for": one.purpose, "options": one.options} for one in known])
    rows = [(one.name, " ".join(one.options), one.purpose) for one in known]
    example = "oncue new block-command --runs 'git push -f' --text 'Use --force-with-lease.'"
    return here.person.show(f"{table(('Template', 'Fill in', 'For'), rows)}\n\nFor example: {example}")
