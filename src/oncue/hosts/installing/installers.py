"""The hosts that oncue can be installed in."""

from collections.abc import Callable, Iterable
from importlib import import_module
from typing import Protocol

from oncue.problems import Refusal
from oncue.session.ports import Person
from oncue.store.places import Places

HOSTS = ("pi", "claude", "codex", "gemini", "opencode")
# The hosts that spawn hooks share one installer. For each: its title, and what its user must do next.
_HOOK_HOSTS = {
    "claude": ("Claude Code", "Restart it."),
    "codex": ("Codex", "Start `codex` and approve the hooks when it asks: until you do, it runs without your rules."),
    "gemini": ("Gemini CLI", "Restart it."),
}


class Installer(Protocol):
    def is_present(self, places: Places) -> bool:
        """Whether the host seems to be on this machine."""

    def is_installed(self, places: Places) -> bool: ...

    def install(self, places: Places, person: Person, yes: bool) -> None: ...

    def uninstall(self, places: Places, person: Person) -> None: ...


def installer(host: str) -> Installer:
    if host in _HOOK_HOSTS:
        from oncue.hosts.installing.hook_installer import HookInstaller

        return HookInstaller(host, *_HOOK_HOSTS[host])
    return import_module(f"oncue.hosts.{host}.install")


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
