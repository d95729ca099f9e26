"""What a patch or an edit changes: which files, and the text that it adds to each."""

import re
from collections import Counter
from typing import NamedTuple

_MARKER = r"\s*\*\*\* (Add File|Update File|Delete File|Move to):(.*)"
_HUNK = r"@@ -\d+(?:,(\d{1,9}))? \+\d+(?:,(\d{1,9}))? @@"
_QUOTED = r'"(?:\\.|[^"\\])*"'


class FileChange(NamedTuple):
    path: str
    added: str


class _Section(NamedTuple):
    paths: list[str]  # the last one gets the new text
    old: list[str]
    new: list[str]


def added_text(old: str, new: str) -> str:
    """The lines of the new text that the old text lacks. A second copy of a line is added; a re-indented one is not."""
    return _added(_lines(old), _lines(new))


def read_patch(text: str) -> list[FileChange]:
    """Reads the `apply_patch` format or a unified diff, however it is wrapped and even if it is cut short."""
    lines = _lines(text)
    start = re.search(r"(?m)^(?:([ \t]*\*\*\* (?:Begin Patch|\w+ File:))|diff --git |\+\+\+ )", text)
    sections = _apply_patch(lines) if not start or start[1] or _has_envelope(lines) else _unified(lines)
    return [
        FileChange(path, _added(section.old, section.new) if path == section.paths[-1] else "")
        for section in sections
        for path in dict.fromkeys(section.paths)
        if path
    ]


def _has_envelope(lines: list[str]) -> bool:
    # OpenCode skips whatever comes before the envelope. No line of a diff starts like this.
    return any(line.startswith(("*** Add File:", "*** Update File:", "*** Delete File:")) for line in lines)


def _lines(text: str) -> list[str]:
    # Not `splitlines`, which also splits at form feeds and U+2028.
    return text.replace("\r\n", "\n").removesuffix("\n").split("\n") if text else []


def _added(old: list[str], new: list[str]) -> str:
    left = Counter(map(str.strip, old))
    added = []
    for line in new:
        if left.get(key := line.strip()):
            left[key] -= 1
        else:
            added.append(line)
    return "\n".join(added)


def _record(section: _Section, line: str) -> None:
    if line.startswith(("+", "-")):
        (section.new if line[0] == "+" else section.old).append(line[1:])


def _apply_patch(lines: list[str]) -> list[_Section]:
    sections = [_Section([], [], [])]
    marker = re.compile(_MARKER)
    updating = False
    for line in lines:
        # Markers may be padded, but within an update a line that starts with a space is context.
        if not (found := marker.match(line)) or (updating and line.startswith(" ")):
            _record(sections[-1], line)
            updating = updating and not line.startswith("*** End of File")
        elif found[1] == "Move to":
            sections[-1].paths.append(found[2].strip())
        else:
            sections.append(_Section([found[2].strip()], [], []))
            updating = found[1] == "Update File"
    return sections


def _unified(lines: list[str]) -> list[_Section]:
    sections = [_Section([], [], [])]
    old_left = new_left = 0
    in_git_header = False
    for line, following, third in zip(lines, [*lines[1:], ""], [*lines[2:], "", ""], strict=False):
        # Models miscount, so a hunk's counts only settle whether `--- x` is a header or a removed `-- x`.
        names_files = line.startswith("--- ") and following.startswith("+++ ")
        if line.startswith("diff --git "):
            sections.append(_Section(_git_paths(line.removeprefix("diff --git ")), [], []))
            in_git_header = True
        elif names_files and (in_git_header or max(old_left, new_left) <= 0 or third.startswith("@@")):
            if in_git_header:
                sections.pop()
            sections.append(_Section(_header_paths(line[4:], following[4:]), [], []))
            in_git_header = True
        elif line.startswith("@@"):
            counts = re.match(_HUNK, line)
            old_left, new_left = map(int, counts.groups("1")) if counts else (0, 0)
            in_git_header = False
        elif not in_git_header:
            _record(sections[-1], line)
            old_left -= not line.startswith(("+", "\\"))
            new_left -= not line.startswith(("-", "\\"))
    return sections


def _git_paths(names: str) -> list[str]:
    """A rename, a change of mode or a binary file has no other header."""
    found = re.match(rf'({_QUOTED}|.*?) ("?b/.*)', names) or re.match(r"(\S+) (.*)", names)
    return _header_paths(found[1], found[2]) if found else []


def _header_paths(*headers: str) -> list[str]:
    paths = [_unquoted(header.partition("\t")[0].strip()) for header in headers]
    pairs = [(path, prefix) for path, prefix in zip(paths, ("a/", "b/"), strict=True) if path != "/dev/null"]
    prefixed = all(path.startswith(prefix) for path, prefix in pairs)
    return [path[2:] if prefixed else path for path, _ in pairs]


def _unquoted(path: str) -> str:
    """Git quotes unusual names as C does, with octal bytes."""
    if not re.fullmatch(r'"(?:\\(?:[0-3][0-7]{2}|[abtnvfr"\\])|[^"\\])*"', path):
        return path
    one_letter_a_byte = path[1:-1].encode(errors="replace").decode("unicode_escape")
    return one_letter_a_byte.encode("latin-1").decode(errors="replace")
