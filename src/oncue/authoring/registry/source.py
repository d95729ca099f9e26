"""What every registry looks like to `import`: entries by name, each with a rule and its metadata."""

import re
from collections.abc import Callable, Iterable
from typing import NamedTuple

from oncue.problems import Refusal

RULE_FILE = "context.md"
METADATA_FILE = "metadata.yml"
MOST_ENTRIES = 5_000
CONNECTIONS = 8
# An entry's name becomes a file's name, so it is one step of a path, and neither hidden nor an option.
NAME = r"[A-Za-z0-9_][A-Za-z0-9._-]{0,99}"


class Unavailable(Refusal):
    """The whole registry is out of reach or rate-limited, so it is not to be asked for more."""


class Source(NamedTuple):
    name: str
    paths: Callable[[], Iterable[str]]  # of its files, such as `registry/NAME/context.md`; others are ignored
    read: Callable[[str, int], bytes]  # a file by its path, refused if it is over so many bytes
    # Told of the files that are about to be read, and of their limit, where fetching them together is quicker.
    read_ahead: Callable[[Iterable[str], int], None] | None = None


def entry_names(source: Source) -> list[str]:
    found = (re.fullmatch(f"registry/({NAME})/{re.escape(RULE_FILE)}", path) for path in source.paths())
    names = sorted({match[1] for match in found if match})
    if len(names) > MOST_ENTRIES:
        raise Refusal(f"It has more than {MOST_ENTRIES:,} entries. Split it.")
    return names


def too_large(what: str, limit: int) -> Refusal:
    return Refusal(f"{what} is over the limit of {limit:,} bytes.")
