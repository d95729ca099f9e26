"""Trust covers a check's command, not the scripts that it names. This finds those that changed in the session."""

import os
import re
import time
from collections.abc import Iterator
from contextlib import suppress

from oncue.engine.effects import Check
from oncue.engine.events import Call, Work
from oncue.engine.ruleset import RuleSet
from oncue.matching.paths import is_within, upwards
from oncue.matching.shell.script import Command, Script
from oncue.rules.checks import as_script
from oncue.store.places import resolve

_WORD = r"[^\s;&|()<>`'\"=]+"
_ONLY_READ = frozenset({
    "[", "test", "cat", "head", "tail", "wc", "ls", "grep", "rg", "diff", "cmp", "jq", "echo", "printf", "touch",
    "ruff", "black", "shellcheck", "gofmt",
})  # fmt: skip
# What a program runs without being told its name.
_RECIPES = {
    **dict.fromkeys(("make", "gmake"), ("Makefile", "makefile", "GNUmakefile")),
    **dict.fromkeys(("npm", "pnpm", "yarn", "bun"), ("package.json",)),
    "just": ("justfile", "Justfile", ".justfile"),
    "task": ("Taskfile.yml", "Taskfile.yaml"),
    "rake": ("Rakefile",),
    "nox": ("noxfile.py",),
    "tox": ("tox.ini", "tox.toml"),
    "deno": ("deno.json", "deno.jsonc"),
    "composer": ("composer.json",),
    "pre-commit": (".pre-commit-config.yaml",),
}
_CODE = r"\.(?:(?:ba|z|fi)?sh|py|[cm]?[jt]s|rb|pl|php|lua|ps1|mk|awk)$"
# A file system's clock is coarser than ours.
_SLACK_SECONDS = 1


def touching(work: Work, call: Call) -> Work:
    """Noted before the call runs, since a check of a parallel call may start before this one's result is in."""
    changes = [file for file in call.files if file.access == "write"]
    named = {file.path for file in changes if not file.swept}
    paths = (file.path for file in changes if not file.swept or named.isdisjoint(upwards(file.path)))
    new = {path: _unchanged_until(path) for path in paths if path not in work.touched}
    return work._replace(touched={**work.touched, **new})


def changed_scripts(check: Check, work: Work, ruleset: RuleSet, start: float) -> dict[str, float]:
    """Each with the time of its last change. One that the user has approved as it now is does not count.

    No parser sees every write, so any change after the session's `start` may be the agent's.
    """
    changed = {}
    for path in filter(os.path.isfile, dict.fromkeys(_named(check, ruleset))):
        if min([start, *_touches(path, work)]) < (when := _changed_at(path)) != work.approved.get(path):
            changed[path] = when
    return changed


def own_output(check: Check, work: Work, ruleset: RuleSet, start: float) -> dict[str, float]:
    """Right after a run: its reports and logs. Code is never taken for one, as a parallel call may have written it."""
    changed = changed_scripts(check, work, ruleset, start)
    return {path: when for path, when in changed.items() if path not in work.touched and not _is_code(path)}


def changed_files(work: Work, root: str) -> list[str]:
    """In the whole session, since one prompt may ask for a change and the next for its commit."""
    touched = (path for path, until in work.touched.items() if until < _changed_at(path))
    return [path for path in (*work.changed, *touched) if is_within(path, root)]


def _touches(path: str, work: Work) -> list[float]:
    return [work.touched[at] for form in (path, os.path.realpath(path)) for at in upwards(form) if at in work.touched]


def _is_code(path: str) -> bool:
    if re.search(_CODE, path) or any(os.path.basename(path) in names for names in _RECIPES.values()):
        return True
    with suppress(OSError), open(path, "rb") as file:
        return file.read(2) == b"#!"
    return True


def _unchanged_until(path: str) -> float:
    return time.time() - _SLACK_SECONDS if os.path.isdir(path) else _changed_at(path)


def _changed_at(path: str) -> float:
    with suppress(OSError, ValueError):
        return max(os.lstat(path).st_ctime, os.stat(path).st_ctime)
    return 0


def _named(check: Check, ruleset: RuleSet) -> Iterator[str]:
    """Any word may be a script, from any folder that the command enters or names, as with `make -C`."""
    from glob import iglob

    from oncue.matching.shell.follow import analyse

    text, root = as_script(check.action.command), check.rule.root
    script = analyse(text, root, ruleset.home, ruleset.programs)
    folders = {root, *(command.cwd for command in script.commands)}
    words = set(_possible_code(text, script))
    # `$PWD/lint.sh` and `"$(git rev-parse --show-toplevel)"/lint.sh` most likely start at one of the folders.
    words |= {re.sub(r"^(?:\$[\w{}]+)?/", "", word) for word in words}
    paths = sorted({resolve(word, folder, ruleset.home) for word in words for folder in folders})
    yield from paths
    for word in (word for word in words if "*" in word):
        yield from (resolve(found, folder, "") for folder in folders for found in iglob(word, root_dir=folder))
    recipes = {name for word in words for name in _RECIPES.get(os.path.basename(word), ())}
    starts = [*folders, *filter(os.path.isdir, paths)]
    above = (folder for start in starts for folder in upwards(start) if is_within(folder, root) or folder == start)
    yield from (os.path.join(folder, name) for folder in above for name in recipes)


def _possible_code(text: str, script: Script) -> Iterator[str]:
    """Every word but those of a command that only reads, unless what it reads is passed on to one that may run it."""
    passed_on: set[int] = set()
    for number, command in reversed([*enumerate(script.commands)]):
        if script.understood and command.text.partition(" ")[0] in _ONLY_READ and number not in passed_on:
            text = text.replace(command.text, " ")
        else:
            passed_on.update(command.sources)
            yield from _words(command)
    yield from re.findall(_WORD, re.sub(rf">\s*{_WORD}", " ", text))


def _words(command: Command) -> Iterator[str]:
    yield from (command.text.partition(" ")[0], *command.args)
    for option, value in zip(command.args, command.args[1:], strict=False):
        if option == "-m":
            module = value.replace(".", os.sep)
            yield from (f"{module}.py", os.path.join(module, "__main__.py"), os.path.join(module, "__init__.py"))
