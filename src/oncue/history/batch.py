"""Replaying many sessions, on several cores when there is enough to repay starting them."""

import gc
import os
import signal
from collections.abc import Callable, Iterator, Sequence

from oncue.history.replay import Project, Replayer
from oncue.history.steps import Session
from oncue.history.tally import Tally

BYTES_PER_WORKER = 16_000_000
_MOST_WORKERS = 8

_replayer: Replayer  # a worker's own, which keeps its compiled rules from one session to the next


def replay_all(project: Project, sessions: Sequence[Session], advance: Callable[[int], None]) -> Tally:
    total = Tally()
    for tally in _tallies(project, sorted(sessions, key=lambda session: session.recordings[0].cwd), advance):
        total.merge(tally)
    return total


def workers_for(size: int, sessions: int) -> int:
    return min(size // BYTES_PER_WORKER, sessions, os.cpu_count() or 1, _MOST_WORKERS)


def _tallies(project: Project, sessions: Sequence[Session], advance: Callable[[int], None]) -> Iterator[Tally]:
    workers = workers_for(sum(session.size for session in sessions), len(sessions))
    if workers < 2:
        replayer = Replayer(project)
        yield from (replayer.replay(session, advance) for session in sessions)
        return
    from concurrent.futures import ProcessPoolExecutor
    from multiprocessing import get_context

    # Not forked: inside a host this process has threads.
    with ProcessPoolExecutor(workers, get_context("spawn"), _start_worker, (project,)) as pool:
        for session, tally in zip(sessions, pool.map(_replay, sessions), strict=True):
            advance(session.size)
            yield tally


def _start_worker(project: Project) -> None:
    global _replayer
    # Ctrl+C reaches the workers too. They end at once, and the parent alone reports it.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    _replayer = Replayer(project)
    # Each collection would otherwise walk every module and rule again.
    gc.freeze()


def _replay(session: Session) -> Tally:
    return _replayer.replay(session, lambda _: None)
