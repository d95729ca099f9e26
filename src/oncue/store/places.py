"""Where the user's own files are."""

import os
from collections.abc import Mapping
from typing import NamedTuple

from oncue.matching.paths import is_within

RULE_FOLDERS = (os.path.join(".pi", "context"), os.path.join(".agents", "context"))
SETTINGS_FILE = os.path.join(".agents", "oncue.toml")


class Places(NamedTuple):
    home: str
    agent_dir: str
    trust_file: str
    cache: str
    claude_dir: str
    codex_dir: str
    gemini_dir: str
    opencode_dir: str

    @property
    def rule_folders(self) -> tuple[str, ...]:
        return os.path.join(self.agent_dir, "context"), os.path.join(self.home, ".agents", "context")

    @property
    def settings_file(self) -> str:
        return os.path.join(self.home, SETTINGS_FILE)

    @property
    def exclusions_file(self) -> str:
        return os.path.join(self.agent_dir, "context-control.json")

    @property
    def pi_settings_file(self) -> str:
        return os.path.join(self.agent_dir, "settings.json")

    @property
    def hook_files(self) -> dict[str, str]:
        """For each host that spawns hooks, the file that registers them."""
        return {
            "claude": os.path.join(self.claude_dir, "settings.json"),
            "codex": os.path.join(self.codex_dir, "hooks.json"),
            "gemini": os.path.join(self.gemini_dir, "settings.json"),
        }

    @property
    def codex_config_file(self) -> str:
        """It holds the user's approval of each hook."""
        return os.path.join(self.codex_dir, "config.toml")

    @property
    def host_settings(self) -> list[str]:
        return [self.pi_settings_file, *self.hook_files.values(), self.codex_config_file, self.opencode_plugin]

    @property
    def own_folders(self) -> list[str]:
        return [self.pi_bridge, self.opencode_bridge, self.gemini_extension, self.cache, self.data, self.state]

    @property
    def data(self) -> str:
        """It holds the hook client. Like `state`, it follows the home alone: hosts may strip a hook's variables."""
        return os.path.join(self.home, ".local", "share", "oncue")

    @property
    def state(self) -> str:
        return os.path.join(self.home, ".local", "state", "oncue")

    @property
    def pi_bridge(self) -> str:
        return os.path.join(self.agent_dir, "extensions", "oncue")

    @property
    def gemini_extension(self) -> str:
        return os.path.join(self.gemini_dir, "extensions", "oncue")

    @property
    def opencode_plugin(self) -> str:
        return os.path.join(self.opencode_dir, "plugins", "oncue.js")

    @property
    def opencode_bridge(self) -> str:
        """Outside `plugins`, where OpenCode takes every file for a plugin."""
        return os.path.join(self.opencode_dir, "oncue")


def find_places(environment: Mapping[str, str] = os.environ) -> Places:
    home = environment.get("HOME") or os.path.expanduser("~")

    def named(variable: str, default: str) -> str:
        return os.path.abspath(resolve(environment.get(variable) or default, "", home))

    agent_dir = named("PI_CODING_AGENT_DIR", "~/.pi/agent")
    return Places(
        home,
        agent_dir,
        trust_file=named("NMA_TRUST_FILE", os.path.join(agent_dir, "nma-trust.json")),
        cache=os.path.join(named("XDG_CACHE_HOME", "~/.cache"), "oncue"),
        claude_dir=named("CLAUDE_CONFIG_DIR", "~/.claude"),
        codex_dir=named("CODEX_HOME", "~/.codex"),
        gemini_dir=os.path.join(named("GEMINI_CLI_HOME", "~"), ".gemini"),
        # Not OPENCODE_CONFIG_DIR: that adds a folder, and this one is still read.
        opencode_dir=os.path.join(named("XDG_CONFIG_HOME", "~/.config"), "opencode"),
    )


def resolve(path: str, base: str, home: str) -> str:
    """The normalised path, taken from `base`. Links are not followed."""
    if path == "~" or path.startswith("~/"):
        path = home + path[1:]
    return os.path.normpath(os.path.join(base, path))


def shorten(path: str, cwd: str, home: str) -> str:
    """The path as a person in `cwd` would write it."""
    if is_within(path, cwd) and cwd != os.sep:
        return os.path.relpath(path, cwd)
    return os.path.join("~", os.path.relpath(path, home)) if is_within(path, home) else path
