"""oncue's exclusions in Claude Code's own `claudeMdExcludes`, since no hook can keep a file from being loaded."""

import hashlib
import os
import re
from collections.abc import Iterable
from contextlib import suppress

from oncue.hosts.installing import hook_file, json_edits
from oncue.hosts.installing.hook_client import client_folder
from oncue.instructions.discovery import nested_files
from oncue.matching.paths import upwards
from oncue.problems import Refusal
from oncue.store.exclusions import read_exclusions
from oncue.store.files import locked, read_json, write_json
from oncue.store.git import visible_files
from oncue.store.places import Places
from oncue.store.repository import find_repository

OWN_FILES = ("CLAUDE.md", os.path.join(".claude", "CLAUDE.md"), "CLAUDE.local.md")
FALLBACK = "AGENTS.md"  # loaded, further down too, in a project that has none of those
_KEY = "claudeMdExcludes"


def sync(places: Places) -> None:
    """For after any change to the exclusions or to the registration. The user's own patterns stay."""
    path = places.hook_files["claude"]
    text = hook_file.read(path)
    if "oncue" not in text and not mirrored(places):
        return
    # A lock file cannot safely be removed, so it is where `uninstall` clears everything away.
    with locked(os.path.join(client_folder(places), "claude-exclusions")):
        settings = hook_file.parse(text := hook_file.read(path), path)
        present = settings.get(_KEY, [])
        if not isinstance(present, list):
            raise Refusal(f"`{_KEY}` in {path} must be a list, so the file was left alone. Mend it first.")
        before = mirrored(places)
        excluded = read_exclusions(places.exclusions_file) if hook_file.our_entries(settings) else frozenset()
        wanted = excluded | {link for link in before | _links(excluded, places) if os.path.realpath(link) in excluded}
        ours = sorted(file for file in wanted if file in before or _pattern(file) not in present)
        text = _without(text, present, [_pattern(file) for file in before - wanted])
        hook_file.write(path, _with(text, path, [p for p in map(_pattern, ours) if p not in present]))
        if ours:
            write_json(_ledger(places), {"files": ours})
        else:
            with suppress(FileNotFoundError):
                os.remove(_ledger(places))


def mirrored(places: Places) -> frozenset[str]:
    """The paths that oncue has put there. Claude Code matches the path that it loads, and follows no link."""
    return frozenset(read_json(_ledger(places)).get("files", ()))


def _links(excluded: frozenset[str], places: Places) -> set[str]:
    """Where Claude Code may find another name for one of these files: around them, and in this project."""
    if not excluded:
        return set()
    here = os.getcwd()
    folders = {folder for start in (here, *map(os.path.dirname, excluded)) for folder in upwards(start)}
    repository = find_repository(here)
    root = repository.root if repository else None
    folders.update(map(os.path.dirname, nested_files(root or here, root)))
    paths = {os.path.join(folder, name) for folder in folders for name in (*OWN_FILES, FALLBACK)}
    # An import or a rule of Claude Code's may have any name.
    if root:
        paths.update(filter(os.path.islink, (f"{root}/{name}" for name in visible_files(root, "*.md") or ())))
    return set(filter(os.path.exists, {*paths, os.path.join(places.claude_dir, "CLAUDE.md")}))


def _without(text: str, present: list[object], patterns: list[str]) -> str:
    numbers = [number for number, pattern in enumerate(present) if pattern in patterns]
    if numbers and len(numbers) == len(present):
        return json_edits.remove(text, [_KEY])
    for number in reversed(numbers):
        text = json_edits.remove(text, [_KEY, number])
    return text


def _with(text: str, path: str, patterns: Iterable[str]) -> str:
    for pattern in patterns:
        if _KEY in hook_file.parse(text, path):
            text = json_edits.append(text, [_KEY], pattern)
        else:
            text = json_edits.append(text, [], [pattern], _KEY)
    return text


def _pattern(file: str) -> str:
    """Not backslashes, which Claude Code reads as folder separators."""
    return re.sub(r"[][(){}*?|]", lambda special: "?" if special[0] in "[]" else f"[{special[0]}]", file)


def _ledger(places: Places) -> str:
    """One for each profile, as each has its own settings."""
    profile = hashlib.sha256(os.fsencode(os.path.realpath(places.claude_dir))).hexdigest()[:16]
    return os.path.join(places.state, f"claude-exclusions-{profile}.json")
