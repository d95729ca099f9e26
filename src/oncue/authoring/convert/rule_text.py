"""The names and text of the rule files."""

import json
import re
from collections.abc import Sequence

from oncue.authoring.convert.bans import Ban
from oncue.authoring.convert.parts import Part
from oncue.authoring.convert.triggers import Triggers
from oncue.authoring.quoting import inline_list, scalar
from oncue.authoring.saving import slug

_LONGEST_NAME = 32
_FILLERS = ("a", "an", "and", "for", "of", "the", "to", "with")


def name_of(part: Part) -> str:
    """One word, such as "Steps", needs the heading above it."""
    words = _name_words(part.titles[-1])
    if len(words) < 2 and len(part.titles) > 1:
        words = list(dict.fromkeys([*_name_words(part.titles[-2])[:2], *words]))
    return _name(words)


def guard_name(ban: Ban) -> str:
    return _name(["ask" if ban.action == "confirm" else "never", *slug(ban.runs[0]).split("-")])


def _name_words(title: str) -> list[str]:
    title = re.sub(r"(?<=.)\s*[(（].*", "", title)
    words = (slug(word) if len(slug(word)) == len(word) else word for word in re.findall(r"[^\W_]+", title.lower()))
    return [word for word in words if word not in _FILLERS and not word.isdigit()]


def _name(words: Sequence[str]) -> str:
    name = "-".join(words)
    if len(name) > _LONGEST_NAME:
        name = name[: _LONGEST_NAME + 1].rsplit("-", 1)[0][:_LONGEST_NAME]
    # A README is not read as a rule, and a folder's AGENTS.md is read as more than one.
    return f"{name}-notes".lstrip("-") if name in ("", "readme", "agents", "claude", "gemini") else name


def rule_file(triggers: Triggers, base: str, body: str) -> str:
    kinds = (("words", triggers.words), ("runs", triggers.runs), ("paths", triggers.paths))
    conditions = [f"  - {key}: {inline_list(values)}" for key, values in kinds if values]
    if triggers.writes:
        conditions += [f"  - paths: {inline_list(triggers.writes)}", "    access: write"]
    fires = [
        *(("prompt", f"Tell me about {word}") for word in triggers.words[:1]),
        *(("command", command.replace("*", "")) for command in triggers.runs[:1]),
        *(("read", _matching(glob)) for glob in triggers.paths[:1]),
        *(("write", _matching(glob)) for glob in triggers.writes[:1]),
    ]
    examples = _examples(fires, [("prompt", "What next?"), ("command", "pwd")])
    return _file(["any:", *conditions, f"base: {scalar(base)}", *examples], body)


def guard_file(ban: Ban, base: str, enabled: bool) -> str:
    examples = _examples([("command", command) for command in ban.runs], [("command", f"echo {ban.runs[0]}")])
    keys = [f"runs: {inline_list(ban.runs)}", f"action: {ban.action}", f"enabled: {json.dumps(enabled)}"]
    return _file([*keys, f"base: {scalar(base)}", *examples], ban.text)


def _matching(glob: str) -> str:
    path = re.sub(r"\{(\w+)[^}]*\}", r"\1", glob.replace("**/", ""))
    return re.sub(r"\*+|(?<=/)$", "example", path)


def _examples(fires: list[tuple[str, str]], skips: list[tuple[str, str]]) -> list[str]:
    firing, skipping = ([f"    - {kind}: {scalar(text)}" for kind, text in group] for group in (fires, skips))
    return ["examples:", "  fires:", *firing, "  skips:", *skipping]


def _file(frontmatter: list[str], body: str) -> str:
    return "\n".join(["---", *frontmatter, "---", body, ""])
