"""Putting the bridge into Pi's agent directory, where Pi finds it with no entry in its settings, and taking it out."""

import os
import shutil

from oncue.hosts.installing import bridge_files
from oncue.hosts.pi import originals
from oncue.session.ports import Person
from oncue.store.places import Places

# Not the folder itself, where oncue keeps its approvals whichever host is used.
_PIS_OWN = ("auth.json", "settings.json", "models.json", "sessions")


def is_present(places: Places) -> bool:
    has_run = any(os.path.exists(os.path.join(places.agent_dir, name)) for name in _PIS_OWN)
    return has_run or shutil.which("pi") is not None


def is_installed(places: Places) -> bool:
    return os.path.isdir(places.pi_bridge)


def install(places: Places, person: Person, yes: bool) -> None:
    bridge_files.install("pi", places.pi_bridge)
    person.show(f"Pi: installed in {places.pi_bridge}. Restart Pi, or type /reload.")
    originals.offer_to_unregister(places, person, yes)


def uninstall(places: Places, person: Person) -> None:
    originals.register_again(places, person)
    shutil.rmtree(places.pi_bridge)
    if not os.listdir(extensions := os.path.dirname(places.pi_bridge)) and not os.path.islink(extensions):
        os.rmdir(extensions)
    person.show("Pi: removed. Your rules, approvals and settings are kept.")
