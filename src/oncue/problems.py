"""The two ways in which oncue says that something is wrong, and how they quote a user's text."""

from typing import Literal, NamedTuple


class Problem(NamedTuple):
    """A fault in a user's file. The message states the fault and then the fix."""

    file: str
    line: int
    severity: Literal["error", "warning"]
    message: str

    def __str__(self) -> str:
        return f"{self.file}:{self.line}: {self.severity}: {self.message}"


class Refusal(Exception):
    """An expected failure. Its text is written for the user, and is shown without a traceback."""


def shown(text: str) -> str:
    """A user's text in backticks, short and free of control characters, for use in a message."""
    short = text if len(text) <= 60 else text[:57] + "..."
    return f"`{spelled_out(short)}`"


def spelled_out(text: str) -> str:
    """With an escape for each character that cannot be seen."""
    return text if text.isprintable() else "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)
