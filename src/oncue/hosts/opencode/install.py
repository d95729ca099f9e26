"""Putting the bridge into OpenCode's folder, where it is found with no entry in the settings, and taking it out."""

import json
import os
import shutil
from contextlib import suppress

from oncue.hosts.installing import bridge_files, skill
from oncue.hosts.installing.removal import remove_with_empty_folders
from oncue.session.ports import Person
from oncue.store.files import read_bytes, write_atomically
from oncue.store.places import Places


def is_present(places: Places) -> bool:
    return os.path.isdir(places.opencode_dir) or shutil.which("opencode") is not None


def is_installed(places: Places) -> bool:
    return os.path.isfile(places.opencode_plugin) or os.path.isdir(places.opencode_bridge)


def is_current(places: Places) -> bool:
    """The engine keeps the bridge up to date, but only `install` writes the plugin."""
    with suppress(OSError):
        return read_bytes(places.opencode_plugin) == _plugin(places)
    return False


def install(places: Places, person: Person, yes: bool) -> None:
    bridge_files.install("opencode", places.opencode_bridge)
    write_atomically(places.opencode_plugin, _plugin(places), 0o644)
    skill.install(places.opencode_dir)
    person.show(f"OpenCode: installed in {places.opencode_plugin}. Restart it.")


def uninstall(places: Places, person: Person) -> None:
    remove_with_empty_folders(places.opencode_plugin, places.opencode_dir)
    shutil.rmtree(places.opencode_bridge, ignore_errors=True)
    skill.uninstall(places.opencode_dir)
    person.show("OpenCode: removed. Restart it. Your rules, approvals and settings are kept.")


def _plugin(places: Places) -> bytes:
    # In full, because `plugins` may be a link into the user's dotfiles.
    entry = json.dumps(os.path.join(places.opencode_bridge, "index.ts"))
    return read_bytes(os.path.join(os.path.dirname(__file__), "plugin.js")).replace(b'"@BRIDGE@"', entry.encode())
