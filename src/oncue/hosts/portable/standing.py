"""The instruction files that a host loads itself, and the ones that oncue must add to them."""

import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

from oncue.engine import delivery
from oncue.hosts.capabilities import HOSTS
from oncue.hosts.portable.caller import Caller
from oncue.instructions.discovery import nested_file, project_folders
from oncue.instructions.items import ContextFile, Item
from oncue.instructions.references import Document
from oncue.instructions.texts import is_markdown, read_text
from oncue.matching.paths import is_within
from oncue.problems import Problem, Refusal
from oncue.rules.model import Rule
from oncue.store.places import resolve, shorten
from oncue.workspace.workspace import Snapshot, Workspace

_MOST_IMPORTS = 1_000


class Standing(NamedTuple):
    native: frozenset[str] = frozenset()  # the texts that the host has sent itself
    additions: tuple[Rule, ...] = ()  # includes, per-model files, and an AGENTS.md that the host passes over
    problems: tuple[Problem, ...] = ()
    nested_names: tuple[str, ...] = ()


def at_start(workspace: Workspace, caller: Caller, model: str) -> Standing:
    """A folder from which the host loads a file is left to it, since its other file tends to say the same."""
    host = HOSTS[caller.host]
    loaded = list(_existing(caller.loads(workspace)))
    native = frozenset(_with_imports(loaded, caller, workspace))
    served = {folder for file in loaded for folder in _folders_served_by(file.path)}
    folders = project_folders(workspace.cwd, workspace.top) if caller.trusts_project else []
    unserved = [folder for folder in reversed(folders) if folder not in served]
    passed_over = [path for path in map(nested_file, unserved) if path and _stays_inside(path, workspace.top)]
    assembly = workspace.assembler.assemble([*loaded, *_existing(passed_over)], model)
    additions = (_as_rule(item, workspace) for item in assembly.items if item.in_context)
    message = _leak_message(caller)
    leaks = (Problem(i.path, 1, "warning", message) for i in assembly.items if i.excluded and _body(i.text) in native)
    nested_names = (*host.nested_names, *caller.also_nested(workspace))
    return Standing(native, tuple(additions), (*assembly.problems, *leaks), nested_names)


def further_down(workspace: Workspace, caller: Caller, start: Standing, snapshot: Snapshot) -> Iterator[str]:
    """The texts that are not oncue's to send, because the host sends that folder's instructions itself."""
    for file in snapshot.nested:
        folder = os.path.dirname(file.rule.file)
        own = list(_existing(os.path.join(folder, name) for name in start.nested_names))
        yield from _with_imports(own, caller, workspace)
        if own and all(_body(found.content) != _body(file.rule.body) for found in own):
            yield from map(delivery.body_of, delivery.parts_of(file.rule))


def leaks_further_down(caller: Caller, start: Standing, snapshot: Snapshot) -> Iterator[Problem]:
    for path in (file.rule.file for file in snapshot.nested if file.excluded):
        for own in (os.path.join(os.path.dirname(path), name) for name in start.nested_names):
            if os.path.realpath(own) == os.path.realpath(path) and caller.leaks(own):
                yield Problem(own, 1, "warning", _leak_message(caller))


def _leak_message(caller: Caller) -> str:
    title = HOSTS[caller.host].title
    return f"This file is excluded, but {title} loads it itself. Turn it off in {title}'s own settings."


def _folders_served_by(path: str) -> list[str]:
    """`.claude/CLAUDE.md` stands for the folder above it."""
    folder = os.path.dirname(path)
    return [folder, os.path.dirname(folder)] if os.path.basename(folder).startswith(".") else [folder]


def _stays_inside(path: str, top: str) -> bool:
    """A link in a cloned repository must not bring any other file on this machine to the model."""
    real_path = os.path.realpath(path)
    return is_markdown(real_path) and is_within(real_path, os.path.realpath(top))


def _existing(paths: Iterable[str]) -> Iterator[ContextFile]:
    for path in dict.fromkeys(paths):
        with suppress(Refusal):
            yield ContextFile(path, read_text(path))


def _with_imports(files: list[ContextFile], caller: Caller, workspace: Workspace) -> Iterator[str]:
    seen = {file.path for file in files}
    yield from (_body(file.content) for file in files)
    for _ in range(HOSTS[caller.host].import_depth):
        named = ((file.path, path) for file in files for path in _imports(file, workspace.places.home))
        paths = [path for importer, path in named if path not in seen and caller.imports(importer, path)]
        files = list(_existing(paths[: max(0, _MOST_IMPORTS - len(seen))]))
        seen.update(paths)
        yield from (_body(file.content) for file in files)


def _imports(file: ContextFile, home: str) -> Iterator[str]:
    """To these hosts a path ends at the first space."""
    document = Document(file.content)
    for reference in document.references():
        if " " not in reference.path and not document.hides(reference):
            yield resolve(reference.path, os.path.dirname(file.path), home)


def _body(text: str) -> str:
    return delivery.escaped(text.strip())


def _as_rule(item: Item, workspace: Workspace) -> Rule:
    name = shorten(item.path, workspace.top, workspace.places.home)
    return Rule(name, item.path, workspace.top, (), (), body=item.text.strip(), base=os.path.dirname(item.real_path))
