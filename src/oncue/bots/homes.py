"""Where bots live. A bot is a folder of the bots' root that holds a BOT.md."""

import os
from typing import NamedTuple

from oncue.problems import Refusal, shown
from oncue.store.places import Places, resolve

DEFINITION = "BOT.md"
# The words of /bot. No new bot may take one, and an existing one is reached with `/bot open NAME`.
RESERVED = ("list", "new", "edit", "exit", "reload", "help")


class Bot(NamedTuple):
    name: str
    home: str

    @property
    def file(self) -> str:
        return os.path.join(self.home, DEFINITION)


def root(places: Places) -> str:
    chosen = os.environ.get("PI_BOT_HOME")
    return resolve(chosen, os.getcwd(), places.home) if chosen else os.path.join(places.agent_dir, "bots")


def all_bots(places: Places) -> list[Bot]:
    folder = root(places)
    try:
        names = sorted(os.listdir(folder), key=str.casefold)
    except OSError:
        return []
    bots = (Bot(name, os.path.join(folder, name)) for name in names if not name.startswith("."))
    return [bot for bot in bots if os.path.isfile(bot.file)]


def named(name: str, places: Places) -> Bot:
    bots = all_bots(places)
    alike = [bot for bot in bots if bot.name.casefold() == name.strip().casefold()]
    if found := [bot for bot in alike if bot.name == name] or alike:
        return found[0]
    known = f"There are: {', '.join(bot.name for bot in bots)}." if bots else "`oncue bot new` makes one."
    raise Refusal(f"There is no bot named {shown(name)} in {root(places)}. {known}")


def living_in(folder: str, places: Places) -> Bot | None:
    """Links are followed, because a process that starts in a linked home is told the real path."""
    if not os.path.isfile(os.path.join(folder, DEFINITION)):
        return None
    same = [bot for bot in all_bots(places) if os.path.samefile(bot.home, folder)]
    return min(same, key=lambda bot: bot.home != folder, default=None)
