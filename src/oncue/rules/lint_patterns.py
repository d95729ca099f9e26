"""The better spelling of one pattern, if there is one."""

import re

from oncue.matching.conditions import Pattern
from oncue.problems import shown
from oncue.rules.model import Rule

_SHORT_WORD = 4
_FILE = r"(?:[\w@*~-]*[./])+[\w*-]*"
_PI_TOOLS = {"shell": "bash", "sh": "bash", "terminal": "bash", "multiedit": "edit", "apply_patch": "edit"}


def advice(key: str, pattern: Pattern, rule: Rule) -> str | None:
    for check in (_wrong_notation, _regex_edges, _prompt, _arguments, _command, _result, _name):
        if message := check(key, pattern, rule):
            return message
    return None


def _wrong_notation(key: str, pattern: Pattern, rule: Rule) -> str | None:
    kind, text = pattern
    if kind == "regex":
        if re.search(r"/\*\.\w+$|^[\w./-]+/\*$", text):
            return f"{shown(text)} is a glob, but is read as a regex. Write {shown('paths: ' + text)}."
        if re.fullmatch(r"/.+/[gimsu]{0,2}", text) and re.search(r"/[gimsu]+$|^/\^|\$/$", text):
            bare = "(?i)" * ("i" in text.rpartition("/")[2]) + text[1:].rpartition("/")[0]
            return f"The slashes around {shown(text)} are matched as text. Write {shown(bare)}."
        return None
    if re.search(r"^\^\w|\\[sdwb][+*]|\\\.\w|\w\.[*+]\w|\(\w+\|\w+\)|^\\b.*\\b$", text) or (
        kind in ("path", "name") and re.search(r"\w\$$|\w\|\w|(?:^|/)\.\*\.\w|_\.\*$", text)
    ):
        fixes = {"path": "Write a glob, such as `**/*.py`.", "words": "Use `input: {regex: ...}`.",
                 "runs": "Use `command: {regex: ...}`."}  # fmt: skip
        fix = fixes.get(kind, f"Write `{key}: {{regex: ...}}`.")
        return f"{shown(text)} looks like a regex, but `{key}` does not read it as one. {fix}"
    if kind == "contains" and key != "adds" and re.search(r"^\*\.\w+$|\*\*/|\w[ /-]?\*$", text):
        fix = "Use `paths` for files" if key == "input" else "Leave it out"
        return f"The `*` in {shown(text)} is matched as a star, not as a wildcard. {fix}, or use `regex`."
    return None


def _prompt(key: str, pattern: Pattern, rule: Rule) -> str | None:
    kind, text = pattern
    if key != "input" or not {"before_agent_start", "input"}.intersection(rule.events):
        return None
    if kind == "contains" and text.isalpha() and text.isascii() and len(text) <= _SHORT_WORD:
        return f"{shown(text)} is also found inside longer words. Write {shown('words: ' + text)}."
    letters = re.sub(r"\\.", "", text)
    if kind == "regex" and letters.islower() and not re.match(r"\(\?[ms]*i|\^?\\?[!/]", text):
        return f"{shown(text)} is case-sensitive, so it misses a capital letter. Start it with `(?i)`, or use `words`."
    return None


def _arguments(key: str, pattern: Pattern, rule: Rule) -> str | None:
    kind, text = pattern
    if key != "input" or not {"tool_call", "tool_result"}.intersection(rule.events):
        return None
    if kind == "regex" and (suffix := re.search(r"\\\.(\w+)\$$", text)):
        return f"{shown(text)} never matches, as `input` is the call's arguments as JSON. Write `paths: *.{suffix[1]}`."
    if kind == "contains" and re.fullmatch(_FILE, text) and re.search(r"^\.\w|/|\.[a-z]{1,4}$", text):
        glob = text + "**" if text.endswith("/") else f"[{text}, *{text}]" if re.fullmatch(r"\.\w+", text) else text
        return f"{shown(text)} under `input` is also found in a file's content. Write {shown('paths: ' + glob)}."
    return None


def _command(key: str, pattern: Pattern, rule: Rule) -> str | None:
    kind, text = pattern
    if key != "command":
        return None
    words = re.sub(r"\\s[+*]?| \+", " ", text).replace("\\b", "").strip() if kind == "regex" else text
    # An anchored regex is already tried on each command, and so is as good as `runs` until it has a flag.
    is_anchored = kind == "regex" and words.startswith("^")
    words = words.removeprefix("^") if is_anchored else words
    if not re.fullmatch(r"[a-z][\w-]*( [\w:=-]+)*", words):
        return None
    better = shown("runs: " + words)
    if " -" in words:
        return f"{shown(text)} misses the same flags in another order or place. Write {better}."
    return None if is_anchored else f"{shown(text)} is also found in quoted text and comments. Write {better}."


def _result(key: str, pattern: Pattern, rule: Rule) -> str | None:
    kind, text = pattern
    if key != "result":
        return None
    if kind == "contains" and text.lower() in ("fail", "failed", "failure", "error", "errors"):
        return f'{shown(text)} is also found in a good run, as in "0 {text.lower()}". Write `failed: true`.'
    if kind == "regex" and re.search(r"^(\(\?[is]+\))?\^(?!\$|\\s\*\$)|[\w)]\$$", text) and "(?m" not in text:
        fault = f"`^` and `$` in {shown(text)} mean the ends of the whole result."
        return None if re.match(r"\(\?[is]*m", text) else f"{fault} For any line, write {shown('(?m)' + text)}."
    return None


def _name(key: str, pattern: Pattern, rule: Rule) -> str | None:
    kind, text = pattern
    if key == "model" and kind == "contains" and text.lower() == "mini":
        return "`mini` is also found in `gemini` and `minimax`. Write `model: {regex: '-mini\\b'}`."
    if key == "tool" and kind == "name" and text.lower() in _PI_TOOLS:
        return f"Rules use Pi's names for tools on every host. Write `{_PI_TOOLS[text.lower()]}` for {shown(text)}."
    return None


def _regex_edges(key: str, pattern: Pattern, rule: Rule) -> str | None:
    kind, text = pattern
    letter = r"[^\W\x00-\x7f]"
    beside = rf"\\b(?:\((?:\?:)?(?:[^()]*\|)?)?{letter}|{letter}(?:(?:\|[^()]*)?\))?\\b"
    if kind == "regex" and re.search(beside, text):
        fix = "Use `words`." if key == "input" else "Leave that `\\b` out."
        return f"In {shown(text)}, `\\b` does not see a word's edge beside an accented letter. {fix}"
    return None
