"""Telling a host that slow work is still under way, so that its deadline waits."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager


@contextmanager
def beating(beat: Callable[[], None], seconds: float) -> Iterator[None]:
    """No beat comes after the block, where it would set a deadline for the answer to a question that follows."""
    done = threading.Event()

    def keep_beating() -> None:
        while not done.wait(seconds):
            beat()

    heart = threading.Thread(target=keep_beating, daemon=True)
    heart.start()
    try:
        yield
    finally:
        done.set()
        heart.join()
