"""The one place where exclusions, includes and per-model files meet, so that none can undo another."""

import os
from collections.abc import Sequence
from typing import NamedTuple

from oncue.instructions.bodies import Bodies
from oncue.instructions.fence import Approved, Fence
from oncue.instructions.includes import Origin, Skip
from oncue.instructions.items import ContextFile, Item
from oncue.instructions.model_files import ModelFiles, ModelSearch
from oncue.instructions.texts import for_prompt
from oncue.matching.paths import is_within
from oncue.problems import Problem
from oncue.store.places import Places
from oncue.store.watch import Watch

_MODEL_HEADING = "# Specific Context For You\n\n"


class Assembly(NamedTuple):
    files: tuple[ContextFile, ...]
    items: tuple[Item, ...]
    problems: tuple[Problem, ...]
    skips: tuple[Skip, ...]
    fence: Fence
    model_files: ModelFiles


class Assembler:
    def __init__(self, cwd: str, top: str, places: Places, approved: Approved) -> None:
        self._cwd = os.path.realpath(cwd)
        self._top = os.path.realpath(top)
        self._places = places
        self._approved = approved
        self._watch = Watch()
        self._last: tuple[tuple[ContextFile, ...], str, Assembly] | None = None

    def bodies(self, watch: Watch) -> Bodies:
        return Bodies(self._cwd, self._top, self._places, self._approved, watch)

    def assemble(self, loaded: Sequence[ContextFile], model: str) -> Assembly:
        """The same object for as long as nothing has changed."""
        loaded = tuple(loaded)
        if self._last is None or self._last[:2] != (loaded, model) or self._watch.changed(thorough=True):
            self._last, self._watch = None, Watch()
            self._last = loaded, model, self._build(loaded, model)
        return self._last[2]

    def _build(self, loaded: Sequence[ContextFile], model: str) -> Assembly:
        bodies = self.bodies(self._watch)
        search = ModelSearch(self._cwd, self._places, bodies.fence, self._watch)
        model_files = search.find(model, [file.path for file in loaded]) if model else ModelFiles()
        heads = self._heads(loaded, model_files, model, bodies)
        includer = bodies.includer()
        includer.follow([origin for origin, _ in heads])
        items: list[Item] = []
        for origin, head in heads:
            items.append(head)
            for file in includer.under(origin.real_path):
                items.append(file.item(head, file.sent and not bodies.obstacle, self._cwd, self._places.home))
        sent = [item for item in items if item.in_context]
        problems = [*bodies.problems, *model_files.problems]
        if not bodies.fence.closed:
            problems += [skip.problem for skip in includer.skips if skip.is_fault]
        return Assembly(_files(sent), tuple(items), tuple(problems), tuple(includer.skips), bodies.fence, model_files)

    def _heads(
        self, loaded: Sequence[ContextFile], model_files: ModelFiles, model: str, bodies: Bodies
    ) -> list[tuple[Origin, Item]]:
        """The files that nothing includes: the host's, then the model's."""
        heads = []
        for file in loaded:
            self._watch.note(file.path)
            is_users = os.path.dirname(file.path) == self._places.agent_dir
            heads.append(self._head(file.path, file.content, is_users, bodies))
        known = {origin.real_path for origin, _ in heads}
        for found in model_files.files:
            if found.real_path not in known:
                origin, item = self._head(found.path, found.text, found.is_users, bodies)
                heads.append((origin, item._replace(kind="model", why=f"for the model {model}")))
        return heads

    def _head(self, path: str, text: str, is_users: bool, bodies: Bodies) -> tuple[Origin, Item]:
        folder = os.path.dirname(path)
        # A link opens the folder of its target only if the user made it.
        own_folders = [folder, os.path.dirname(os.path.realpath(path))] if is_users else [folder]
        in_project = not is_users and is_within(folder, self._top)
        origin = bodies.origin(path, text, [] if in_project else own_folders)
        excluded = origin.real_path in bodies.excluded
        in_context = not excluded and not bodies.obstacle
        item = Item(path, origin.real_path, "file", "User", text, "loaded at start", None, excluded, True, in_context)
        if is_users:
            return origin, item
        is_here = is_within(os.path.realpath(folder), self._cwd)
        return origin, item._replace(group="Current project" if is_here else "Inherited")


def _files(sent: Sequence[Item]) -> tuple[ContextFile, ...]:
    first_for_model = next((item for item in sent if item.kind == "model"), None)
    return tuple(
        for_prompt(item.path, _MODEL_HEADING + item.text if item is first_for_model else item.text) for item in sent
    )
