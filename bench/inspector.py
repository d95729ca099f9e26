"""How long the inspector takes to answer a key, with 100 entries and a 50 KB preview, and ten times that."""

import json
import os
import pty
import select
import termios
import time
from pathlib import Path

from bench.scaled import table
from bench.scaled.project import SCALES
from bench.workload import sandboxed_pi
from oncue.instructions.items import Item
from oncue.ui.inspector.entries import arrange
from oncue.ui.inspector.frame import draw
from oncue.ui.inspector.keys import Event, react
from oncue.ui.inspector.state import Size, State, with_entries
from tests.support.processes import DEADLINE, started
from tests.support.sandbox import HOSTS_BIN, Sandbox

BUDGET_MS = 16
ENTRIES = 100
PREVIEW_BYTES = 50_000
PAGES = 9  # as many as the usual preview has
SIZE = Size(200, 50)
PREVIEWS = {
    "English": "Line {} of a long file, with enough words in it that it has to be wrapped. " * 2 + "\n",
    "CJK and escapes": "{} \x1b[31m" + "日本語の長い文章を折り返す。" * 8 + "{}\n",
    "one line": "word{} and word{} ",
}


def presses(*keys: str) -> list[Event]:
    return [Event(SIZE, key) for key in keys]


def typing(query: str) -> list[Event]:
    edits = [Event(SIZE, text=query[:length]) for length in range(1, len(query) + 1)]
    return [*presses("/"), *edits, Event(SIZE, editing="cancelled")]


ACTIONS = {
    "select": presses(*["down"] * 30, *["up"] * 30),
    "stage": presses(*["space", "u"] * 30),
    "scroll": presses("tab", *["pageDown"] * 30, "end", *["pageUp"] * 30),
    "filter": typing("project/rule-99.md") * 3,
}


def long_text(pattern: str, scale: int) -> str:
    text = "".join(pattern.format(number, number) for number in range(40_000))
    return text.encode()[: PREVIEW_BYTES * scale].decode(errors="ignore")


def opened(pattern: str, scale: int) -> State:
    numbers = range(ENTRIES * scale)
    paths = [f"/home/ada/work/project/.pi/context/area-{number % 20}/rule-{number}.md" for number in numbers]
    items = [Item(path, path, "rule", "Current project", path, "always", standing=True) for path in paths]
    items[0] = items[0]._replace(text=long_text(pattern, scale))
    return with_entries(State(SIZE), arrange(items, str))


def milliseconds(state: State, events: list[Event]) -> list[float]:
    """From a key to the encoded frame. The first includes making the preview printable."""
    times = []
    for event in events:
        start = time.perf_counter()
        state = react(state, event)
        json.dumps(draw(state))
        times.append((time.perf_counter() - start) * 1000)
    return times


def answer_time(terminal: int, keys: str, awaited: str) -> float:
    """From writing the keys to Pi's terminal until Pi has written `awaited`, in milliseconds."""
    # A pause, as a person would make, in which the rest of the last frame arrives.
    while select.select([terminal], [], [], 0.05)[0]:
        os.read(terminal, 1 << 16)
    start, output = time.perf_counter(), b""
    os.write(terminal, keys.encode())
    while awaited.encode() not in output:
        if not select.select([terminal], [], [], DEADLINE)[0]:
            raise TimeoutError(f"Pi did not show {awaited!r}.")
        output += os.read(terminal, 1 << 16)
    return (time.perf_counter() - start) * 1000


def in_pi(scale: int) -> dict[str, list[float]]:
    with sandboxed_pi() as pi:
        return key_times(pi.box, scale)


def key_times(box: Sandbox, scale: int) -> dict[str, list[float]]:
    box.write("AGENTS.md", long_text("Line {} " + "of a long file " * 6 + "{}\n", scale))
    for number in range(ENTRIES * scale - 1):
        box.rule(f"rule-{number}", f"words: topic{number}", "Advice.")
    terminal, pis_end = pty.openpty()
    termios.tcsetwinsize(pis_end, (SIZE.height, SIZE.width))
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), pis_end)
    with open(terminal), open(pis_end), started([HOSTS_BIN / "pi"], **streams, **box.place()):
        answer_time(terminal, "", "(fake)")
        last_lines = [SIZE.pane_height * (page + 2) - 1 for page in range(PAGES)]
        return {
            "open": [answer_time(terminal, "/context\r", "in every request")],
            "select": [answer_time(terminal, key, f" {row}/") for key, row in [("j", 3), ("k", 2)] * 30],
            "stage": [answer_time(terminal, key, word) for key, word in [(" ", "Pending"), ("u", "Undid")] * 30],
            "focus": [answer_time(terminal, "\t", "scroll")],
            "scroll": [answer_time(terminal, "\x1b[6~", f"Line {line} ") for line in last_lines],
        }


def report(name: str, times: list[list[float]], goal: int | None = BUDGET_MS) -> None:
    table.row(name, table.medians(times), [max(own) for own in times], goal=goal)


def run(corpus: Path | None) -> None:
    table.heading(f"The inspector at {SIZE.width}x{SIZE.height}", "median", "slowest")
    for preview, pattern in PREVIEWS.items():
        states = [opened(pattern, scale) for scale in SCALES]
        for action, events in ACTIONS.items():
            report(f"Python, {preview}: {action}", [milliseconds(state, events) for state in states])
    usual, large = map(in_pi, SCALES)
    for action in usual:
        report(f"Pi, key to screen: {action}", [usual[action], large[action]], None if action == "open" else BUDGET_MS)
