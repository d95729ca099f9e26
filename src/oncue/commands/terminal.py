"""The `Person` at a shell. Results go to standard output; remarks and questions go to standard error."""

import os
import sys
from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext

import click

from oncue.commands.invocation import Invocation
from oncue.problems import Refusal
from oncue.rules.model import Level
from oncue.store.places import find_places
from oncue.ui.text import printable
from oncue.workspace.workspace import Workspace

_COLOURS = {"info": None, "warning": "yellow", "error": "red"}


class Terminal:
    @property
    def present(self) -> bool:
        return sys.stdin is not None and sys.stdin.isatty() and sys.stderr.isatty()

    def show(self, text: str) -> None:
        click.echo(printable(text))

    def notify(self, text: str, level: Level = "info") -> None:
        click.secho(printable(text), fg=_COLOURS[level], err=True)

    def confirm(self, title: str, text: str) -> bool:
        self.notify(text)
        return click.confirm(printable(title), err=True)

    def choose(self, title: str, options: Sequence[str]) -> str | None:
        self.notify("\n".join([title, "", *(f"{number}. {option}" for number, option in enumerate(options, 1))]))
        number: int = click.prompt("Choose", default=1, type=click.IntRange(1, len(options)), err=True)
        return options[number - 1]

    def working(self) -> AbstractContextManager[None]:
        return nullcontext()


def at_terminal() -> Invocation:
    try:
        cwd = os.getcwd()
    except FileNotFoundError as error:
        raise Refusal("The current folder has been removed. Change to another.") from error
    return Invocation(Terminal(), Workspace(cwd, find_places()))
