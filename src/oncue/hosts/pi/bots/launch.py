"""`pi --bot NAME`: prints, as JSON, how the bridge is to start Pi again, in the bot's session and without the flag.

Starting again needs no registered flag, which would end Pi if another extension had one of that name. It also happens
before Pi has read a prompt, its input or the first project's files, so it is the same in every mode.
"""

import json
import os
import sys

from oncue.bots import definition, homes, lineage, sessions
from oncue.problems import Refusal
from oncue.store.files import JsonObject
from oncue.store.pi_choices import SESSION_FOLDER_VARIABLE
from oncue.store.places import Places, find_places, resolve
from oncue.ui.text import printable

_ALREADY_DONE = {"-r", "--resume", "--fork"}  # by the time that extensions load
_CHOOSERS = {*_ALREADY_DONE, "--session", "--session-id"}


def plan(arguments: list[str], places: Places) -> JsonObject | None:
    """None if this Pi is already where it should be."""
    end = arguments.index("--") if "--" in arguments else len(arguments)
    options = [part for word in arguments[:end] for part in (word.split("=", 1) if word[:6] == "--bot=" else [word])]
    bot = homes.named(_take("--bot", options), places)
    definition.text_of(bot)
    if chooser := _CHOOSERS.intersection(options):
        if not os.path.samefile(bot.home, os.getcwd()):
            raise Refusal(f"{min(chooser)} looks among this folder's sessions. Use /resume inside the bot instead.")
        return None if chooser & _ALREADY_DONE else {"args": [*options, *arguments[end:]]}
    if "--no-session" in options:
        return {
            "args": [*options, *arguments[end:]],
            "cwd": bot.home,
            "env": lineage.for_move(lineage.origins(), places),
        }
    if "--session-dir" in options:
        os.environ[SESSION_FOLDER_VARIABLE] = resolve(_take("--session-dir", options), os.getcwd(), places.home)
    # The session's header names the working directory. The process stays here, so relative paths keep their meaning.
    chosen = ["--session", sessions.to_continue(bot.home, places).file]
    if folder := sessions.custom_folder(bot.home, places):
        chosen += ["--session-dir", folder]
    return {"args": [*chosen, *options, *arguments[end:]]}


def _take(flag: str, options: list[str]) -> str:
    """Removes the flag wherever it stands. As in Pi, its last value counts."""
    value = ""
    while flag in options:
        at = options.index(flag)
        value = "".join(options[at + 1 : at + 2])
        del options[at : at + 2]
    if not value or value.startswith("-"):
        raise Refusal(f"{flag} has no value. Write it after the flag.")
    return value


if __name__ == "__main__":
    try:
        sys.stdout.write(json.dumps(plan(sys.argv[1:], find_places())))
    except Refusal as refusal:
        sys.exit(f"oncue: {printable(str(refusal))}")
