"""What a plan needs to know of the project. Each fact is looked up once, however many files are planned."""

import os
from collections import defaultdict
from collections.abc import Mapping
from contextlib import suppress
from functools import cache, cached_property

from oncue.authoring.convert.files import Files
from oncue.authoring.convert.source import instruction_files, project_files, workspace_at
from oncue.instructions.discovery import nested_files, project_folders
from oncue.instructions.texts import read_text
from oncue.problems import Refusal
from oncue.store.watch import Watch
from oncue.workspace.workspace import Workspace


class Surroundings:
    """It does not notice changes, so it serves only until something is written."""

    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self.bodies = workspace.assembler.bodies(Watch())
        self.files = cache(self._files)
        self.rule_paths = cache(self._rule_paths)
        self._brought_in = cache(self._read_includes)
        self._top = os.path.realpath(workspace.top)

    def loaders(self, path: str) -> list[str]:
        """The instruction files that bring in this one, as a link or through includes."""
        folders = {*project_folders(os.path.dirname(path), self._top), *self._nested_folders}
        return [file for folder in folders for file, brought in self._brought_in(folder).items() if path in brought]

    @cached_property
    def _nested_folders(self) -> list[str]:
        files = nested_files(self._top, self._top if self.workspace.repository else None)
        return [os.path.dirname(file) for file in files]

    def _read_includes(self, folder: str) -> dict[str, set[str]]:
        brought = {}
        for file in instruction_files(folder):
            with suppress(Refusal):
                real_path = os.path.realpath(file)
                included = self.bodies.includes_of(read_text(file), os.path.dirname(real_path), file, False).files
                brought[file] = {real_path, *(each.real_path for each in included if each.sent)}
        return brought

    def _files(self, root: str) -> Files:
        return Files(project_files(root), os.path.relpath(root, self._top) + "/")

    def _rule_paths(self, root: str) -> Mapping[str, set[str]]:
        """Of the rules that apply in this folder, by their names in lower case."""
        paths = defaultdict(set)
        for entry in workspace_at(root, self.workspace).current().entries:
            paths[entry.name.lower()].add(entry.path)
        return paths
