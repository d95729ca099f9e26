"""Pi as seen from the server, for the length of one request."""

from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from typing import Any

from oncue.hosts.link import Link
from oncue.rules.model import Level
from oncue.store.files import JsonObject
from oncue.ui.text import printable

# What a dialog's text may take on a screen of 80 by 24.
_DIALOG_COLUMNS, _DIALOG_ROWS = 78, 8
_ABOVE = "The whole text is above. PageUp scrolls back through it."


class Remote:
    """Calls the operations in `bridge/operations.ts`, and is the `Person` at Pi's screen."""

    def __init__(self, link: Link, request: JsonObject) -> None:
        self._link = link
        self._id = request["id"]
        self._asides: list[str] = []
        self.mode: str = request["mode"]
        self.present = self.mode in ("tui", "rpc")

    def tell(self, operation: str, *args: object) -> None:
        self._link.send({"id": self._id, "call": operation, "args": args})

    def ask(self, operation: str, *args: object) -> Any:
        return self._link.ask({"id": self._id, "call": operation, "args": args})

    def show(self, text: str) -> None:
        if self.present:
            self._asides.append(printable(text))
        else:
            self.tell("print", printable(text))

    def notify(self, text: str, level: Level = "info") -> None:
        line = f"oncue: {printable(text)}"
        if self.present and level == "info":
            self._asides.append(line)
        else:
            self.tell("notify", line, level)

    def confirm(self, title: str, text: str) -> bool:
        with self._screen():
            return self.ask("confirm", printable(title), self._fitted(text)) is True

    def choose(self, title: str, options: Sequence[str]) -> str | None:
        question, gap, text = title.partition("\n\n")
        shown = {printable(option): option for option in options}
        with self._screen():
            return shown.get(self.ask("select", printable(question) + gap + self._fitted(text), list(shown)))

    def edit(self, title: str, text: str) -> str | None:
        self.flush()
        edited: str | None = self.ask("editor", printable(title), printable(text))
        return edited

    def fail(self, text: str) -> None:
        """With nobody watching, Pi ends here rather than go on to its next prompt."""
        self.notify(text, "error")
        if not self.present:
            self.tell("exit", 1)

    def working(self) -> AbstractContextManager[None]:
        return self._link.working(self._id)

    def flush(self) -> None:
        """Pi replaces one info line with the next, so a request's lines go out together."""
        if self._asides:
            with self._screen():
                self.tell("notify", "\n".join(self._asides), "info")
            self._asides = []

    def _screen(self) -> AbstractContextManager[None]:
        """Calls can run side by side, and the text above a dialog must stay that dialog's until it is answered."""
        return self._link.screen(self._id) if self.mode == "tui" else nullcontext()

    def _fitted(self, text: str) -> str:
        """Pi cuts off the end of a tall dialog, choices and all. Its transcript scrolls, so a long text goes there."""
        from rich.cells import cell_len, set_cell_size

        text = printable(text)
        lines = text.split("\n")
        if self.mode == "tui" and sum(cell_len(line) // _DIALOG_COLUMNS + 1 for line in lines) > _DIALOG_ROWS:
            self.show(text)
            text = f"{set_cell_size(lines[0], _DIALOG_COLUMNS - 2).rstrip()} …\n{_ABOVE}"
        self.flush()
        return text
