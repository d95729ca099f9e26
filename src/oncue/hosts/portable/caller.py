"""Who an event comes from, and what is to be done about it, in terms that fit every host but Pi."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeAlias

from oncue.engine.effects import Notice
from oncue.workspace.workspace import Workspace

Usage: TypeAlias = tuple[int | None, float | None]


class Caller(NamedTuple):
    host: str  # a key of `capabilities.HOSTS`
    session: str  # for a subagent, the session of the agent that the user talks to
    folder: str  # where the host was started
    # The paths of the instruction files that the host loads at start. Those that do not exist are ignored.
    loads: Callable[[Workspace], Sequence[str]]
    agent: str = ""  # a subagent's own id
    model: str = ""  # if empty, the last one seen
    can_ask: bool = False  # the host has a dialog of its own, and somebody is there to answer it
    trusts_project: bool = True  # false where the user has told the host not to
    usage: Callable[[], Usage] = lambda: (None, None)  # as `Conversation.usage`
    # Names that the host's set-up adds to the `nested_names` of the capability table.
    also_nested: Callable[[Workspace], Sequence[str]] = lambda _: ()
    imports: Callable[[str, str], bool] = lambda importer, path: True  # whether the host follows this `@path`
    leaks: Callable[[str], bool] = lambda path: False  # whether it loads this file further down, even if excluded


class Outcome(NamedTuple):
    """An adapter only puts these into its host's shape. An empty one must leave the host to its own judgement."""

    refusal: str = ""  # stop the call or prompt, with this reason
    question: str = ""  # have the host ask this before the call runs; only for a caller that can ask
    context: str = ""  # give this to the model, with the prompt or the result; for a call, see `cuts_refusals`
    command: str | None = None  # run this instead
    prompt: str | None = None  # send this instead; only in a host that has `transform` in full
    notices: tuple[Notice, ...] = ()  # for the user; printable, and marked as oncue's

    @property
    def message(self) -> str:
        return "\n".join(notice.text for notice in self.notices)
