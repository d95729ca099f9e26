"""Finding entries across registries, by name or by keywords. The words never leave the machine."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import groupby
from typing import NamedTuple

from oncue.authoring.registry.source import CONNECTIONS, METADATA_FILE, RULE_FILE, Source, Unavailable, entry_names
from oncue.problems import Refusal
from oncue.rules.frontmatter import parse_fields, with_plain_newlines
from oncue.rules.nodes import Items, Mistake, Node, Scalar
from oncue.ui.text import counted
from oncue.workspace.rule_files import LARGEST_FILE

_LARGEST_METADATA = 16_000


class Hit(NamedTuple):
    source: Source
    name: str
    author: str = ""
    category: str = ""
    tags: tuple[str, ...] = ()

    @property
    def metadata_path(self) -> str:
        return f"registry/{self.name}/{METADATA_FILE}"

    @property
    def label(self) -> str:
        return f"{self.source.name}/{self.name}"

    def fetch(self) -> bytes:
        return self.source.read(f"registry/{self.name}/{RULE_FILE}", LARGEST_FILE)


class Results(NamedTuple):
    hits: list[Hit]  # best first
    exact: bool  # they were asked for by name
    missed: list[str]  # the registries that could not be searched


def search(sources: Sequence[Source], query: str, warn: Callable[[str], None], by_name: bool = True) -> Results:
    """`REGISTRY/` before the query narrows it to that registry. No words find everything."""
    prefix, slash, rest = query.partition("/")
    if slash and (named := [source for source in sources if source.name.lower() == prefix.lower()]):
        sources, query = named, rest
    entries, failures = [], {}
    for source in sources:
        try:
            entries += [Hit(source, name) for name in entry_names(source)]
        except Refusal as refusal:
            failures[source.name] = f"The registry `{source.name}` was not searched. {refusal}"
    if len(failures) == len(sources):
        raise Refusal("\n".join(failures.values()) or "Every registry is turned off. Name one under [registries].")
    for failure in failures.values():
        warn(failure)
    if by_name and (exact := [hit for hit in entries if hit.name.lower() == query.strip().lower()]):
        return Results(exact, True, list(failures))
    words = query.lower().replace(",", " ").split()
    scored = [(score, hit) for hit in _described(entries, warn) if (score := _score(hit, words)) is not None]
    return Results([hit for _, hit in sorted(scored, key=lambda pair: -pair[0])], False, list(failures))


def _score(hit: Hit, words: Sequence[str]) -> int | None:
    """None unless every word is found."""
    fields = ((10, hit.name), (5, " ".join(hit.tags)), (3, hit.category), (1, hit.author))
    points = [next((worth for worth, text in fields if word in text.lower()), 0) for word in words]
    return sum(points) if all(points) else None


def _described(entries: Sequence[Hit], warn: Callable[[str], None]) -> list[Hit]:
    """An entry whose metadata cannot be had stays in, to be found by its name."""
    faults: list[str] = []
    unavailable: set[str] = set()

    def describe(hit: Hit) -> Hit:
        try:
            if hit.source.name in unavailable:
                raise Refusal("Its registry stopped answering.")
            return _with_metadata(hit, hit.source.read(hit.metadata_path, _LARGEST_METADATA))
        except (Refusal, Mistake) as error:
            faults.append(f"{hit.label}: {error}")
            if isinstance(error, Unavailable):
                unavailable.add(hit.source.name)
            return hit

    _read_ahead(entries)
    with ThreadPoolExecutor(CONNECTIONS) as pool:
        described = list(pool.map(describe, entries))
    if faults:
        warn(f"The metadata of {counted(len(faults), 'rule')} is unknown, so only the name was searched. {faults[0]}")
    return described


def _read_ahead(entries: Sequence[Hit]) -> None:
    for source, hits in groupby(entries, key=lambda hit: hit.source):
        if source.read_ahead:
            with suppress(Refusal):  # Reading each file reports it.
                source.read_ahead((hit.metadata_path for hit in hits), _LARGEST_METADATA)


def _with_metadata(hit: Hit, data: bytes) -> Hit:
    text = with_plain_newlines(data.decode("utf-8-sig", "replace")).removeprefix("---\n")
    fields = {entry.key.lower(): _texts(entry.value) for entry in parse_fields(text, 1).entries}
    author, category = (" ".join(fields.get(key, ())) for key in ("author", "category"))
    return hit._replace(author=author, category=category, tags=fields.get("tags", ()))


def _texts(node: Node) -> tuple[str, ...]:
    items = node.items if isinstance(node, Items) else (node,)
    return tuple(" ".join(item.text.split())[:60] for item in items if isinstance(item, Scalar) and item.text)
