"""Where a new rule file goes, and checking and writing it."""

import os
import re
import unicodedata

from oncue.instructions.references import Document
from oncue.matching.paths import is_within, upwards
from oncue.problems import Problem, Refusal
from oncue.rules.lint import lint
from oncue.rules.model import Rule
from oncue.rules.reader import read_rule
from oncue.rules.spelling import listed
from oncue.store.files import read_bytes, write_atomically
from oncue.store.places import RULE_FOLDERS
from oncue.workspace.workspace import Workspace


def slug(text: str) -> str:
    """Kebab-case ASCII, which may leave nothing."""
    bare = "".join(char for char in unicodedata.normalize("NFKD", text.lower()) if not unicodedata.combining(char))
    return "-".join(re.findall("[a-z0-9]+", bare))


def destination(workspace: Workspace, name: str, for_user: bool) -> str:
    """In the nearest rule folder that exists, or else in `.agents/context`. A file of that name already there wins."""
    steps = name.split("/")
    if not all(re.fullmatch(r"\w[\w.-]{0,99}", step) for step in steps) or steps[-1].lower() == "readme":
        fix = "Use up to 100 letters, digits, `-` and `_`, and not README."
        raise Refusal(f"A rule file cannot be named `{name}`. {fix}")
    own = workspace.places.rule_folders
    roots = [root for root in upwards(workspace.cwd) if is_within(root, workspace.top)]
    folders = own if for_user else [os.path.join(root, folder) for root in roots for folder in RULE_FOLDERS]
    present = [folder for folder in folders if os.path.isdir(folder)] or [folders[-1]]
    paths = [os.path.join(folder, *steps) + ".md" for folder in present]
    path = next(filter(os.path.lexists, paths), paths[0])
    if not for_user:
        refuse_link(path, workspace.top, "Remove the link, or use --user.")
    return path


def refuse_link(path: str, top: str, fix: str) -> None:
    """A cloned project chooses its own links, and must not steer a write with them."""
    if os.path.islink(path) or not is_within(os.path.realpath(path), os.path.realpath(top)):
        raise Refusal(f"{path} is a link, or lies behind one that leaves the project. {fix}")


def checked(data: bytes, label: str, name: str) -> tuple[Rule, list[Problem]]:
    """The rule and all its warnings."""
    rule, problems = parsed(data, label, name)
    return rule, [*problems, *lint(data.decode("utf-8-sig"), rule)]


def parsed(data: bytes, label: str, name: str) -> tuple[Rule, list[Problem]]:
    """Refuses a rule with errors. `~` stays as written, so that the rule says nothing of this machine."""
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise Refusal(f"{label} is not UTF-8. Save it as UTF-8.") from error
    rule, problems, _ = read_rule(text, file=label, name=name, root=os.sep, home="~")
    if rule is None:
        raise Refusal("\n".join(map(str, problems)) or f"{label} has no frontmatter, so it is not a rule.")
    return rule, list(problems)


def includes(rule: Rule) -> str:
    """The local files that its body asks for, in words. Empty if there are none."""
    body = Document(rule.body)
    paths = [found.path for found in body.references() if found.is_include and not body.hides(found)]
    return listed(dict.fromkeys(paths), "and") if paths else ""


def include_warnings(rule: Rule, for_user: bool) -> list[str]:
    if not (files := includes(rule)):
        return []
    then = "" if for_user else " Where they exist, the rule is untrusted until `oncue trust` has shown them to you."
    return [f"This rule also sends the model the local files that it includes: {files}.{then}"]


def holds(path: str, data: bytes) -> bool:
    try:
        return read_bytes(path, len(data) + 1) == data
    except OSError:
        return False


def save(path: str, data: bytes, replace: bool) -> None:
    # Looked at again here, because a question may have been open for minutes.
    if not replace and os.path.lexists(path):
        raise Refusal(f"{path} has appeared meanwhile, and was kept. Run this again.")
    write_atomically(path, data, 0o644)
