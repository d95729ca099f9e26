"""What can still be told about a file that does not load, from its lines alone."""

import re
from collections.abc import Callable
from itertools import pairwise

from oncue.rules.frontmatter import split, with_plain_newlines
from oncue.rules.keys import ACTION_KEYS, ACTIONS, METADATA, TOP_KEYS, folded
from oncue.rules.model import GUARD_ACTIONS
from oncue.rules.nodes import Mistake
from oncue.rules.scalars import without_comment
from oncue.rules.spelling import nearest
from oncue.rules.values import FLAGS

_LINE = r"""[\s{-]*+["']?(\w*+)["']?\s*+([:=]?)(.*)"""
# A field's value inside `{...}`, which may mention blocking without being the action.
_FIELD = rf"""(?i)\b(?:{"|".join(name for name in ACTION_KEYS if name != "type")})\s*:\s*(?:"[^"]*"|'[^']*'|[^,}}]*)"""
# A few lines that open no code block, then keys down to a line of dashes.
_MISPLACED = r"(?P<above>\s*+(?:(?!```|~~~).*\n){0,8}?)(?P<keys>\w+:.*\n(?:.+\n)*?)[-–—]{2,}[ \t]*$"
_UNFENCED = r"(?P<above>\s*+)(?P<keys>(?:\w+:.*\n?(?:(?:[ \t]++|- )\S.*\n?)*+)++)"
_KEY = r"(?m)^(\w+):"
_MAX_GUESSES = 200


def check_misplaced_frontmatter(text: str, tells: Callable[[str], bool]) -> None:
    """Raises if a file that does not open with `---` still has one of the keys that `tells` of frontmatter."""
    found = re.match(_MISPLACED, with_plain_newlines(text[:2000]), re.M)
    if found and any(map(tells, re.findall(_KEY, found["keys"]))):
        fix = "Start the file with a line of `---`, and move any text above it into the body."
        raise Mistake(found["above"].count("\n") + 1, f"The frontmatter is not at the top of the file. {fix}")


def check_unfenced_frontmatter(text: str) -> None:
    """Raises if a file opens with the keys of a rule, and has no line of dashes at all."""
    found = re.match(_UNFENCED, with_plain_newlines(text[:2000]))
    if found and any(map(is_telling, re.findall(_KEY, found["keys"]))):
        fix = "Put a line of `---` above them and another below."
        raise Mistake(found["above"].count("\n") + 1, f"These keys are not marked as frontmatter. {fix}")


def is_telling(name: str) -> bool:
    """Whether it is a key that a page of notes is unlikely to have."""
    key = TOP_KEYS.get(name)
    return key is not None and (name in ("events", "match", "action") or key.implies not in (None, "input"))


def reads_as_guard(text: str) -> bool:
    """Whether the action is block or confirm, or a near miss of one, and the rule is not turned off."""
    sections = split(text)
    head = sections.head if sections else with_plain_newlines(text)
    words: set[str] = set()
    key = ""
    for above, line in pairwise(["", *head.split("\n")]):
        parts = re.match(_LINE, without_comment(line))
        assert parts  # every part of the pattern is optional
        name, value = folded(parts[1]), parts[3]
        if name == "enabled" and not line[0].isspace() and FLAGS.get(value.strip(" \t\"'").lower()) is False:
            return False
        if parts[2] or name == "action":
            key = name
        else:
            if not sections and not above.strip() and not line[:1].isspace():
                key = ""  # With no dashes to end the keys, a new paragraph is the body.
            value = f"{name} {value}"
        if key in GUARD_ACTIONS or _may_name_action(key, value):
            words.update(re.findall(r"[a-z]+", re.sub(_FIELD, "", f"{key} {value}").lower()))
    guesses = sorted(words)[:_MAX_GUESSES]
    return not words.isdisjoint(GUARD_ACTIONS) or any(nearest(word, ACTIONS) in GUARD_ACTIONS for word in guesses)


def _may_name_action(key: str, value: str) -> bool:
    if key in ("action", "actions", "type"):
        return True
    if key in TOP_KEYS or key in METADATA or key in ("contains", "regex"):
        return False
    return re.search(r"""(?i)(?:^|[\[,]|\btype\s*:)[\s"']*+(?:block|confirm)["']?\s*+(?:$|[,}\]])""", value) is not None
