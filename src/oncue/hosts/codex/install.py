"""Registering the hooks in Codex, and taking them out. Approving them is left to the user."""

from functools import partial

from oncue.hosts.installing import hook_installer
from oncue.session.ports import Person
from oncue.store.places import Places

is_present = partial(hook_installer.is_present, "codex")
is_installed = partial(hook_installer.is_installed, "codex")
uninstall = partial(hook_installer.uninstall, "codex")


def install(places: Places, person: Person, yes: bool) -> None:
    approve = "Start `codex` and approve the hooks when it asks: until you do, it runs without your rules."
    hook_installer.install("codex", places, person, approve)
