"""What a tool call would do: the commands it runs, and the files on this disk that it reads and changes."""

import os
from collections.abc import Iterator, Mapping
from functools import lru_cache

from oncue.engine.events import PATCH_TOOL, Call, Event, File
from oncue.engine.ruleset import RuleSet
from oncue.matching.patches import added_text, read_patch
from oncue.matching.shell.programs import Programs
from oncue.matching.shell.script import Script, Touch
from oncue.store.places import resolve
from oncue.workspace.listing import Listing

_PATH_ARGUMENTS = ("path", "file_path", "filePath")
_CHANGING_VERBS = ("write", "edit", "create", "delete", "remove", "move", "patch", "replace", "append")


def describe(event: Event, ruleset: RuleSet) -> Call:
    script, home = Script((), (), True), ruleset.home
    if event.command:
        script = _analysed(event.command, event.cwd, home, ruleset.programs)
    index = ruleset.on(event.name)
    has_paths = "paths" in index.finders.targets
    disk = Listing()
    files: list[File] = []
    for touch in dict.fromkeys([*script.touches, *_by_patch_program(event, script, home), *_by_file_tool(event, home)]):
        # Once the command has run, git no longer shows what it changed.
        swept = _swept(touch, script, ruleset, disk) if event.name != "tool_result" else None
        files += disk.files_of(touch, has_paths or touch.access == "write") if swept is None else swept
    projects = tuple(dict.fromkeys(disk.projects(files)))
    if index.guards_paths:
        files += [held for file in files if file.tree for held in disk.contents(file)]
    understood = script.understood and not disk.exhausted
    return Call(script.commands, tuple(files), understood, tuple(disk.unlisted), projects)


@lru_cache(maxsize=8)
def _analysed(command: str, cwd: str, home: str, programs: Programs) -> Script:
    """Each command comes twice, with its call and with its result."""
    from oncue.matching.shell.follow import analyse

    return analyse(command, cwd, home, programs)


def _swept(touch: Touch, script: Script, ruleset: RuleSet, disk: Listing) -> list[File] | None:
    if not touch.tree or touch.command is None or (command := script.commands[touch.command]).program != "git":
        return None
    if not disk.has_room():
        return None
    from oncue.matching.shell.sweeps import sweep_of

    sweep = sweep_of(script, touch.command, ruleset.programs, lambda word: os.path.lexists(f"{command.cwd}/{word}"))
    return disk.swept(touch, sweep, command.cwd) if sweep else None


def _by_patch_program(event: Event, script: Script, home: str) -> Iterator[Touch]:
    """Codex puts `apply_patch` on the PATH, and shows it as a patch only where it is the whole command."""
    runs = {command.cwd: number for number, command in enumerate(script.commands) if command.program == PATCH_TOOL}
    for change in read_patch(event.command) if runs else ():
        for cwd, number in runs.items():
            yield Touch(resolve(change.path, cwd, home), "write", number, added=change.added)


def _by_file_tool(event: Event, home: str) -> Iterator[Touch]:
    arguments = event.input
    if event.tool == PATCH_TOOL:
        for patch in arguments.values():
            for change in read_patch(patch) if isinstance(patch, str) else ():
                yield Touch(resolve(change.path, event.cwd, home), "write", added=change.added)
        return
    changes = any(verb in event.tool.lower() for verb in _CHANGING_VERBS)
    for name in _PATH_ARGUMENTS:
        if isinstance(path := arguments.get(name), str):
            added = "\n".join(_additions(arguments)) if changes else ""
            yield Touch(resolve(_from_url(path), event.cwd, home), "write" if changes else "read", added=added)


def _from_url(path: str) -> str:
    """Pi's file tools take `file://` addresses too."""
    if not path.startswith("file://"):
        return path
    from urllib.parse import unquote, urlsplit

    try:
        return unquote(urlsplit(path).path)
    except ValueError:
        return path


def _additions(arguments: Mapping[str, object]) -> Iterator[str]:
    if isinstance(content := arguments.get("content"), str):
        yield content
    edits = arguments.get("edits")
    for edit in [arguments, *(edits if isinstance(edits, list) else ())]:
        if isinstance(edit, Mapping) and isinstance(new := edit.get("newText"), str):
            yield added_text(str(edit.get("oldText", "")), new)
