"""Registering the hooks in Gemini CLI, and taking them out."""

import os
from functools import partial

from oncue.hosts.gemini import extension
from oncue.hosts.installing import hook_installer
from oncue.session.ports import Person
from oncue.store.places import Places

is_present = partial(hook_installer.is_present, "gemini")


def is_installed(places: Places) -> bool:
    return hook_installer.is_installed("gemini", places) or os.path.isdir(places.gemini_extension)


def install(places: Places, person: Person, yes: bool) -> None:
    hook_installer.install("gemini", places, person)
    extension.install(places)


def uninstall(places: Places, person: Person) -> None:
    extension.uninstall(places)
    hook_installer.uninstall("gemini", places, person)
