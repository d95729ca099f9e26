"""The rule text that the model would have had at each point of a recording, through compaction and rewinds."""

from collections import OrderedDict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from oncue.engine import delivery
from oncue.engine.events import State
from oncue.history.steps import Usage
from oncue.rules.model import Rule

# How many entries back a rewind or a compaction can reach. Further than that, the context counts as empty.
MOST_MARKS = 20_000


class Addition(NamedTuple):
    """A link of a chain, so that adding one copies none of the others."""

    turn: int
    size: int  # in tokens, of this and all before it
    earlier: "Addition | None"


class Contents(NamedTuple):
    """Never changed in place, so that a mark can keep it at no cost."""

    texts: Mapping[str, int] = {}  # a rule's body -> the turn in which it was last sent
    latest: Addition | None = None
    repeated: frozenset[str] = frozenset()  # texts that the model had read before they were last sent
    system_tokens: int = 0
    lasting: State = State()  # what compaction leaves alone

    @property
    def size(self) -> int:
        return self.latest.size if self.latest else 0


class Context:
    """A `Conversation`. The text that oncue sent when the session ran is no part of it."""

    def __init__(self, standing: frozenset[str] = frozenset()) -> None:
        self.turn = 0
        self.entries = 0
        self.reported = Usage(0, 0)
        self.contents = self._empty = Contents(lasting=State(standing=standing))
        self._marks: OrderedDict[str, tuple[int, Contents]] = OrderedDict()

    def state(self) -> State:
        turn, texts = self.turn, self.contents.texts
        ages = {body: turn - sent for body, sent in texts.items()}
        read = frozenset(body for body, age in ages.items() if age or body in self.contents.repeated)
        return self.contents.lasting._replace(ages=ages, read=read)

    def usage(self) -> tuple[int | None, float | None]:
        sent, written, window = self.reported
        return self.entries or None, 100 * (sent + written) / window if window else None

    def advance(self, state: State, sent: Sequence[Rule]) -> None:
        bodies = {delivery.body_of(rule): self.turn for rule in sent}
        self.contents = self.contents._replace(
            texts={**self.contents.texts, **bodies},
            repeated=self.contents.repeated | state.read.intersection(bodies),
            lasting=state._replace(ages={}, read=frozenset()),
        )

    def add(self, tokens: int) -> None:
        contents = self.contents
        self.contents = contents._replace(latest=Addition(self.turn, contents.size + tokens, contents.latest))

    def add_to_system(self, tokens: int) -> None:
        self.contents = self.contents._replace(system_tokens=self.contents.system_tokens + tokens)

    def mark(self, name: str) -> None:
        self.entries += 1
        self._marks[name] = self.turn, self.contents
        if len(self._marks) > MOST_MARKS:
            self._marks.popitem(last=False)

    def rewind(self, name: str | None) -> None:
        """A parent that is unknown in a short session is a damaged line, and the branch goes on."""
        if name is not None and name in self._marks:
            self.turn, self.contents = self._marks[name]
        elif name is None or len(self._marks) == MOST_MARKS:
            self.contents = self._empty

    def compact(self, first_kept: str) -> None:
        since = self._marks[first_kept][0] if first_kept in self._marks else self.turn + 1
        texts = {body: turn for body, turn in self.contents.texts.items() if turn >= since}
        latest = _kept(self.contents.latest, since)
        self.contents = self.contents._replace(texts=texts, latest=latest, repeated=frozenset())


def _kept(addition: Addition | None, since: int) -> Addition | None:
    """The chain without the additions before this turn."""
    kept = []
    while addition and addition.turn >= since:
        kept.append(addition)
        addition = addition.earlier
    dropped = addition.size if addition else 0
    chain = None
    for turn, size, _ in reversed(kept):
        chain = Addition(turn, size - dropped, chain)
    return chain
