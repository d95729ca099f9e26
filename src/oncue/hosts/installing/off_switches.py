"""The settings with which a host is told to run no hooks. oncue is then never started, so it cannot say so itself."""

import os
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from oncue.hosts.capabilities import HOSTS
from oncue.hosts.installing import hook_file
from oncue.instructions.discovery import project_folders
from oncue.problems import Problem
from oncue.store.files import read_bytes
from oncue.store.places import Places
from oncue.store.repository import top_of


class Switch(NamedTuple):
    path: str
    setting: str


def problems(places: Places, cwd: str) -> list[Problem]:
    """For each host that oncue is installed in. It only reads a few files."""
    installed = [host for host, path in places.hook_files.items() if hook_file.is_registered(path)]
    return [problem for host in installed for problem in problems_in(host, places, cwd)]


def problems_in(host: str, places: Places, cwd: str) -> list[Problem]:
    """With the host started here, or at the top of the repository."""
    switches = {"claude": in_claude, "codex": _in_codex, "gemini": _in_gemini}[host]
    found = dict.fromkeys(switch for folder in (top_of(cwd), cwd) for switch in switches(places, folder))
    message = "{} runs without your rules, guards included, because of `{}`. Take that setting out."
    return [Problem(path, 1, "warning", message.format(HOSTS[host].title, setting)) for path, setting in found]


def in_claude(places: Places, folder: str) -> Iterator[Switch]:
    local = [os.path.join(each, ".claude", "settings.local.json") for each in (folder, top_of(folder))]
    paths = [places.hook_files["claude"], os.path.join(folder, ".claude", "settings.json"), *local]
    path, value = _last_word(paths, lambda path: hook_file.setting(path, "disableAllHooks"))
    if value is True:
        yield Switch(path, "disableAllHooks")


def _in_codex(places: Places, folder: str) -> Iterator[Switch]:
    in_project = [os.path.join(each, ".codex", "config.toml") for each in project_folders(folder, top_of(folder))]
    paths = [places.codex_config_file, *reversed(in_project)]
    # The second is the first's older name.
    for name in ("hooks", "codex_hooks"):
        path, value = _last_word(paths, partial(_codex_feature, name))
        if value is False:
            yield Switch(path, f"features.{name}")


def _in_gemini(places: Places, folder: str) -> Iterator[Switch]:
    paths = [places.hook_files["gemini"], os.path.join(folder, ".gemini", "settings.json")]
    path, value = _last_word(paths, lambda path: hook_file.setting(path, "hooksConfig", "enabled"))
    if value in (False, "false"):
        yield Switch(path, "hooksConfig.enabled")
    for path in paths:
        names = hook_file.setting(path, "hooksConfig", "disabled")
        if "oncue" in (names if isinstance(names, list) else [names]):
            yield Switch(path, "hooksConfig.disabled")


def _last_word(paths: list[str], read: Callable[[str], object]) -> tuple[str, object]:
    """The last file that has a setting, and its value there."""
    return next(((path, value) for path in reversed(paths) if (value := read(path)) is not None), ("", None))


def _codex_feature(name: str, path: str) -> object:
    import tomllib

    with suppress(OSError, ValueError, LookupError, TypeError, RecursionError):
        return tomllib.loads(read_bytes(path).decode("utf-8-sig"))["features"][name]
    return None
