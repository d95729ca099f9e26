"""The few facts about a git checkout that oncue needs, read from its files because running git takes too long."""

import os
from typing import NamedTuple

from oncue.matching.paths import upwards
from oncue.store.files import read_bytes
from oncue.store.git import ask_git


class Repository(NamedTuple):
    root: str
    git_dir: str
    common_dir: str  # the same for every worktree

    def branch(self) -> str:
        """Empty on a detached HEAD. During a rebase, the branch being rebased."""
        for name in ("HEAD", "rebase-merge/head-name", "rebase-apply/head-name"):
            _, found, branch = _line(self.git_dir, name).partition("refs/heads/")
            if branch == ".invalid":  # the reftable format's placeholder
                return (ask_git(self.root, "branch", "--show-current") or "").strip()
            if found:
                return branch
        return ""

    def worktrees(self) -> list[str]:
        listing = os.path.join(self.common_dir, "worktrees")
        folders = [os.path.join(listing, name) for name in os.listdir(listing)] if os.path.isdir(listing) else []
        links = [os.path.normpath(os.path.join(folder, _line(folder, "gitdir"))) for folder in folders]
        return [os.path.dirname(link) for link in (self.common_dir, *links) if os.path.basename(link) == ".git"]


def find_repository(folder: str) -> Repository | None:
    for root in upwards(folder):
        marker = os.path.join(root, ".git")
        if os.path.exists(marker):
            pointer = _line(root, ".git").removeprefix("gitdir:").strip()
            git_dir = os.path.join(root, pointer) if pointer else marker
            return Repository(root, git_dir, os.path.realpath(os.path.join(git_dir, _line(git_dir, "commondir"))))
    return None


def top_of(folder: str) -> str:
    """The root of its repository or, outside one, the folder itself."""
    repository = find_repository(folder)
    return repository.root if repository else folder


def _line(folder: str, name: str) -> str:
    try:
        return os.fsdecode(read_bytes(os.path.join(folder, name), 4096)).strip()
    except OSError:
        return ""
