"""A real terminal to type into and look at: one tmux server, on a socket of its own."""

import shutil
import tempfile
from contextlib import contextmanager

from tests.support.processes import DEADLINE, reaped, run, wait_until

# The pane outlives its program, so that a crash can be read from the screen.
CONFIG = "set -g remain-on-exit on\nset -g status off\nset -g extended-keys on\nset -s escape-time 0\n"


class Terminal:
    def __init__(self, socket, env):
        self._command = [shutil.which("tmux") or "tmux", "-u", "-S", socket]
        self._env = env

    def tmux(self, *args, **options):
        return run([*self._command, *map(str, args)], env=self._env, check=True, **options).stdout

    def type(self, text):
        # Through a buffer, because tmux would take an argument's last ";" as the end of its command.
        self.tmux("load-buffer", "-", ";", "paste-buffer", "-d", input=text)

    def keys(self, *names):
        """Press keys by their tmux names: Enter, Escape, Down, C-c."""
        self.tmux("send-keys", *names)

    def submit(self, text):
        self.type(text)
        self.keys("Enter")

    def resize(self, width, height):
        self.tmux("resize-window", "-x", width, "-y", height)

    def screen(self):
        return self.tmux("capture-pane", "-p")

    def wait_for(self, text, timeout=DEADLINE):
        """Return the screen once it shows `text`."""
        return self._wait(lambda screen: text in screen, f"{text!r} did not appear", timeout)

    def wait_until_gone(self, text, timeout=DEADLINE):
        return self._wait(lambda screen: text not in screen, f"{text!r} did not go", timeout)

    def _wait(self, holds, complaint, timeout):
        def look():
            screen = self.screen()
            return holds(screen) and screen

        return wait_until(look, lambda: f"{complaint}. The screen:\n{self.screen()}", timeout)


@contextmanager
def terminal(command, *, cwd, env, width=100, height=30):
    # Not in the sandbox, whose path may be longer than a socket's can be.
    with tempfile.TemporaryDirectory(prefix="tmux") as folder:
        window = Terminal(f"{folder}/socket", env)
        with open(f"{folder}/config", "w") as config:
            config.write(CONFIG)
        session = ["new-session", "-d", "-x", width, "-y", height, "-P", "-F", "#{pane_pid} #{pid}"]
        program, server = window.tmux("-f", config.name, *session, "env", *command, cwd=cwd).split()
        with reaped(program, server):
            yield window
