"""The file to convert, and where its rules go."""

import os
from typing import NamedTuple

from oncue.instructions.discovery import NAMES, is_ignored, project_folders
from oncue.instructions.texts import LARGEST_FILE
from oncue.matching.paths import is_within
from oncue.problems import Refusal
from oncue.store.files import read_bytes
from oncue.store.git import ask_git, visible_files
from oncue.store.places import RULE_FOLDERS
from oncue.workspace.workspace import Workspace

_OTHER_HOSTS_FILES = (os.path.join(".claude", "CLAUDE.md"), "GEMINI.md")


class Source(NamedTuple):
    path: str  # where it really lies
    root: str  # the folder that it speaks for
    top: str
    loads_by_name: bool

    @property
    def folder(self) -> str:
        return os.path.join(self.root, RULE_FOLDERS[-1])

    @property
    def base(self) -> str:
        """The way from its rules back to it, for their includes and links."""
        return os.path.relpath(os.path.dirname(self.path), self.folder)

    def rule_path(self, name: str) -> str:
        return os.path.join(self.folder, f"{name}.md")

    def read(self) -> bytes:
        try:
            data = read_bytes(self.path, LARGEST_FILE + 1)
        except OSError as error:
            raise Refusal(f"{self.path} cannot be read: {error.strerror}. Name an instruction file.") from error
        if len(data) > LARGEST_FILE:
            raise Refusal(f"{self.path} is over 5 MB. Split it first.")
        return data


def instruction_files(folder: str) -> list[str]:
    """Those that some host loads by name, Pi's choice first."""
    return list(filter(os.path.isfile, (os.path.join(folder, name) for name in (*NAMES, *_OTHER_HOSTS_FILES))))


def nearest_file(workspace: Workspace) -> str | None:
    folders = project_folders(workspace.cwd, workspace.top)
    return next((file for folder in folders for file in instruction_files(folder)), None)


def root_of(file: str, top: str) -> str:
    folder = os.path.realpath(os.path.dirname(file))
    is_hosts = os.path.basename(folder) in (".claude", ".codex", ".gemini") and folder != top
    return os.path.dirname(folder) if is_hosts else folder


def locate(workspace: Workspace, path: str | None) -> Source:
    """With no path, the nearest instruction file."""
    path = path or nearest_file(workspace)
    if path is None:
        raise Refusal("There is no AGENTS.md, CLAUDE.md or GEMINI.md here. Name the file to convert.")
    top, real_path, folder = map(os.path.realpath, (workspace.top, path, os.path.dirname(path)))
    if not is_within(real_path, top) or not is_within(folder, top):
        raise Refusal(f"{real_path} is outside this project, so its rules would not follow it. Convert it from there.")
    if any(f"{os.sep}{rules}{os.sep}" in real_path for rules in RULE_FOLDERS):
        raise Refusal(f"{path} is in a folder of rules already. Name an instruction file, such as AGENTS.md.")
    return Source(real_path, root_of(path, top), top, os.path.basename(path) in (*NAMES, *_OTHER_HOSTS_FILES))


def check_target(source: Source, rules: list[str], in_repository: bool) -> None:
    # A cloned project chooses its own links, and must not steer a write with them.
    if os.path.realpath(source.folder) != source.folder:
        raise Refusal(f"{source.folder} is a link, or lies behind one. Make it a real folder.")
    if not in_repository:
        return
    paths = [os.path.join(".", os.path.relpath(path, source.top)) for path in rules]
    if ignored := paths and ask_git(source.top, "check-ignore", "--", *paths):
        raise Refusal(
            f"Git ignores {os.path.normpath(ignored.splitlines()[0])}, so other checkouts would lose these "
            "instructions. `git check-ignore -v` on that path shows the pattern to change."
        )
    if is_ignored(source.path, source.top):
        raise Refusal(f"Git ignores {source.path}, but would publish the rules made from it. Convert a shared file.")


def workspace_at(root: str, workspace: Workspace) -> Workspace:
    """The rules that apply in `root`, read from the disk now. No file is parsed again that has not changed."""
    there = Workspace(root, workspace.places)
    there.memo = workspace.memo
    return there


def project_files(root: str) -> list[str]:
    """Relative to the root. Outside a repository there are none."""
    return sorted(name for name in visible_files(root) or () if not name.startswith((".agents/", ".pi/")))
