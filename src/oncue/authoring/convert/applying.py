"""Carrying out a plan, and taking it back.

Text is written to its new place before it leaves the old one, so wherever this is cut short every line is in force.
"""

import os
from collections.abc import Iterable
from contextlib import suppress

from oncue.authoring.convert import history
from oncue.authoring.convert.history import Conversion, digest, digest_of
from oncue.authoring.convert.plan import Plan
from oncue.authoring.convert.rule_text import guard_file
from oncue.authoring.convert.source import Source, workspace_at
from oncue.authoring.saving import parsed, save
from oncue.problems import Refusal
from oncue.session.approval import approve
from oncue.session.ports import Person
from oncue.store.files import read_bytes, write_atomically
from oncue.store.trust import revoke
from oncue.workspace.workspace import Workspace


def apply(workspace: Workspace, plan: Plan, person: Person, enable_guards: bool = False) -> None:
    source, before, after = plan.source, plan.before.encode(), plan.after.encode()
    files = {rule.path: rule.text.encode() for rule in plan.rules}
    files |= {guard.path: guard_file(guard.ban, source.base, enable_guards).encode() for guard in plan.guards}
    if not files:
        return
    for path, data in files.items():
        parsed(data, path, "rule")
    with history.exclusive(source):
        _expect(source, before)
        if (leftovers := history.leftovers(source)) is not None:
            _take_back(workspace, source, leftovers, person)
        folders = [folder for folder in (source.folder, os.path.dirname(source.folder)) if not os.path.lexists(folder)]
        written = {path: digest(data) for path, data in files.items()}
        conversions = [*history.read(source), Conversion(digest(before), digest(after), written, folders)]
        write_atomically(history.original(source, len(conversions)), before)
        history.write(source, conversions)
        try:
            for path, data in files.items():
                save(path, data, replace=False)
            _trust(workspace_at(source.root, workspace), files, person)
            _expect(source, before)
            if after != before:
                write_atomically(source.path, after)
        except Refusal:
            ours = [path for path in files if os.path.isfile(path) and digest_of(path) == written[path]]
            _take_back(workspace, source, ours, person)
            raise


def undoable(source: Source) -> Conversion:
    """The latest conversion, if taking it back would lose nothing."""
    conversions = history.read(source)
    if not conversions:
        raise Refusal(f"There is no conversion of {source.path} to undo. Name the file that was converted.")
    last = conversions[-1]
    edited = [path for path, written in last.rules.items() if digest_of(path) not in (written, None)]
    if digest_of(source.path) not in (last.before, last.after, None):
        edited.append(source.path)
    if edited:
        names = ", ".join(os.path.relpath(path, source.top) for path in edited)
        raise Refusal(
            f"Undoing would lose the edits made since to {names}. Move what you edited elsewhere, then run "
            f"`oncue convert --undo {source.path}`. The original is in {history.original(source, len(conversions))}."
        )
    return last


def undo(workspace: Workspace, source: Source, person: Person) -> None:
    with history.exclusive(source):
        last = undoable(source)
        copy = history.original(source, len(history.read(source)))
        if digest_of(copy) != last.before:
            raise Refusal(f"The saved original, {copy}, is missing or changed. Restore the file from git.")
        write_atomically(source.path, read_bytes(copy), 0o644)
        _take_back(workspace, source, last.rules, person)


def _expect(source: Source, data: bytes) -> None:
    if source.read() != data:
        raise Refusal(f"{source.path} has changed meanwhile, and was kept. Run this again.")


def _trust(workspace: Workspace, files: dict[str, bytes], person: Person) -> None:
    """An approval covers a rule's includes too, which only loading it finds."""
    entries = [entry for entry in workspace.current().entries if files.get(entry.path) == entry.file.data]
    approve(workspace, [(entry.path, entry.content) for entry in entries], person)


def _take_back(workspace: Workspace, source: Source, rules: Iterable[str], person: Person) -> None:
    """Removes these rules of the latest conversion, and then the record of it."""
    *earlier, last = history.read(source)
    paths = list(rules)
    for path in filter(os.path.lexists, paths):
        try:
            os.remove(path)
        except OSError as error:
            raise Refusal(f"{path} cannot be removed: {error.strerror}. Remove it, and run this again.") from error
    for folder in last.folders:
        with suppress(OSError):
            os.rmdir(folder)
    revoke(workspace.places.trust_file, workspace.repository, paths, lambda text: person.notify(text, "warning"))
    history.write(source, earlier)
    with suppress(OSError):
        os.remove(history.original(source, len(earlier) + 1))
