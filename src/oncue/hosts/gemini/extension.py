"""The same hooks again, in an extension. In a folder that it does not trust, Gemini CLI runs no hook from any
settings file, not even the user's own.

Of two hooks with one name and command it runs only the one from the settings. So the variable that is set here reaches
oncue exactly when the folder is not trusted.
"""

import os
import shutil
from contextlib import suppress

from oncue.hosts.installing.registration import hook_entries
from oncue.hosts.installing.removal import remove_with_empty_folders
from oncue.problems import Refusal
from oncue.store.files import JsonObject, read_json, write_json
from oncue.store.places import Places

UNTRUSTED = "FOLDER_UNTRUSTED"
_MANIFEST = {"name": "oncue", "version": "1.0.0", "description": "Keeps your guards on in untrusted folders."}


def install(places: Places) -> None:
    for path, content in _files(places).items():
        write_json(path, content)


def is_current(places: Places) -> bool:
    with suppress(Refusal):
        return all(read_json(path) == content for path, content in _files(places).items())
    return False


def uninstall(places: Places) -> None:
    for path in _files(places):
        remove_with_empty_folders(path, places.gemini_dir)
    # A stray file would keep the folder, and oncue would still count as installed.
    shutil.rmtree(places.gemini_extension, ignore_errors=True)


def _files(places: Places) -> dict[str, JsonObject]:
    folder = places.gemini_extension
    return {
        os.path.join(folder, "gemini-extension.json"): _MANIFEST,
        os.path.join(folder, "hooks", "hooks.json"): {"hooks": hook_entries("gemini", env={UNTRUSTED: "1"})},
    }
