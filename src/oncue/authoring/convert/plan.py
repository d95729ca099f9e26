"""What converting a file would write. Nothing is changed here."""

import os
from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

from oncue.authoring.convert import history, outline, rule_text
from oncue.authoring.convert.bans import Ban, bans
from oncue.authoring.convert.commands import Commands
from oncue.authoring.convert.outline import Passage
from oncue.authoring.convert.page import Page
from oncue.authoring.convert.parts import split
from oncue.authoring.convert.placing import Placement, place
from oncue.authoring.convert.scope import scoped
from oncue.authoring.convert.source import Source, check_target, locate
from oncue.authoring.convert.surroundings import Surroundings
from oncue.authoring.convert.terms import Terms
from oncue.authoring.convert.triggers import Finder, Triggers
from oncue.problems import Refusal
from oncue.ui.text import estimate_tokens
from oncue.workspace.workspace import Workspace

MOST_PARTS = 1000


class NewRule(NamedTuple):
    name: str
    path: str
    text: str
    tokens: int
    triggers: Triggers
    lines: frozenset[int]  # of the source, from 0


class NewGuard(NamedTuple):
    name: str
    path: str
    ban: Ban


class Kept(NamedTuple):
    title: str
    tokens: int
    why: str


class Plan(NamedTuple):
    source: Source
    before: str
    after: str
    rules: tuple[NewRule, ...]
    guards: tuple[NewGuard, ...]
    kept: tuple[Kept, ...]

    @property
    def tokens(self) -> tuple[int, int]:
        """Always on, before and after."""
        return estimate_tokens(self.before), estimate_tokens(self.after)


def plan_for(workspace: Workspace, path: str | None = None) -> Plan:
    return plan_in(Surroundings(workspace), path)


def plan_in(around: Surroundings, path: str | None) -> Plan:
    workspace = around.workspace
    located = locate(workspace, path)
    text = _decoded(located)
    source = scoped(located, around)
    page = Page(text)
    passages = page.passages
    commands = Commands(passages)
    placements = [] if history.is_latest(source, text.encode()) else _placements(source, passages, commands, around)
    names = _Names(source, around)
    rules = tuple(_rules(placements, page, names))
    folder = os.path.relpath(source.folder, source.top)
    after = page.remainder(placements, folder, [rule.name for rule in rules]) if rules else text
    if len(after.encode()) >= len(text.encode()):
        rules, after, placements = (), text, []
    guards = tuple(_guards(passages, commands, names))
    check_target(source, [new.path for group in (rules, guards) for new in group], workspace.repository is not None)
    return Plan(source, text, after, rules, guards, tuple(_kept(placements)))


def _decoded(source: Source) -> str:
    try:
        text = source.read().decode()
    except UnicodeDecodeError as error:
        raise Refusal(f"{source.path} is not UTF-8. Save it as UTF-8.") from error
    if "\0" in text:
        raise Refusal(f"{source.path} is not UTF-8 text. Save it as UTF-8.")
    return text


def _placements(source: Source, passages: list[Passage], commands: Commands, around: Surroundings) -> list[Placement]:
    parts = split(passages)
    if len(parts) > MOST_PARTS:
        raise Refusal(f"{source.path} has more than {MOST_PARTS:,} sections. Split it first.")
    finder = Finder(commands, around.files(source.root), Terms(parts), nested=source.root != source.top)
    return place(parts, finder, os.path.dirname(source.path))


class _Names:
    """A new rule must neither overwrite a file nor replace, or be replaced by, a rule of its name."""

    def __init__(self, source: Source, around: Surroundings) -> None:
        self.source = source
        self._free = history.leftovers(source) or set()
        self._existing = around.rule_paths(source.root)
        self._taken: set[str] = set()

    def is_free(self, name: str) -> bool:
        if name in self._taken or not self._free.issuperset(self._existing.get(name, ())):
            return False
        path = self.source.rule_path(name)
        return path in self._free or not os.path.lexists(path)

    def take(self, wanted: str) -> str:
        name = next(filter(self.is_free, (f"{wanted}-{number}" if number > 1 else wanted for number in count(1))))
        self._taken.add(name)
        return name


def _rules(placements: list[Placement], page: Page, names: _Names) -> Iterator[NewRule]:
    for part, moved, triggers, _ in placements:
        if moved:
            body, numbers = page.body(moved), outline.line_numbers(moved)
            name = names.take(rule_text.name_of(part))
            text = rule_text.rule_file(triggers, names.source.base, body)
            yield NewRule(name, names.source.rule_path(name), text, estimate_tokens(body), triggers, frozenset(numbers))


def _guards(passages: list[Passage], commands: Commands, names: _Names) -> Iterator[NewGuard]:
    """One that an earlier conversion proposed is not proposed again."""
    found = {ban.runs: ban for ban in bans(passages, commands)}
    for ban in [ban for ban in found.values() if names.is_free(rule_text.guard_name(ban))]:
        name = names.take(rule_text.guard_name(ban))
        yield NewGuard(name, names.source.rule_path(name), ban)


def _kept(placements: list[Placement]) -> Iterator[Kept]:
    for part, moved, _, why in placements:
        gone = {passage.lines for passage in moved}
        if text := "\n".join(passage.text for passage in part.passages if passage.lines not in gone).strip():
            yield Kept(part.titles[-1] if part.titles else "(opening)", estimate_tokens(text), why)
