"""The hosts that oncue can be installed in. Each has an installer in `hosts/HOST/install.py`."""

from collections.abc import Callable, Iterable
from importlib import import_module
from typing import Protocol

from oncue.hosts import capabilities
from oncue.problems import Refusal
from oncue.session.ports import Person
from oncue.store.places import Places

HOSTS = tuple(capabilities.HOSTS)


class Installer(Protocol):
    def is_present(self, places: Places) -> bool:
        """Whether the host seems to be on this machine."""

    def is_installed(self, places: Places) -> bool: ...

    def install(self, places: Places, person: Person, yes: bool) -> None: ...

    def uninstall(self, places: Places, person: Person) -> None: ...


def installer(host: str) -> Installer:
    found: Installer = import_module(f"oncue.hosts.{host}.install")
    return found


def for_each(hosts: Iterable[str], act: Callable[[Installer], None]) -> None:
    """One host's broken file does not hold up the others."""
    refusals = []
    for host in dict.fromkeys(hosts):
        try:
            act(installer(host))
        except Refusal as refusal:
            refusals.append(str(refusal))
    if refusals:
        raise Refusal("\n".join(refusals))
