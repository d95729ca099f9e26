"""What each conversion of a file changed, so that it can be undone. It is kept in the user's state folder."""

import os
from contextlib import AbstractContextManager
from hashlib import sha256
from typing import NamedTuple

from platformdirs import user_state_dir

from oncue.authoring.convert.source import Source
from oncue.problems import Refusal
from oncue.store.files import locked, read_bytes, read_json, write_json


class Conversion(NamedTuple):
    before: str  # digests of the source
    after: str
    rules: dict[str, str]  # the digest of each file written, by its path
    folders: list[str]  # made for them, innermost first


def digest(data: bytes) -> str:
    return sha256(data).hexdigest()


def digest_of(path: str) -> str | None:
    """None if there is no such file."""
    try:
        return digest(read_bytes(path))
    except FileNotFoundError:
        return None
    except OSError as error:
        raise Refusal(f"{path} cannot be read: {error.strerror}.") from error


def original(source: Source, number: int) -> str:
    """Where the file is kept as it was before its conversion of this number, from 1."""
    return os.path.join(_folder(source), f"{number}-{os.path.basename(source.path)}")


def read(source: Source) -> list[Conversion]:
    """Oldest first."""
    try:
        return [Conversion(**fields) for fields in read_json(_record(source)).get("conversions", [])]
    except TypeError as error:
        raise Refusal(f"{_record(source)} is damaged. Delete it; the files beside it are the originals.") from error


def write(source: Source, conversions: list[Conversion]) -> None:
    write_json(_record(source), {"file": source.path, "conversions": [each._asdict() for each in conversions]})


def exclusive(source: Source) -> AbstractContextManager[None]:
    return locked(_record(source))


def is_latest(source: Source, data: bytes) -> bool:
    """Whether this is just what the latest conversion left."""
    return any(last.after == digest(data) for last in read(source)[-1:])


def leftovers(source: Source) -> set[str] | None:
    """The unedited rules of a conversion that was cut short or whose source was put back. None if it stands."""
    for last in read(source)[-1:]:
        if last.before != last.after and digest_of(source.path) == last.before:
            return {path for path, written in last.rules.items() if digest_of(path) == written}
    return None


def _record(source: Source) -> str:
    return os.path.join(_folder(source), "conversions.json")


def _folder(source: Source) -> str:
    return os.path.join(user_state_dir("oncue"), "converted", digest(os.fsencode(source.path))[:16])
