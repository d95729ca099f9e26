"""One rule file, from the disk to a rule or to the reason why it is none."""

import os
import re
import time
from typing import NamedTuple

from oncue.problems import Problem
from oncue.rules.formats.catalogue import FORMATS
from oncue.rules.formats.modes import below_its_root
from oncue.rules.model import Reading
from oncue.store.files import read_bytes
from oncue.store.memo import Memo
from oncue.workspace.discovery import Found

LARGEST_FILE = 5_000_000
_FRONTMATTER_BYTES = 70_000
# An editor empties a file before it writes the new text.
_SAVING_SECONDS = 0.2
_PAUSE_SECONDS = 0.01
_JUST_BEGUN = re.compile(rb"\xef?\xbb?\xbf?\s*+-{0,3}\s*+")
_FENCE_AROUND = re.compile(rb"(?:\xef\xbb\xbf)?\s*+(?:```|~~~).*\s*+(?=---)")


class RuleFile(NamedTuple):
    found: Found
    name: str  # from its path
    data: bytes  # what was parsed, and so what is shown and approved
    reading: Reading


def load(found: Found, home: str, before: RuleFile | None, memo: Memo, was_guard: bool) -> RuleFile:
    if before and found.stamp and before.found == found:
        return before
    name = _name(found).replace(os.sep, "/")
    try:
        data = _saved(found.path)
    except OSError as error:
        dangling = os.path.islink(found.path) and not os.path.exists(found.path)
        fault = "This link leads nowhere. Mend or remove it." if dangling else f"It cannot be read: {error.strerror}."
        return RuleFile(found, name, b"", Reading(None, (Problem(found.path, 1, "error", fault),)))
    if was_guard and _JUST_BEGUN.fullmatch(data):
        fault = "This guard's file is empty. Write the rule again, or remove the file."
        return RuleFile(found, name, data, Reading(None, (Problem(found.path, 1, "error", fault),)))
    key = (found.path, name, found.scope.root, home, data)
    reading = memo.get(key, lambda: _read(data, found, name, home))
    if reading.rule and found.scope.format and found.scope.nested:
        reading = reading._replace(rule=below_its_root(reading.rule))
    return RuleFile(found, name, data, reading)


def _saved(path: str) -> bytes:
    """Waits a moment for a file that has only just been emptied."""
    data = read_bytes(path, LARGEST_FILE + 1)
    for _ in range(round(_SAVING_SECONDS / _PAUSE_SECONDS)):
        if data or abs(time.time() - os.stat(path).st_mtime) > _SAVING_SECONDS:
            break
        time.sleep(_PAUSE_SECONDS)
        data = read_bytes(path, LARGEST_FILE + 1)
    return data


def _name(found: Found) -> str:
    """In other tools no rule replaces another, so the name of an adopted one says where it is: `web/cursor:style`."""
    scope = found.scope
    path = found.path[len(scope.folder) + 1 :]
    if not scope.format:
        return os.path.splitext(path)[0]
    folders, file = os.path.split(path)
    own = os.path.join(folders, FORMATS[scope.format].stem(file) or file)
    return os.path.normpath(os.path.join(os.path.relpath(scope.root, scope.boundary), f"{scope.format}:{own}"))


def _read(data: bytes, found: Found, name: str, home: str) -> Reading:
    def parse(text: str) -> Reading:
        if found.scope.format:
            from oncue.rules.formats.reader import read_adopted

            return read_adopted(found.scope.format, text, file=found.path, name=name, root=found.scope.root)
        from oncue.rules.reader import read_rule

        return read_rule(text, file=found.path, name=name, root=found.scope.root, home=home)

    fault, line = "", 1
    if len(data) > LARGEST_FILE:
        fault = "The file is over 5 MB. Shorten or split it."
    elif not found.scope.format and not found.path.lower().endswith(".md"):
        fault = "This looks like a rule, but only `.md` files are loaded. Rename it."
    elif fence := _FENCE_AROUND.match(data):
        fault = "The rule stands inside a code fence. Remove the fence's first and last line."
        data = data[fence.end() :]
    else:
        try:
            return parse(data.decode("utf-8-sig"))
        except UnicodeDecodeError as error:
            fault, line = "The file is not UTF-8. Save it as UTF-8.", data.count(b"\n", 0, error.start) + 1
    # The file is refused either way. Its plain letters only tell whether it was meant as a rule, and as a guard.
    meant = parse(data[:_FRONTMATTER_BYTES].decode("ascii", "ignore").replace("\0", ""))
    return refused(meant, Problem(found.path, line, "error", fault))


def refused(meant: Reading, problem: Problem) -> Reading:
    if not meant.rule and not meant.problems:
        return meant
    is_guard = meant.broken_guard or bool(meant.rule and meant.rule.enabled and meant.rule.is_guard)
    return Reading(None, (problem,), is_guard)
