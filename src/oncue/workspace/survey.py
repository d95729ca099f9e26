"""Finding every folder of rules below a workspace, for the commands that speak of the whole project."""

import os
from collections.abc import Iterator

from oncue.instructions.discovery import NAMES
from oncue.rules.formats.catalogue import FORMATS
from oncue.workspace.discovery import INSTALLED
from oncue.workspace.workspace import Workspace


def reach_everything(workspace: Workspace) -> Workspace:
    """A new workspace, so that a running session still meets these rules only when the agent gets there."""
    whole = workspace.twin()
    if whole.repository:
        whole.reach(_owners(whole.cwd))
    return whole


def as_if_adopted(workspace: Workspace, formats: tuple[str, ...]) -> Workspace:
    """A new workspace that has the whole project's rules, with these formats whatever its settings say."""
    whole = workspace.twin()
    whole.tried_formats = formats
    if whole.repository:
        whole.reach(_owners(whole.top))
    return whole


def _owners(top: str) -> Iterator[str]:
    marks = {".pi", ".agents", *(os.path.dirname(format.folder) for format in FORMATS.values() if format.nests)}
    for folder, names, files in os.walk(top):
        if folder != top and (".git" in names or ".git" in files):
            names.clear()
        elif not marks.isdisjoint(names) or any(name in files for name in NAMES):
            yield folder
        names[:] = [name for name in names if name not in INSTALLED]
