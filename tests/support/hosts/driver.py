"""What the drivers of Claude Code, Codex, Gemini CLI and OpenCode have in common."""

import json
import time
from contextlib import contextmanager

from tests.support.pi import Run
from tests.support.processes import wait_until
from tests.support.sandbox import HOSTS_BIN
from tests.support.tmux import terminal

DUMMY_KEY = "unused"
CONTEXT_WINDOW = 100_000


class Driver:
    """One real, pinned host in a sandbox, against the scripted model.

    A subclass sets its host up offline, gives its command lines, and spells these steps in the host's own tools:
    `shell(command)`, `read(path)`, `write(path, text)`, `edit(path, old, new)` and `subagent(prompt)`.
    """

    name: str
    model_name: str
    instructions: str  # the instruction file that the host loads by itself
    ready: str  # on the screen once a prompt can be typed
    dialog: str  # on the screen while the host asks about a call, if it can
    finish = "finished"  # a subagent's last step

    def __init__(self, box, model):
        self.box = box
        self.model = model
        # Should a host try another address all the same, the scripted model gets the request and refuses it.
        box.env |= {"HTTP_PROXY": model.url, "HTTPS_PROXY": model.url, "NO_PROXY": "127.0.0.1,localhost"}
        box.env |= {"DO_NOT_TRACK": "1", "SHELL": "/bin/bash"}
        self.set_up()

    def install_oncue(self):
        self.box.oncue("install", self.name, check=True)

    def run(self, prompt, *, steps=(), resume=False, cwd=None, env=None, check=True):
        """One headless turn, with the shell and file tools allowed."""
        earlier = len(self.model.requests)
        result = self.box.run(*self._prepare(self.headless(prompt, resume), steps), cwd=cwd, env=env, check=check)
        return Run(result.returncode, result.stdout, result.stderr, self.model.requests[earlier:])

    @contextmanager
    def tui(self, prompt, *, steps=(), env=None):
        """The host in a terminal, with the prompt typed and sent."""
        command = self._prepare(self.interactive(), steps)
        with terminal(command, width=140, height=45, **self.box.place(None, env)) as window:
            window.wait_for(self.ready)
            self.submit(window, prompt)
            yield window

    def submit(self, window, prompt, pause=0.3):
        window.type(prompt)
        window.wait_for(prompt)
        # An Enter that comes straight after typing is taken for part of a paste.
        time.sleep(pause)
        window.keys("Enter")

    def answer(self, window, key):
        """Press the key until the dialog goes: Claude Code ignores keys for a moment after it opens one."""

        def is_answered():
            window.keys(key)
            time.sleep(0.5)
            return self.dialog not in window.screen()

        wait_until(is_answered, window.screen)

    def delegate(self, prompt, steps):
        """The parent's steps that have a subagent take `steps`, and wait for it."""
        self.model.branches[prompt] = [*steps, self.finish]
        return [self.subagent(prompt), lambda: wait_until(lambda: not self.model.branches[prompt])]

    def compact(self):
        """Have the latest session compacted. Here, by a turn whose first reply reports a full context."""

        def full():
            answer = self.model.answer

            def once(request):
                self.model.tokens, self.model.answer = usual, answer
                return answer(request)

            self.model.tokens, self.model.answer = CONTEXT_WINDOW - 100, once

        usual = self.model.tokens
        self.run("carry on", steps=[full, self.shell("true")], resume=True)

    def has_file(self, path):
        return (self.box.project / path).exists()

    def path(self, path):
        return str(self.box.project / path)

    def write_json(self, path, value):
        return self.box.write(self.box.home / path, json.dumps(value, indent=2) + "\n")

    def _prepare(self, args, steps):
        self.model.steps.extend(steps)
        return [str(HOSTS_BIN / self.name), *args]
