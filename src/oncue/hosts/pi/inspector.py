"""`/context` for a person: the inspector in Pi's terminal, or a plain list over RPC."""

from collections.abc import Set
from functools import partial

from oncue.hosts.installing.exclusions import switch_files
from oncue.hosts.pi.remote import Remote
from oncue.instructions.items import ContextFile
from oncue.preview.inventory import inventory
from oncue.problems import Refusal
from oncue.session.ports import Conversation
from oncue.store.places import shorten
from oncue.ui.inspector.entries import Entry, arrange, standing_tokens
from oncue.ui.inspector.frame import Frame, draw
from oncue.ui.inspector.keys import Event, react
from oncue.ui.inspector.state import Notice, Size, State, with_entries
from oncue.ui.text import counted
from oncue.workspace.workspace import Workspace

_DONE = "Done"


class Inspector:
    def __init__(
        self, pi: Remote, workspace: Workspace, loaded: tuple[ContextFile, ...], model: str, conversation: Conversation
    ) -> None:
        self._pi = pi
        self._workspace = workspace
        self._inventory = partial(inventory, workspace, loaded, model, conversation)

    def open(self) -> None:
        if self._pi.mode != "tui":
            return self._offer_list()
        entries = self._entries()
        try:
            return self._show_screen(entries)
        finally:
            self._pi.tell("screen", None)

    def _show_screen(self, entries: tuple[Entry, ...]) -> None:
        # A new screen answers at once, with its size.
        event = self._next_event(Frame([]))
        state = with_entries(State(event.size if event else Size(0, 0)), entries)
        while event:
            state = react(state, event)
            if state.wants == "close":
                return
            if state.wants == "save":
                state = self._save(state)
            event = self._next_event(draw(state))
        self._pi.notify("The inspector was interrupted, and unsaved changes are lost. /context opens it.", "warning")

    def _next_event(self, frame: Frame) -> Event | None:
        reply = self._pi.ask("screen", frame)
        return Event(**{**reply, "size": Size(*reply["size"])}) if reply else None

    def _save(self, state: State) -> State:
        exclude = state.excluded - state.saved
        try:
            self._change(exclude, include=state.saved - state.excluded)
        except Refusal as refusal:
            # The line on the screen may be too short for the fix.
            self._pi.notify(str(refusal), "error")
            return state._replace(notice=Notice(f"Not saved. {refusal}", "error"))
        saved = f"Saved {counted(len(state.pending), 'change')}"
        notice = Notice(f"{saved}, in force from the next prompt.", "success")
        if guards := {entry.identity for entry in state.entries if entry.is_guard} & exclude:
            notice = Notice(f"{saved}. {counted(len(guards), 'guard')} stopped guarding.", "warning")
        return with_entries(state, self._entries())._replace(notice=notice)

    def _offer_list(self) -> None:
        """Each choice is saved at once, and the list comes back until it is dismissed."""
        while entries := self._entries():
            excluded = {entry.identity for entry in entries if entry.item.excluded}
            options = {_option(entry, excluded): entry for entry in entries}
            total = counted(sum(standing_tokens(entries, excluded).values()), "token")
            title = f"Context: ~{total} in every request. Choose a file to switch it on or off."
            entry = options.get(self._pi.choose(title, [*options, _DONE]) or _DONE)
            if entry is None:
                return
            if entry.item.excluded:
                self._change(exclude=set(), include={entry.identity})
            elif not entry.is_guard or self._pi.confirm(f"Exclude {entry.label}?", "This guard will stop guarding."):
                self._change(exclude={entry.identity}, include=set())
        self._pi.show("No instruction files here.")

    def _change(self, exclude: Set[str], include: Set[str]) -> None:
        """Only the differences are written, so what other sessions saved meanwhile stays."""
        switch_files(self._workspace.places, exclude, include, lambda text: self._pi.notify(text, "warning"))

    def _entries(self) -> tuple[Entry, ...]:
        cwd, home = self._workspace.cwd, self._workspace.places.home
        return arrange(self._inventory(), lambda path: shorten(path, cwd, home))


def _option(entry: Entry, excluded: Set[str]) -> str:
    state = "Excluded" if entry.identity in excluded else "Left out" if entry.is_off(excluded) else "Included"
    kind = "guard" if entry.is_guard else entry.item.kind
    return f"{state}: {entry.label} ({kind}, ~{counted(entry.tokens, 'token')}; {entry.item.why})"
