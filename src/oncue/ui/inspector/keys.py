"""What each key does: a state and an event in, the next state out."""

import sys
from typing import Literal, NamedTuple

from oncue.ui.inspector.entries import Entry, Heading
from oncue.ui.inspector.panes import guide_window, preview_window
from oncue.ui.inspector.state import Notice, Size, State, relist, select

_SYNONYMS = {"k": "up", "j": "down", "h": "left", "l": "right", "shift+space": "space", "shift+tab": "tab"}


class Event(NamedTuple):
    size: Size
    key: str = ""  # as pi-tui names it; empty for a resize
    text: str = ""  # what the host's line editor holds
    editing: Literal["kept", "cancelled"] | None = None  # set when the editor has ended


def react(state: State, event: Event) -> State:
    if event.size != state.size:
        state = select(state._replace(size=event.size), state.cursor)
    state = state._replace(wants=None, notice=None if event.key else state.notice)
    key = _SYNONYMS.get(event.key, event.key)
    if state.mode == "filter":
        return _in_filter(state, event)
    if state.mode == "guide":
        return _in_guide(state, key)
    if key == "ctrl+s":
        return _save(state._replace(mode="browse"))
    return _in_discard(state, key) if state.mode == "discard" else _in_browse(state, key)


def _in_filter(state: State, event: Event) -> State:
    if event.editing == "cancelled":
        query, selection = state.before_edit
        return relist(state._replace(mode="browse", query=query), selection)
    if event.text != state.query:
        # While typing, the cursor belongs on a match rather than on a heading.
        state = relist(state._replace(query=event.text), state.selection if isinstance(state.row, Entry) else None)
    if event.editing == "kept":
        return state._replace(mode="browse")
    return select(state, state.cursor + {"up": -1, "down": 1}.get(event.key, 0))


def _in_guide(state: State, key: str) -> State:
    if key in ("escape", "enter", "?"):
        return state._replace(mode="browse")
    return state._replace(guide_offset=guide_window(state).scroll(state.guide_offset, _distance(state, key)))


def _in_discard(state: State, key: str) -> State:
    if key in ("y", "Y", "shift+y"):
        return state._replace(wants="close")
    return state._replace(mode="browse") if key in ("n", "N", "shift+n", "escape") else state


def _in_browse(state: State, key: str) -> State:
    if key == "escape":
        return _escape(state)
    if key == "/":
        return state._replace(mode="filter", focus="files", before_edit=(state.query, state.selection))
    if key == "?":
        return state._replace(mode="guide", guide_offset=0)
    if state.focus == "preview":
        return _in_preview(state, key)
    if distance := _distance(state, key):
        return select(state, state.cursor + distance)
    if key == "u":
        return _undo(state)
    if isinstance(state.row, Heading):
        return _on_heading(state, state.row, key)
    return _on_file(state, state.row, key) if state.row else state


def _in_preview(state: State, key: str) -> State:
    if key in ("left", "right", "tab"):
        return state._replace(focus="files")
    return state._replace(preview_offset=preview_window(state).scroll(state.preview_offset, _distance(state, key)))


def _on_heading(state: State, heading: Heading, key: str) -> State:
    folds = {"left": True, "right": False, "space": heading.is_open, "enter": heading.is_open}.get(key)
    if folds is None or state.is_filtered:
        return state
    folded = state.folded | {heading.group} if folds else state.folded - {heading.group}
    return relist(state._replace(folded=folded), heading.identity)


def _on_file(state: State, entry: Entry, key: str) -> State:
    if key in ("left", "right", "tab") or (key == "enter" and not state.size.is_wide):
        return state._replace(focus="preview")
    if key == "space" or (key == "r" and entry.identity in state.excluded):
        return state._replace(excluded=state.excluded ^ {entry.identity}, toggled=(*state.toggled, entry.identity))
    return state


def _undo(state: State) -> State:
    if not state.toggled:
        return state._replace(notice=Notice("Nothing to undo.", "muted"))
    path = state.toggled[-1]
    label = next(entry.label for entry in state.entries if entry.identity == path)
    notice = Notice(f"Undid the change to {label}.", "muted")
    return state._replace(excluded=state.excluded ^ {path}, toggled=state.toggled[:-1], notice=notice)


def _save(state: State) -> State:
    return state._replace(wants="save") if state.pending else state._replace(notice=Notice("Nothing to save.", "muted"))


def _escape(state: State) -> State:
    if state.focus == "preview" and not state.size.is_wide:
        return state._replace(focus="files")
    if state.is_filtered:
        return relist(state._replace(query=""), state.selection)
    return state._replace(mode="discard") if state.pending else state._replace(wants="close")


def _distance(state: State, key: str) -> int:
    page = state.size.pane_height
    distances = {"up": -1, "down": 1, "pageUp": -page, "pageDown": page, "home": -sys.maxsize, "end": sys.maxsize}
    return distances.get(key, 0)
