"""Switching instruction files on and off, in oncue's own list and in each host that has a setting for it."""

from collections.abc import Callable, Iterable

from oncue.hosts.claude import exclusions as claude
from oncue.problems import Refusal
from oncue.store.exclusions import change_exclusions
from oncue.store.places import Places


def switch_files(places: Places, exclude: Iterable[str], include: Iterable[str], report: Callable[[str], None]) -> None:
    change_exclusions(places.exclusions_file, exclude, include, report)
    tell_hosts(places, report)


def tell_hosts(places: Places, report: Callable[[str], None]) -> None:
    try:
        claude.sync(places)
    except Refusal as refusal:
        report(f"Claude Code's own list of excluded files was not updated. {refusal}")
