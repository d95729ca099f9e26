"""The list of files, the preview and the guide: each a title rule followed by a pane's height of lines."""

import re

from oncue.ui.inspector.entries import Entry, Heading, Row
from oncue.ui.inspector.guide import GUIDE
from oncue.ui.inspector.spans import Line, Span, fit, keep_end, one_line, spread, width_of
from oncue.ui.inspector.state import State
from oncue.ui.inspector.wrapping import Window, window
from oncue.ui.text import counted

_HEADING = re.compile(r"#{1,6} ")
_DEEPEST_INDENT = 4
_ABOUT_GROUP = {
    "User": "Your own instructions, which apply in every project.",
    "Inherited": "Instructions from outside the working directory, such as the folders above it.",
    "Current project": "Instructions in the working directory.",
}


def files_pane(state: State) -> list[Line]:
    width, height = state.size.files_width, state.size.pane_height
    lines = []
    for number, row in enumerate(state.rows[state.first_row : state.first_row + height], state.first_row):
        line = _heading(state, row, width - 1) if isinstance(row, Heading) else _file(state, row, width - 1)
        if number != state.cursor:
            lines.append([Span(" "), *line])
        else:
            lines.append([span._replace(selected=state.focus == "files") for span in [Span("›", "accent"), *line]])
    if not lines:
        lines = [[Span(" No path matches the filter." if state.entries else " No instruction files here.", "muted")]]
    position = f"{state.cursor + 1}/{len(state.rows)}" if len(state.rows) > height else ""
    return _pane(_title("Files", position, width, state.focus == "files"), lines, width, height)


def preview_pane(state: State) -> list[Line]:
    width = state.size.preview_width
    return _text_pane("Preview", preview_window(state), state.preview_offset, width, state.focus == "preview")


def guide_pane(state: State) -> list[Line]:
    return _text_pane("Guide", guide_window(state), state.guide_offset, state.size.width, focused=True)


def preview_window(state: State) -> Window:
    return window(_preview_text(state.row), state.size.preview_width, state.size.pane_height)


def guide_window(state: State) -> Window:
    return window(GUIDE, state.size.width, state.size.pane_height)


def _preview_text(row: Row | None) -> str:
    if isinstance(row, Entry):
        return row.item.text or "(no text)"
    return _ABOUT_GROUP[row.group] if row else ""


def _text_pane(name: str, view: Window, offset: int, width: int, focused: bool) -> list[Line]:
    rows = view.rows(offset)
    lines = []
    for start, end in rows:
        is_heading = view.text[start - 1 : start] in ("", "\n") and bool(_HEADING.match(view.text, start))
        lines.append([Span(" " + view.text[start:end].rstrip(), "mdHeading" if is_heading else "text", is_heading)])
    shown = rows[-1][1] if rows else len(view.text)
    position = f"{100 * shown // len(view.text)}%" if view.text and (offset or shown < len(view.text)) else ""
    return _pane(_title(name, position, width, focused), lines, width, view.height)


def _pane(title: Line, lines: list[Line], width: int, height: int) -> list[Line]:
    return [title, *(fit(line, width) for line in lines + [[]] * (height - len(lines)))]


def _title(name: str, position: str, width: int, focused: bool) -> Line:
    left = [Span("─", "borderMuted"), Span(f" {name} ", "accent" if focused else "muted", bold=focused)]
    return spread(left, [Span(f" {position} ", "dim"), Span("─", "borderMuted")] if position else [], width, "─")


def _heading(state: State, heading: Heading, width: int) -> Line:
    name = Span(f"{'▾' if heading.is_open else '▸'} {heading.group}", "accent", bold=True)
    pending = len(state.pending.intersection(entry.identity for entry in heading.entries))
    right = [Span(f"{pending} pending ", "warning")] if pending else []
    return spread([name, Span(f"  {counted(len(heading.entries), 'file')}", "dim")], right, width)


def _file(state: State, entry: Entry, width: int) -> Line:
    off = entry.is_off(state.excluded)
    mark = Span("× ", "dim") if off else Span("● ", "success") if entry.item.in_context else Span("○ ", "muted")
    # Under a filter the row above need not be the parent.
    depth = 0 if state.is_filtered else min(len(entry.ancestors), _DEEPEST_INDENT)
    left = [Span("  " * depth + ("└ " if depth else "  "), "dim"), mark]
    kind = "guard" if entry.is_guard else "" if entry.item.kind == "file" or depth else entry.item.kind
    right = [
        Span(f" {kind}" if kind else "", "warning" if entry.is_guard else "dim"),
        Span(f" {_brief(entry.tokens):>5}  ", "dim" if off else "muted"),
        _status(state, entry, off),
    ]
    label = keep_end(one_line(entry.label), width - width_of(left + right))
    return spread([*left, Span(label, "dim" if off else "text")], right, width)


def _status(state: State, entry: Entry, off: bool) -> Span:
    if (entry.identity in state.excluded) != (entry.identity in state.saved):
        return Span("Pending  ", "warning", bold=True)
    if entry.identity in state.excluded:
        return Span("Excluded ", "error")
    return Span("Left out ", "dim") if off else Span("Included ", "success")


def _brief(tokens: int) -> str:
    return str(tokens) if tokens < 1000 else f"{tokens / 1000:.{1 if tokens < 99_950 else 0}f}k"
