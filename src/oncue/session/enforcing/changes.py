"""What the disk and git say of a call's changes, which a stop gate needs and the engine cannot know."""

import os
from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import closing
from fnmatch import fnmatchcase

from oncue.engine.events import Call, Event, File, Work
from oncue.engine.ruleset import RuleSet
from oncue.engine.work import after_result
from oncue.matching.paths import is_within, upwards
from oncue.store.ignores import Ignores
from oncue.store.repository import find_repository


def noting_folders(work: Work, call: Call) -> Work:
    """After `rm -r` or `mv`, it is too late to see whether the path was a folder."""
    trees = {file.path for file in call.files if file.tree}
    others = {path for path in trees if not os.path.isdir(path)}
    return work._replace(not_folders=sorted({*work.not_folders} - trees | others)) if trees else work


def without_ignored(call: Call, rulesets: Sequence[RuleSet]) -> Call:
    with closing(Ignores()) as ignores:
        return call._replace(files=gated_files(call.files, rulesets, ignores))


def gated_files(files: tuple[File, ...], rulesets: Sequence[RuleSet], ignores: Ignores) -> tuple[File, ...]:
    """Caches and build output are no work to gate, unless a glob names the very thing that git ignores."""
    targets = [
        target for ruleset in rulesets for target in ruleset.on("before_stop").finders.targets.get("changed", ())
    ]
    ignored = _ignored((file for file in files if file.access == "write"), ignores) if targets else set()
    if not ignored:
        return files
    from oncue.matching.globs import expand_braces

    globs = (glob for _, pattern, _ in targets for glob in expand_braces(pattern.text) or ())
    names = {name for glob in globs for name in glob.split("/") if name.strip("*")}

    def counts(file: File) -> bool:
        if file.path not in ignored:
            return True
        top = os.path.basename(min((path for path in upwards(file.path) if path in ignored), key=len))
        return any(fnmatchcase(top, name) for name in names)

    return tuple(filter(counts, files))


def with_result(work: Work, event: Event, call: Call, rulesets: Sequence[RuleSet]) -> Work:
    def is_folder(path: str) -> bool:
        return os.path.isdir(path) if os.path.exists(path) else path not in work.not_folders

    files = tuple(file._replace(tree=file.tree and is_folder(file.path)) for file in call.files)
    return after_result(work, event, call._replace(files=files), rulesets)


def _ignored(files: Iterable[File], ignores: Ignores) -> set[str]:
    """Of the files and the folders above them. Where git cannot say, none."""
    asked: dict[str, set[str]] = defaultdict(set)
    for file in files:
        if "\0" not in file.path and (repository := find_repository(parent := os.path.dirname(file.path))):
            root = repository.root
            # The slash tells git that a path which is gone was a folder.
            asked[root].add(file.path + "/" * (file.tree and not os.path.lexists(file.path)))
            asked[root].update(f"{path}/" for path in upwards(parent) if path != root and is_within(path, root))
    return {path.rstrip("/") for root, paths in asked.items() for path in ignores.among(root, paths)}
