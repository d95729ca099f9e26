"""The Pi extensions that oncue replaces: finding them in Pi's settings, unregistering them, and putting them back."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from oncue.problems import Refusal
from oncue.session.ports import Person
from oncue.store.files import JsonObject, locked, read_json, write_json
from oncue.store.places import Places, resolve

# Each package's name, with the name of its folder in its own repository.
REPLACED = {
    "no-more-agents-dot-md": "context-engine",
    "pi-context-include": "context-include",
    "pi-model-agents": "model-agents",
    "pi-context-control": "context-control",
    "pi-bot": "pi-bot",
}
_RECORD = "replaced.json"
_LISTS = ("packages", "extensions")


class Registration(NamedTuple):
    package: str
    key: str  # the list in the settings
    entry: object

    @property
    def source(self) -> str:
        return _source(self.entry)


def registered(settings_file: str, home: str) -> list[Registration]:
    return list(_registrations(read_json(settings_file), os.path.dirname(settings_file), home))


def copied(folder: str) -> list[str]:
    """Copies in an `extensions` folder, which Pi loads with no entry in its settings."""
    paths = (os.path.join(folder, "extensions", name) for names in REPLACED.items() for name in names)
    return [path for path in dict.fromkeys(paths) if os.path.isdir(path)]


def offer_to_unregister(places: Places, person: Person, yes: bool) -> None:
    for path in copied(places.agent_dir):
        person.notify(f"oncue replaces {path}. Move it out of that folder, or both will act.", "warning")
    try:
        found = registered(places.pi_settings_file, places.home)
    except Refusal as refusal:
        person.notify(f"{refusal} It was not searched for extensions that oncue replaces.", "warning")
        return
    for registration in found:
        note = f"oncue replaces {registration.package}. While both are registered, both act on your files."
        if yes or (person.present and person.confirm(f"Unregister {registration.source} from Pi?", note)):
            _unregister(places, registration)
            person.show(f"Pi: unregistered {registration.source}. `oncue uninstall pi` puts it back.")
        else:
            person.notify(f"{note} `oncue install pi --yes` unregisters it.", "warning")


def register_again(places: Places, person: Person) -> None:
    removed = read_json(os.path.join(places.pi_bridge, _RECORD)).get("removed", [])
    if not removed:
        return
    with locked(places.pi_settings_file):
        settings = read_json(places.pi_settings_file)
        for item in reversed(removed):
            entries = settings.setdefault(item["key"], [])
            if _source(item["entry"]) not in map(_source, entries):
                entries.insert(item["index"], item["entry"])
                person.show(f"Pi: registered {_source(item['entry'])} again.")
        write_json(places.pi_settings_file, settings)


def _unregister(places: Places, registration: Registration) -> None:
    record_file = os.path.join(places.pi_bridge, _RECORD)
    with locked(places.pi_settings_file):
        settings = read_json(places.pi_settings_file)
        entries = settings.get(registration.key, [])
        if registration.entry in entries:
            item = {"key": registration.key, "index": entries.index(registration.entry), "entry": registration.entry}
            # The record first: if this is cut short, nothing is missing from both files.
            write_json(record_file, {"removed": [*read_json(record_file).get("removed", []), item]})
            entries.remove(registration.entry)
            write_json(places.pi_settings_file, settings)


def _registrations(settings: JsonObject, folder: str, home: str) -> Iterator[Registration]:
    for key in _LISTS:
        for entry in settings[key] if isinstance(settings.get(key), list) else ():
            if package := _package_of(_source(entry), folder, home):
                yield Registration(package, key, entry)


def _source(entry: object) -> str:
    return str(entry.get("source", "") if isinstance(entry, dict) else entry)


def _package_of(source: str, folder: str, home: str) -> str | None:
    if source.startswith(("!", "-")):
        return None
    own = re.sub(r"(/index\.[jt]s|\.git)?/?([@#][^/]*)?$", "", source.lower())
    names = {re.split("[/:]", own)[-1]}
    with suppress(Refusal):
        manifest = read_json(os.path.join(resolve(source, folder, home), "package.json"))
        names.add(str(manifest.get("name", "")).rpartition("/")[2])
    return next((package for package, alias in REPLACED.items() if not names.isdisjoint((package, alias))), None)
