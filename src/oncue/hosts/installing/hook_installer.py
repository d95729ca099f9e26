"""Installing in a host that spawns hooks: the client, its registration and the skill."""

import os
import shutil
from typing import NamedTuple

from oncue.hosts.installing import hook_client, hook_file, registration, skill
from oncue.hosts.installing.exclusions import tell_hosts
from oncue.problems import Refusal
from oncue.session.ports import Person
from oncue.store.places import Places, find_places


class HookInstaller(NamedTuple):
    host: str
    title: str
    next_step: str

    def is_present(self, places: Places) -> bool:
        return os.path.isdir(self._folder(places)) or shutil.which(self.host) is not None

    def is_installed(self, places: Places) -> bool:
        return _is_registered(places.hook_files[self.host])

    def install(self, places: Places, person: Person, yes: bool) -> None:
        path = places.hook_files[self.host]
        text = hook_file.read(path)
        hook_file.parse_as(self.host, text, path)
        text = hook_file.with_entries(text, registration.hook_entries(self.host), path)
        # The client first: a registered hook that is missing blocks every tool.
        hook_client.install_client(places)
        hook_client.remember(places, path)
        hook_file.write(path, text)
        skill.install(self._folder(places))
        tell_hosts(places, lambda text: person.notify(text, "warning"))
        person.show(f"{self.title}: installed in {path}. {self.next_step}")

    def uninstall(self, places: Places, person: Person) -> None:
        path = places.hook_files[self.host]
        text = hook_file.read(path)
        hook_file.parse(text, path)
        hook_file.write(path, hook_file.without_entries(text, keep=[]))
        skill.uninstall(self._folder(places))
        tell_hosts(places, lambda text: person.notify(text, "warning"))
        usual = find_places({"HOME": places.home}).hook_files.values()
        if not any(map(_is_registered, {*places.hook_files.values(), *usual, *hook_client.remembered(places)})):
            hook_client.remove_client(places)
        person.show(f"{self.title}: removed. Restart it. Your rules, approvals and settings are kept.")

    def _folder(self, places: Places) -> str:
        return os.path.dirname(places.hook_files[self.host])


def _is_registered(path: str) -> bool:
    text = ""
    try:
        text = hook_file.read(path)
        return bool(hook_file.our_entries(hook_file.parse(text, path)))
    except Refusal:
        # So that `doctor` and `uninstall` name the broken file, and do not pass over it.
        return "oncue" in text
