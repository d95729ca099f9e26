"""The nearest regex to a `words`, `runs` or `paths` value, in the dialect of No More Agents Dot MD.

That dialect has no flags, and its lists cannot hold a colon, which rules out `(?:`.
"""

import re
import shlex

from oncue.matching.globs import expand_braces
from oncue.problems import Refusal, shown

_WORD_END = r"(?![^\s;&|)])"
_SAME_COMMAND = r"[^;&|\n]*"
_GLOB_PARTS = {"**/": '([^"]*/)?', "**": '[^"]*', "*": '[^"/]*', "?": '[^"/]'}


def for_words(phrase: str) -> list[str]:
    body = r"\s+".join("".join(map(_either_case, word)) for word in phrase.split())
    # `\b` knows only ASCII letters.
    start = r"\b" if re.match(r"(?a)\w", phrase) else ""
    end = r"(s|es|ed|ing)?\b" if re.search("[A-Za-z]$", phrase) else r"\b" if re.search("[0-9]$", phrase) else ""
    return [start + body + end]


def for_runs(command: str) -> list[str]:
    if re.search(r"[*?\[{~]", command):
        raise Refusal(f"{shown(command)} under `runs` has a wildcard or `~`. Write it as `command` with a `regex`.")
    words = shlex.split(command)
    first_flag = next((at for at, word in enumerate(words) if word.startswith("-")), len(words))
    start = r"(^|[;&|(\n])\s*" + r"\s+".join(map(_escaped, words[:first_flag])) + _WORD_END
    later = [pattern for word in words[first_flag:] for pattern in _argument(word)]
    return [start + "".join(rf"(?={_SAME_COMMAND}\s{pattern})" for pattern in later)]


def for_paths(glob: str) -> list[str]:
    """Over a file tool's arguments as JSON, where the path may be relative or absolute."""
    if re.search(r'^[!~/]|[\[\\"]|\.\./', glob):
        raise Refusal(f"{shown(glob)} under `paths` is not a plain relative glob. Use only `*`, `**`, `?` and braces.")
    regexes = []
    for one in expand_braces(glob) or ():
        parts = re.findall(r"\*\*/?|.", one.removeprefix("./").removeprefix("**/").rstrip("/"))
        body = "".join(_GLOB_PARTS.get(part) or _escaped(part) for part in parts)
        below = "" if re.search(r"[*?][^/]*$", one) else '(/[^"]*)?'
        regexes.append(rf'"path"\W"([^"]*/)?{body}{below}"')
    return regexes


def _argument(word: str) -> list[str]:
    if re.fullmatch("-[A-Za-z]{1,3}", word):
        return [f"-[A-Za-z]*{letter}" for letter in word[1:]]
    return [_escaped(word) + r"(?![^\s;&|)=])"]


def _either_case(char: str) -> str:
    cases = dict.fromkeys(char.upper() + char.lower())
    return f"[{''.join(cases)}]" if len(cases) == 2 else _escaped(char)


def _escaped(text: str) -> str:
    text = re.sub(r"[\\^$.*+?()\[\]{}|]", r"\\\g<0>", text)
    return re.sub("[:']", lambda found: f"\\x{ord(found[0]):x}", text)
