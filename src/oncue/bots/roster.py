"""The list of bots, for a person or a model."""

from typing import NamedTuple

from oncue.bots import definition, homes
from oncue.problems import Refusal
from oncue.store.places import Places


class Listed(NamedTuple):
    name: str
    description: str
    home: str
    problem: str | None

    def __str__(self) -> str:
        return f"{self.name}: {self.description}" if self.description else self.name


def listed(places: Places) -> list[Listed]:
    return [_listed(bot) for bot in homes.all_bots(places)]


def as_text(places: Places) -> str:
    lines = []
    for bot in listed(places):
        hint = f"Open it with `/bot open {bot.name}`." if bot.name in homes.RESERVED else None
        lines += [str(bot), *(f"  {line}" for line in (bot.home, bot.problem, hint) if line)]
    return "\n".join(lines) or f"There are no bots in {homes.root(places)}. `oncue bot new` makes one."


def _listed(bot: homes.Bot) -> Listed:
    try:
        found = definition.read(bot)
    except Refusal as refusal:
        return Listed(bot.name, "", bot.home, str(refusal))
    return Listed(bot.name, found.description, bot.home, str(found.problem) if found.problem else None)
