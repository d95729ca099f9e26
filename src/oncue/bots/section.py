"""What a bot is told about itself, in the `bot` section of its system prompt."""

import os

from oncue.bots.homes import Bot


def section(bot: Bot, launched_in: str | None, session_folder: str, delegated: bool) -> str:
    lines = [
        f"You are the bot {bot.name}. Your home, {bot.home}, is your working directory.",
        launched_in and f"You were started from {launched_in}. Reach it, and any other folder, by absolute path.",
        f"Your instructions are the body of {bot.file}. Edits to it apply from your next turn.",
        "Your environment is AGENTS.md and .pi/ in your home. After changing them, call bot_reload.",
        f"Your earlier conversations are the .jsonl files in {session_folder}.",
        f"Other bots live in {os.path.dirname(bot.home)}. bot_manage lists and creates them; bot_run gives one a task.",
        delegated and "Your task is delegated: only your last message goes back, and processes you start end with it.",
    ]
    return "\n".join(line for line in lines if line).replace("<", "&lt;")
