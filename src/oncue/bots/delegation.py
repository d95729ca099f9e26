"""One task for one bot: Pi in JSON mode, in the bot's home, under a keeper."""

import os
import re
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from typing import IO, NamedTuple

from oncue.bots import definition, lineage, sessions
from oncue.bots.homes import Bot
from oncue.bots.transcript import Transcript
from oncue.problems import Refusal
from oncue.session.enforcing import keeper
from oncue.store.places import Places
from oncue.wire import decode

TIMEOUT_VARIABLE = "ONCUE_BOT_TIMEOUT"
DEFAULT_SECONDS = 3600
_STDERR_KEPT = 8000


class Task(NamedTuple):
    bot: Bot
    text: str
    cwd: str  # of whoever delegates
    session: str | None = None  # an id, or `last`
    seconds: float | None = None  # 0 for no limit


class Delegation:
    def __init__(self, task: Task, pi_command: Sequence[str], places: Places) -> None:
        _check(task, places)
        self._task = task
        self._seconds = _time_limit(task.seconds)
        self._places = places
        # The bridge is named so that nothing in the bot's own settings can leave it, and with it the guards, out.
        self._command = [*pi_command, "--mode", "json", "--extension", os.path.join(places.pi_bridge, "index.ts")]
        self._transcript = Transcript(task.bot)
        reading, writing = os.pipe()
        self._keepers_end, self._lifeline = os.fdopen(reading, "rb", 0), os.fdopen(writing, "wb", 0)

    def stop(self, why: str) -> None:
        """From any thread. `run` returns once everything has ended."""
        self._transcript.interruption = self._transcript.interruption or why
        self._lifeline.close()

    def run(self, on_event: Callable[[Transcript], None]) -> Transcript:
        transcript = self._transcript
        with self._keepers_end, self._lifeline, tempfile.TemporaryFile() as stderr, ExitStack() as cleanup:
            child = cleanup.enter_context(self._start(stderr))
            # Before the child is waited for, so that an exception here stops it.
            cleanup.callback(self._lifeline.close)
            cleanup.callback(self._start_clock().cancel)
            for line in child.stdout or ():
                # An extension may write to the real standard output.
                with suppress(ValueError):
                    transcript.take(decode(line))
                on_event(transcript)
            transcript.exit_code = child.wait()
            stderr.seek(max(0, stderr.seek(0, os.SEEK_END) - _STDERR_KEPT))
            transcript.stderr = stderr.read().decode(errors="replace").strip()
        return transcript

    def _start(self, stderr: IO[bytes]) -> "subprocess.Popen[bytes]":
        task, lifeline = self._task, self._keepers_end.fileno()
        command, inherited, claimed = self._command, [lifeline], ""
        # On standard input a task has no limit of length, and is not taken for an option or an @file.
        with tempfile.TemporaryFile() as stdin, ExitStack() as cleanup:
            if earlier := self._earlier_session():
                session, held = sessions.claim_or_fork(earlier)
                # The keeper inherits the claim, and so holds it for exactly as long as the child can write.
                inherited.append(cleanup.enter_context(held).fileno())
                command, claimed = [*command, "--session", session.file], session.id
                self._transcript.forked_from = earlier.id if session != earlier else ""
            mark = lineage.TASK_MARK if re.match(r"[\s\ufeff]*/", task.text) else ""
            stdin.write((mark + task.text).encode(errors="replace"))
            stdin.seek(0)
            return subprocess.Popen(
                [sys.executable, "-I", "-S", keeper.__file__, str(lifeline), *command],
                cwd=task.bot.home,
                env={**os.environ, **lineage.for_child(task.cwd, claimed, self._places)},
                stdin=stdin,
                stdout=subprocess.PIPE,
                stderr=stderr,
                pass_fds=inherited,
                start_new_session=True,
            )

    def _earlier_session(self) -> sessions.Saved | None:
        wanted, home = (self._task.session or "").strip(), self._task.bot.home
        if wanted.lower() == "last":
            return sessions.latest(home, self._places)
        return sessions.with_id(wanted, home, self._places) if wanted else None

    def _start_clock(self) -> threading.Timer:
        why = f"It was stopped at its time limit of {self._seconds:g} s. Give a longer `timeout`."
        clock = threading.Timer(min(self._seconds or threading.TIMEOUT_MAX, threading.TIMEOUT_MAX), self.stop, [why])
        clock.start()
        return clock


def _check(task: Task, places: Places) -> None:
    if lineage.depth() >= lineage.DEEPEST:
        raise Refusal(f"Delegation is already {lineage.DEEPEST} levels deep. Do this task yourself.")
    if not task.text.strip():
        raise Refusal("The task is empty. Say what the bot should do.")
    if os.environ.get("ONCUE_OFF") == "1" or not os.path.isdir(places.pi_bridge):
        raise Refusal("A bot needs oncue in Pi. Run `oncue install pi`, and leave ONCUE_OFF unset.")
    definition.text_of(task.bot)


def _time_limit(given: float | None) -> float:
    chosen = (os.environ.get(TIMEOUT_VARIABLE) or DEFAULT_SECONDS) if given is None else given
    with suppress(ValueError):
        if (seconds := float(chosen)) >= 0:
            return seconds
    raise Refusal(f"{chosen!r} is not a time limit. Set `timeout` or {TIMEOUT_VARIABLE} to seconds, or 0 for none.")
