"""Reading and creating BOT.md: a description in the frontmatter, and the system prompt below it."""

import json
import os
import re
from typing import NamedTuple

from oncue.bots import homes
from oncue.bots.homes import Bot
from oncue.instructions.texts import read_text
from oncue.problems import Problem, Refusal, shown
from oncue.rules import frontmatter
from oncue.rules.escapes import prose
from oncue.rules.nodes import Mistake, Scalar
from oncue.store.files import write_atomically
from oncue.store.places import Places


class Definition(NamedTuple):
    description: str
    prompt: str
    prompt_line: int = 1
    problem: Problem | None = None


def text_of(bot: Bot) -> str:
    try:
        return read_text(bot.file)
    except Refusal as refusal:
        raise Refusal(f"{bot.file} is {refusal}. Mend it to use the bot {bot.name}.") from refusal


def read(bot: Bot) -> Definition:
    """Only the description is taken from the frontmatter, so a mistake there does not cost the bot its prompt."""
    text = text_of(bot)
    try:
        document = frontmatter.parse(text)
    except Mistake as mistake:
        sections = frontmatter.split(text)
        body = sections.tail if sections and sections.tail is not None else text
        return Definition("", body.strip(), problem=Problem(bot.file, mistake.line, "warning", mistake.message))
    if document is None:
        return Definition("", text.rstrip())
    value = next((entry.value for entry in document.fields.entries if entry.key.lower() == "description"), None)
    description = prose(value) if isinstance(value, Scalar) and not value.is_null else ""
    return Definition(" ".join(description.split()), document.body, document.body_line)


def vacant(name: str, places: Places) -> Bot:
    """The bot that this name would make."""
    if not re.fullmatch(r"[a-z0-9][a-z0-9_-]*", name):
        raise Refusal(f"{shown(name)} cannot name a bot. Use a-z, 0-9, `-` and `_`, starting with a letter or digit.")
    if name in homes.RESERVED:
        raise Refusal(f"`{name}` is a word of /bot. Choose another name.")
    bot = Bot(name, os.path.join(homes.root(places), name))
    if os.path.lexists(bot.home):
        raise Refusal(f"{bot.home} exists. Choose another name, or edit its files.")
    return bot


def create(name: str, description: str, prompt: str, places: Places) -> Bot:
    bot = vacant(name, places)
    if not description.strip():
        raise Refusal("The description is empty. Say in one line what the bot is for.")
    try:
        os.makedirs(bot.home)
    except OSError as error:
        raise Refusal(f"{bot.home} cannot be made: {error.strerror}.") from error
    quoted = json.dumps(" ".join(description.split()), ensure_ascii=False)
    save(bot, f"---\ndescription: {quoted}\n---\n\n{prompt.strip()}")
    return bot


def save(bot: Bot, text: str) -> None:
    write_atomically(bot.file, f"{text.rstrip()}\n".encode(errors="replace"), 0o644)
