"""What a transport lends to an event whose checks may take minutes."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import NamedTuple, TypeAlias

from oncue.session.enforcing.running import Runner

# Keeps the caller's deadline at bay.
Waiting: TypeAlias = Callable[[], AbstractContextManager[None]]


class Attendance(NamedTuple):
    runner: Runner  # cancelled by the transport when the host stops waiting
    waiting: Waiting
