"""Remembers what the engine and git said of a call. In a replay the disk and the rules stand still."""

from functools import lru_cache, partial
from typing import NamedTuple

from oncue.engine.effects import Decision, Match
from oncue.engine.events import PATCH_TOOL, Call, Event
from oncue.history.context import Contents, Context
from oncue.history.rulebook import Rulebook
from oncue.session.enforcing.changes import gated_files
from oncue.session.judge import Scene, judge_matches, matches_in, observe
from oncue.store.ignores import Ignores
from oncue.workspace.workspace import Snapshot

_MOST_REMEMBERED = 2000
_LONGEST_REMEMBERED = 2000
_CONTENT = frozenset({"content", "edits", "oldText", "newText", "description"})


class _Known(NamedTuple):
    call: Call
    matches: list[Match]
    decision: Decision
    settled_for: Contents | None  # the decision stands while the context holds just this


class Memory:
    def __init__(self, rulebook: Rulebook) -> None:
        self.rulebook = rulebook
        self._snapshot: Snapshot | None = None
        self._known: dict[tuple[str, ...], _Known] = {}
        self._ignores = Ignores()
        self._gated_files = lru_cache(_MOST_REMEMBERED)(partial(gated_files, ignores=self._ignores))

    def judge_call(self, event: Event, context: Context) -> tuple[Decision, Call]:
        rulebook, snapshot = self.rulebook, self.rulebook.current()
        if snapshot is not self._snapshot or len(self._known) > _MOST_REMEMBERED:
            self._snapshot, self._known = snapshot, {}
        key = _key(event, snapshot)
        known = self._known.get(key) if key else None
        if known and known.settled_for is context.contents:
            return known.decision, known.call
        scene = Scene(event, known.call, snapshot) if known else observe(rulebook, event, context)
        matches = known.matches if known else matches_in(rulebook, scene)
        decision = judge_matches(rulebook, scene, matches, context)
        if key:
            self._known[key] = _Known(scene.call, matches, decision, context.contents if _lasts(decision) else None)
        return decision, scene.call

    def as_work(self, call: Call) -> Call:
        """With only the changes that a stop gate counts."""
        changes = tuple(file._replace(added="") for file in call.files if file.access == "write")
        return call._replace(files=self._gated_files(changes, (self.rulebook.current().ruleset,)))

    def close(self) -> None:
        """Ends the git that it asks. What it remembers stays."""
        self._ignores.close()


def _lasts(decision: Decision) -> bool:
    """Whether the same context would give the same decision in any later turn."""
    if decision.deliver or decision.held_by:
        return False
    return not any(action.repeat for match in decision.matches for action in match.actions)


def _key(event: Event, snapshot: Snapshot) -> tuple[str, ...] | None:
    """All that the rules can see of a call, or None where that is too much to be met twice."""
    index = snapshot.ruleset.on(event.name)
    if index.needs_usage or event.tool == PATCH_TOOL:
        return None
    sees_content = snapshot.barrier or "adds" in index.finders.targets or "input" in index.finders.targets
    arguments = event.input
    if not sees_content:
        arguments = {name: value for name, value in arguments.items() if name not in _CONTENT}
    text = repr(arguments)
    if len(text) > _LONGEST_REMEMBERED:
        return None
    return event.host, event.tool, event.cwd, event.model, event.branch, text
