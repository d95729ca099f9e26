"""One `model-agents.json`."""

from collections.abc import Mapping
from fnmatch import fnmatchcase
from typing import NamedTuple

from oncue.problems import Problem, Refusal
from oncue.store.files import JsonObject, read_json

DEFAULT_PATTERN = "AGENTS_{alias}.md"
_KEYS = ("models", "providers", "files", "directories", "filenamePattern", "$schema")


class ModelConfig(NamedTuple):
    path: str = ""
    models: Mapping[str, str] = {}
    providers: Mapping[str, str] = {}
    files: Mapping[str, str] = {}
    directories: tuple[str, ...] = ()
    pattern: str = ""

    def alias(self, model: str) -> str | None:
        """The exact model, then the longest glob that matches it, then its provider."""
        globs = [key for key in self.models if fnmatchcase(model, key)]
        key = model if model in self.models else max(globs, key=len, default=None)
        return self.providers.get(provider_of(model)) if key is None else self.models[key]


def provider_of(model: str) -> str:
    return model.partition("/")[0]


def read_config(path: str, problems: list[Problem]) -> ModelConfig | None:
    """None if it is unusable. A bad entry in a map costs only that entry."""
    try:
        config = read_json(path)
        maps = [_map(path, config, key, problems) for key in ("models", "providers", "files")]
        directories, pattern = config.get("directories") or [], config.get("filenamePattern") or DEFAULT_PATTERN
        directories = directories if isinstance(directories, list) else [directories]
        if not all(map(_is_text, [*directories, pattern])):
            raise Refusal("directories must be a list of paths, and filenamePattern a file name.")
    except Refusal as error:
        problems.append(Problem(path, 1, "error", f"{error} Its per-model files are not loaded until it is fixed."))
        return None
    for key in config.keys() - _KEYS:
        problems.append(Problem(path, 1, "warning", f"`{key}` is not a setting. There are: {', '.join(_KEYS[:-1])}."))
    return ModelConfig(path, maps[0], maps[1], maps[2], tuple(directories), config.get("filenamePattern") or "")


def _map(path: str, config: JsonObject, key: str, problems: list[Problem]) -> dict[str, str]:
    entries = config.get(key) or {}
    if not isinstance(entries, dict):
        raise Refusal(f"{key} must be an object.")
    for name, value in entries.items():
        if not _is_text(value):
            problems.append(Problem(path, 1, "error", f'"{name}" in {key} is ignored. Give it a text as its value.'))
    return {name: value for name, value in entries.items() if _is_text(value)}


def _is_text(value: object) -> bool:
    return isinstance(value, str) and bool(value) and "\0" not in value
