"""Installing in a host that spawns hooks: the client, its registration and the skill."""

import os
import shutil

from oncue.hosts.capabilities import HOSTS
from oncue.hosts.installing import hook_client, hook_file, registration, skill
from oncue.hosts.installing.exclusions import tell_hosts
from oncue.session.ports import Person
from oncue.store.places import Places, find_places


def is_present(host: str, places: Places) -> bool:
    return os.path.isdir(_folder(host, places)) or shutil.which(host) is not None


def is_installed(host: str, places: Places) -> bool:
    return hook_file.is_registered(places.hook_files[host])


def install(host: str, places: Places, person: Person, next_step: str = "Restart it.") -> None:
    path = places.hook_files[host]
    text = hook_file.read(path)
    hook_file.parse_as(host, text, path)
    text = hook_file.with_entries(text, registration.hook_entries(host), path)
    # The client first: a registered hook that is missing blocks every tool.
    hook_client.install_client(places)
    hook_client.remember(places, path)
    hook_file.write(path, text)
    skill.install(_folder(host, places))
    tell_hosts(places, lambda text: person.notify(text, "warning"))
    person.show(f"{HOSTS[host].title}: installed in {path}. {next_step}")


def uninstall(host: str, places: Places, person: Person) -> None:
    path = places.hook_files[host]
    text = hook_file.read(path)
    hook_file.parse(text, path)
    hook_file.write(path, hook_file.without_entries(text, keep=[]))
    skill.uninstall(_folder(host, places))
    tell_hosts(places, lambda text: person.notify(text, "warning"))
    usual = find_places({"HOME": places.home}).hook_files.values()
    if not any(map(hook_file.is_registered, {*places.hook_files.values(), *usual, *hook_client.remembered(places)})):
        hook_client.remove_client(places)
    person.show(f"{HOSTS[host].title}: removed. Restart it. Your rules, approvals and settings are kept.")


def _folder(host: str, places: Places) -> str:
    return os.path.dirname(places.hook_files[host])
