"""What other tools' rules a project has, and recording the agreement to read them in place."""

import os
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from oncue.authoring.saving import refuse_link
from oncue.problems import Problem, Refusal
from oncue.rules.formats.catalogue import FORMATS
from oncue.rules.formats.modes import is_always
from oncue.session.approval import Document, approve
from oncue.session.ports import Person
from oncue.store.files import write_atomically
from oncue.store.settings import Settings, read_settings
from oncue.workspace.adopted import adopted_formats, indexes
from oncue.workspace.standing import Entry
from oncue.workspace.survey import as_if_adopted
from oncue.workspace.workspace import Workspace

_KINDS = ("guard", "always on", "on a match", "by description", "by name", "off", "not loaded")


class Offer(NamedTuple):
    """One tool's rules in this project."""

    format: str
    entries: tuple[Entry, ...]
    adopted: bool
    workspace: Workspace  # as it would be with them adopted

    @property
    def title(self) -> str:
        return FORMATS[self.format].title

    @property
    def kinds(self) -> dict[str, int]:
        kinds = [kind_of(entry) for entry in self.entries]
        return {kind: kinds.count(kind) for kind in _KINDS if kind in kinds}

    @property
    def problems(self) -> list[Problem]:
        return [problem for entry in self.entries for problem in entry.reading.problems]

    @property
    def untrusted(self) -> list[Entry]:
        return [entry for entry in self.entries if entry.reading.rule and not entry.trusted]


def offers(workspace: Workspace, formats: Collection[str] = FORMATS) -> list[Offer]:
    """What there is to adopt, and what is adopted already. Nothing is changed."""
    adopted = adopted_formats([read_settings(workspace.settings_files[-1], [])], [])
    preview = as_if_adopted(workspace, tuple(formats))
    entries = preview.current().entries
    found = {name: tuple(entry for entry in entries if entry.file.found.scope.format == name) for name in formats}
    return [Offer(name, own, name in adopted, preview) for name, own in found.items() if own]


def kind_of(entry: Entry) -> str:
    rule = entry.reading.rule
    if rule is None or not rule.enabled:
        return "off" if rule else "not loaded"
    if rule.is_guard or is_always(rule):
        return "guard" if rule.is_guard else "always on"
    if entry.file.found.scope.format == "hookify" or "tool_call" in rule.events:
        return "on a match"
    return "by description" if rule.indexed else "by name"


def standing_text(found: Sequence[Offer]) -> str:
    """What these rules add to every request, once they are trusted."""
    entries = [entry for offer in found for entry in offer.entries if entry.status not in ("excluded", "copy")]
    trusted = [entry._replace(in_force=entry.in_force or entry.reading.rule) for entry in entries]
    rules = [*(entry.in_force for entry in trusted if entry.in_force), *indexes(trusted, found[0].workspace.cwd)]
    return "\n".join(dict.fromkeys(rule.full_body for rule in rules if is_always(rule)))


def acceptable(found: Iterable[Offer]) -> list[Document]:
    """What accepting the offers approves. A file with a critical finding is approved only by `oncue trust`."""
    entries = (entry for offer in found for entry in offer.untrusted)
    return [(entry.path, entry.content) for entry in entries if entry.scan.level != "critical"]


def adopt(workspace: Workspace, found: Sequence[Offer], person: Person) -> None:
    settings = _editable_settings(workspace)
    # Trust comes first, so that a running session never meets the files unapproved.
    if documents := acceptable(found):
        approve(found[0].workspace, documents, person)
    _record(workspace, settings, {*adopted_formats([settings], []), *(offer.format for offer in found)}, person)


def stop(workspace: Workspace, formats: Collection[str], person: Person) -> list[str]:
    """Returns those that had been adopted. The files and their approvals stay."""
    settings = _editable_settings(workspace)
    before = adopted_formats([settings], [])
    _record(workspace, settings, set(before) - set(formats), person)
    return [name for name in before if name in formats]


def _editable_settings(workspace: Workspace) -> Settings:
    path = workspace.settings_files[-1]
    refuse_link(path, workspace.top, "Make it a plain file.")
    problems: list[Problem] = []
    settings = read_settings(path, problems)
    adopted_formats([settings], problems)
    if problems:
        raise Refusal(str(problems[0]))
    return settings


def _record(workspace: Workspace, settings: Settings, formats: set[str], person: Person) -> None:
    if formats == set(adopted_formats([settings], [])):
        return
    data = _with_formats(settings.data, formats)
    was_approved = workspace.is_approved(settings.path, settings.data)
    write_atomically(settings.path, data, 0o644)
    if not data.strip():
        os.remove(settings.path)
    elif was_approved:  # the file's other tables stay as trusted as they were, and no more
        approve(workspace, [(settings.path, data)], person)


def _with_formats(data: bytes, formats: set[str]) -> bytes:
    import tomlkit

    text = data.decode("utf-8-sig")
    document = tomlkit.parse(text.replace("\r\n", "\n"))
    listed = document.setdefault("adopt", {}).setdefault("formats", [])
    for name in [name for name in listed if name not in formats]:
        listed.remove(name)
    listed.extend(name for name in FORMATS if name in formats and name not in listed)
    if not formats and "#" not in tomlkit.dumps({"adopt": document["adopt"]}):
        del document["adopt"]
    return tomlkit.dumps(document).replace("\n", "\r\n" if "\r\n" in text else "\n").encode()
