"""The lines above and below the panes: what every request costs, and the facts about the selected row."""

from itertools import accumulate, pairwise

from oncue.ui.inspector.entries import Entry, Heading, standing_tokens
from oncue.ui.inspector.spans import Line, Span, keep_end, one_line, width_of
from oncue.ui.inspector.state import State
from oncue.ui.text import counted

_KINDS = {
    "file": ("files", "accent"),
    "include": ("includes", "mdLink"),
    "model": ("per-model", "success"),
    "nested": ("nested", "syntaxString"),
    "rule": ("rules", "mdHeading"),
}
# By whether the file is excluded on disk, and with the staged changes.
_STATES = {
    (False, False): Span("Included (default)", "success"),
    (True, True): Span("Excluded (saved exclusion)", "error"),
    (False, True): Span("Excluded (pending exclusion)", "warning"),
    (True, False): Span("Included (pending reset)", "warning"),
}


def total_lines(state: State) -> list[Line]:
    """A bar that is full when nothing is excluded, and its legend."""
    by_kind = standing_tokens(state.entries, state.excluded)
    staged = sum(by_kind.values())
    saved = sum(standing_tokens(state.entries, state.saved).values())
    whole = sum(entry.tokens for entry in state.entries if entry.item.standing)
    change = [Span(f"~{saved:,} → ", "muted")] if staged != saved else []
    figure = [Span("  "), *change, Span(f"~{counted(staged, 'token')}", bold=True), Span(" in every request", "muted")]
    parts = [("█", *_KINDS[kind], by_kind[kind]) for kind in _KINDS if by_kind.get(kind)]
    parts += [("░", "off", "dim", whole - staged)] if whole > staged else []
    length = max(0, state.size.width - width_of(figure) - 2)
    edges = [round(length * total / (whole or 1)) for total in accumulate((part[3] for part in parts), initial=0)]
    bar, legend = [Span(" ")], [Span(" ")]
    for (block, name, role, tokens), (start, end) in zip(parts, pairwise(edges), strict=True):
        bar.append(Span(block * (end - start), role))
        amount = f" {tokens:,}" if state.size.is_wide else ""
        legend += [Span("■" if block == "█" else block, role), Span(f" {name}{amount}  ", "muted")]
    return [bar + figure if parts else [Span(" Nothing is sent with every request.", "muted")], legend]


def detail_lines(state: State) -> list[Line]:
    """Always three, so that the panes keep their height."""
    row = state.row
    if isinstance(row, Heading):
        standing = sum(standing_tokens(row.entries, state.excluded).values())
        facts = f" {counted(len(row.entries), 'file')} · ~{counted(standing, 'token')} in every request"
        return [[Span(f" {row.group}", bold=True)], [Span(facts, "muted")], []]
    if row is None:
        return [[], [], []]
    status = _STATES[row.identity in state.saved, row.identity in state.excluded]
    presence = "in the context now" if row.item.in_context else "not in the context"
    cost = f" · ~{counted(row.tokens, 'token')}" if state.size.is_wide else ""
    return [
        [Span(" " + keep_end(one_line(row.item.path), state.size.width - 2), bold=True)],
        [Span(" "), status, Span(f" · {presence}{cost}", "muted")],
        [Span(" "), _reason(state, row)],
    ]


def _reason(state: State, entry: Entry) -> Span:
    if entry.is_guard and entry.identity in state.excluded:
        saved = entry.identity in state.saved
        text = "This guard is off: it stops nothing." if saved else "Once saved, this guard stops guarding."
        return Span(text, "error", bold=True)
    if ancestor := entry.excluded_ancestor(state.excluded):
        return Span(f"Left out with {one_line(ancestor.label)}, which includes it.", "muted")
    return Span(f"Why: {one_line(entry.item.why)}", "muted")
