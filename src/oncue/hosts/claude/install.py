"""Registering the hooks in Claude Code, and taking them out."""

from functools import partial

from oncue.hosts.installing import hook_installer
from oncue.session.ports import Person
from oncue.store.places import Places

is_present = partial(hook_installer.is_present, "claude")
is_installed = partial(hook_installer.is_installed, "claude")
uninstall = partial(hook_installer.uninstall, "claude")


def install(places: Places, person: Person, yes: bool) -> None:
    hook_installer.install("claude", places, person)
