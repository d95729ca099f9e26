"""Timing one thing at both sizes, and printing the usual time, the time at ten times the size, and the growth."""

import re
import time
from statistics import median
from typing import NamedTuple

MOST_GROWTH = 10
_NAME_WIDTH = 36


class Trial(NamedTuple):
    milliseconds: float
    output: str


def require_rows(kind, wanted, covered):
    if missing := sorted(set(wanted) - set(covered)):
        raise SystemExit(f"These {kind} have no row in the benchmark: {', '.join(missing)}. Add one for each.")


def timed_process(box, command, **options):
    start = time.perf_counter()
    done = box.run(*command, **options)
    milliseconds = (time.perf_counter() - start) * 1000
    return Trial(milliseconds, f"exit {done.returncode}\n{done.stdout}{done.stderr}")


def sample(name, proof, attempt, subjects, rounds, seconds):
    """For each subject, the times of `attempt(subject)`, whose output must match `proof` every time.

    The subjects take turns, so that load on the machine falls on all alike. `rounds` is the fewest and the most;
    between them, sampling ends after `seconds`.
    """
    fewest, most = rounds
    times = [[] for _ in subjects]
    end = time.monotonic() + seconds
    while len(times[0]) < fewest or (len(times[0]) < most and time.monotonic() < end):
        for subject, own in zip(subjects, times, strict=True):
            milliseconds, output = attempt(subject)
            if not re.search(proof, output, re.DOTALL):
                shown = output if len(output) < 2000 else f"{output[:1000]}\n...\n{output[-1000:]}"
                raise SystemExit(f"`{name}` did not do its job. Expected {proof!r} in:\n{shown}")
            own.append(milliseconds)
    return times


def medians(times):
    return [median(own) for own in times]


def heading(title, *conditions):
    print(f"{title:<{_NAME_WIDTH}}" + "".join(f"{condition:>26}" for condition in conditions))
    print(f"{'  (ms)':<{_NAME_WIDTH}}" + f"{'usual':>11}{'10x':>8}{'growth':>7}" * len(conditions), flush=True)


def row(name, *pairs, goal=None):
    """Each pair is a time at both sizes. The goal is for the usual size."""
    cells = "".join(f"{_shown(usual):>11}{_shown(large):>8}{large / usual:>6.1f}x" for usual, large in pairs)
    marks = [f"grows over {MOST_GROWTH}x"] * any(large > usual * MOST_GROWTH for usual, large in pairs)
    marks += [f"misses {goal} ms"] * any(goal and usual >= goal for usual, _ in pairs)
    print(f"{name:<{_NAME_WIDTH}}{cells}{'  ! ' if marks else ''}{', '.join(marks)}", flush=True)


def session_heading(title):
    heading(title, "median", "first in the session")


def session_row(name, proof, attempt, subjects, seconds=0.5):
    """For a server that stays. Its first answer of a kind pays for imports and compiling, so that stands apart."""
    times = sample(name, proof, attempt, subjects, (2, 41), seconds)
    row(name, medians(own[1:] for own in times), [own[0] for own in times])


def _shown(milliseconds):
    return f"{milliseconds:,.{0 if milliseconds >= 100 else 1 if milliseconds >= 10 else 2}f}"
