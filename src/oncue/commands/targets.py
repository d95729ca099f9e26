"""From a path or a rule's name, as the user typed it, to the files that it means."""

import os
from collections.abc import Sequence

from oncue.commands.invocation import Invocation
from oncue.matching.paths import is_within
from oncue.problems import Refusal
from oncue.session.approval import Document
from oncue.store.files import read_bytes
from oncue.workspace.rule_files import LARGEST_FILE
from oncue.workspace.standing import Entry


def documents(here: Invocation, entries: Sequence[Entry], typed: str) -> list[Document]:
    """A path to a file or folder or, failing that, a rule's name or file name."""
    path = here.absolute(typed)
    # The working directory is a real path, so rules are known by theirs, all but the last step.
    spellings = {path, os.path.join(os.path.realpath(os.path.dirname(path)), os.path.basename(path))}
    found = [entry for entry in entries if any(is_within(entry.path, spelling) for spelling in spellings)]
    if not found and not os.path.isfile(path):
        found = named(entries, typed)
    if found:
        return [(entry.path, entry.content) for entry in found]
    if not os.path.exists(path):
        raise Refusal(f"There is no file, folder or rule named {typed}. `oncue list` shows the rules.")
    return [_read(file) for file in _markdown_under(path)] if os.path.isdir(path) else [_read(path)]


def named(entries: Sequence[Entry], typed: str) -> list[Entry]:
    return [entry for entry in entries if typed in (entry.name, entry.file.name, f"{entry.file.name}.md")]


def _markdown_under(top: str) -> list[str]:
    files = [os.path.join(folder, name) for folder, _, names in os.walk(top) for name in sorted(names)]
    return [file for file in files if file.lower().endswith(".md") and f"{os.sep}context{os.sep}" in file]


def _read(path: str) -> Document:
    try:
        data = read_bytes(path, LARGEST_FILE + 1)
    except OSError as error:
        raise Refusal(f"{path} cannot be read: {error.strerror}.") from error
    if len(data) > LARGEST_FILE:
        raise Refusal(f"{path} is over 5 MB.")
    return path, data
