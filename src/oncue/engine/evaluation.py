"""One rule against one event, in three-valued logic: what cannot be judged is MAYBE, on which only guards fire.

Conditions are asked of the whole call. Three things need a closer look, one command or file at a time:
- An exception excuses only what it matches. `git push --dry-run && git push` is still a push.
- `adds` beside `paths` speaks of the same file.
- `branch` is that of the command in question, after any `cd` or `git switch` before it.
"""

from collections.abc import Iterator
from operator import itemgetter
from typing import NamedTuple

from oncue.engine.effects import Reason
from oncue.engine.finders import targets_of
from oncue.engine.sightings import Hit, Sightings
from oncue.matching.conditions import Condition, Failed, Finds, Joined, Pattern, Within, leaves
from oncue.rules.model import Rule

NO, MAYBE, YES = 0, 1, 2


class Focus(NamedTuple):
    command: int | None
    file: int | None


class Evaluation:
    def __init__(self, rule: Rule, sightings: Sightings) -> None:
        self._rule = rule
        self._sightings = sightings
        self._files = sightings.call.files
        self._hits: dict[Finds, list[tuple[Pattern, Hit]]] = {}
        self._places: dict[Finds, dict[Focus, int]] = {}
        self._rivals: set[int | None] = set()

    def outcome(self) -> tuple[bool, tuple[Reason, ...]] | None:
        """Whether the rule surely holds, and why; None where it does not hold."""
        condition = self._rule.condition
        truth, focus = max(((self.truth(condition, focus), focus) for focus in self._focuses()), key=itemgetter(0))
        return None if truth == NO else (truth == YES, tuple(self._reasons(condition, focus)))

    def paths(self) -> tuple[str, ...]:
        """Every file of which the rule holds. Where it names none, those that the call changes, or a tool reads."""
        condition = self._rule.condition
        holding = (focus for focus in self._focuses() if self.truth(condition, focus) != NO)
        files = [reason.file for focus in holding for reason in self._reasons(condition, focus) if reason.file]
        files = files or [file for file in self._files if file.access == "write"]
        files = files or [file for file in self._files if file.command is None]
        return tuple(dict.fromkeys(file.path for file in files))

    def truth(self, condition: Condition, focus: Focus | None = None) -> int:
        event = self._sightings.event
        match condition:
            case Finds():
                return self._found(condition, focus)
            case Within(key, low, high):
                value = event.session_size if key == "sessionSize" else event.context_fill
                return YES if value is not None and low <= value <= high else NO
            case Failed(expected):
                return YES if event.failed is expected else NO
            case Joined("all", parts):
                truth = YES
                for part in parts:
                    if (truth := min(truth, self.truth(part, focus))) == NO:
                        break
                return truth
            case _:
                best = max((self.truth(part, focus) for part in condition.parts), default=NO)
                return best if condition.operator == "any" else YES - best

    def _focuses(self) -> list[Focus | None]:
        is_single = len(self._files) < 2 and len(self._sightings.call.commands) < 2
        if is_single or self._sightings.event.name == "before_stop":
            return [None]
        finds = [(leaf, wanted) for leaf, wanted in leaves(self._rule.condition) if isinstance(leaf, Finds)]
        keys = {leaf.key for leaf, _ in finds}
        same_part = {"adds", "paths"} <= keys or "branch" in keys
        if not same_part and all(wanted for _, wanted in finds):
            return [None]
        pointing = (leaf for leaf, wanted in finds if wanted and leaf.key != "branch")
        hits = [hit for leaf in pointing for _, hit in self._hits_of(leaf)]
        parts = self._suspects(hits)
        # For a rule that points only at files, no command is background: `ls && cat .env` is not excused by its `ls`.
        on_files_only = {hit.file is None for hit in hits if hit.command is not None} == {False}
        self._rivals = (
            {*range(len(self._sightings.call.commands))} if on_files_only else {part.command for part in parts} - {None}
        )
        return [*parts] if same_part and parts else [None, *parts]

    def _suspects(self, hits: list[Hit]) -> list[Focus]:
        """The commands and files that the rule's own patterns point at; with none, every file."""
        suspects = {Focus(hit.command, hit.file): None for hit in hits if hit.file is not None}
        commands = {hit.command for hit in hits if hit.file is None} - {None}
        if commands or not suspects:
            for number, file in enumerate(self._files):
                if not file.swept and (not commands or file.command in commands):
                    suspects[Focus(file.command, number)] = None
        without_files = commands - {suspect.command for suspect in suspects}
        return [*suspects, *(Focus(command, None) for command in without_files)]

    def _found(self, finds: Finds, focus: Focus | None) -> int:
        hits = self._hits_of(finds)
        if focus is None:
            return max((YES if hit.sure else MAYBE for _, hit in hits), default=NO)
        if finds not in self._places:
            places = self._places[finds] = {}
            for _, hit in hits:
                place = self._place(finds, hit)
                places[place] = max(places.get(place, NO), YES if hit.sure else MAYBE)
        return max(self._places[finds].get(place, NO) for place in _in_view(focus))

    def _place(self, finds: Finds, hit: Hit) -> Focus:
        """A command that the rule does not point at is background, and stays in view from everywhere."""
        if hit.file is not None:
            return Focus(None, hit.file)
        return Focus(hit.command if hit.command in self._rivals or finds.key == "branch" else None, None)

    def _hits_of(self, finds: Finds) -> list[tuple[Pattern, Hit]]:
        if finds not in self._hits:
            found = self._sightings.of(finds.key)
            hits = [(target[1], hit) for target in targets_of(finds, self._rule.root) for hit in found.get(target, ())]
            if finds.key in ("paths", "changed"):
                hits = self._on_files(finds, hits)
            self._hits[finds] = self._after_changes(finds, hits) if finds.after else hits
        return self._hits[finds]

    def _after_changes(self, finds: Finds, hits: list[tuple[Pattern, Hit]]) -> list[tuple[Pattern, Hit]]:
        work = self._sightings.event.work
        numbers = (hit.file for changed in finds.after for _, hit in self._hits_of(changed) if hit.file is not None)
        last = max((work.changed[self._files[number].path] for number in numbers), default=0)
        return [(pattern, hit) for pattern, hit in hits if work.ran[pattern.text] >= last]

    def _on_files(self, finds: Finds, hits: list[tuple[Pattern, Hit]]) -> list[tuple[Pattern, Hit]]:
        excepted = {hit.file for pattern, hit in hits if pattern.text.startswith("!") and hit.sure}
        hits = [(pattern, hit) for pattern, hit in hits if not pattern.text.startswith("!")]
        return [(pattern, hit) for pattern, hit in hits if hit.file not in excepted and self._counts(finds, hit)]

    def _counts(self, finds: Finds, hit: Hit) -> bool:
        if hit.file is None:
            return True
        file = self._files[hit.file]
        return finds.access in (None, file.access) and (self._rule.is_guard or not file.swept)

    def _reasons(self, condition: Condition, focus: Focus | None) -> Iterator[Reason]:
        if isinstance(condition, Finds):
            for pattern, hit in self._hits_of(condition):
                if focus is None or self._place(condition, hit) in _in_view(focus):
                    command = None if hit.command is None else self._sightings.call.commands[hit.command]
                    yield Reason(condition.key, pattern, command, None if hit.file is None else self._files[hit.file])
        elif isinstance(condition, Joined) and condition.operator != "not":
            for part in condition.parts:
                if self.truth(part, focus) != NO:
                    yield from self._reasons(part, focus)


def _in_view(focus: Focus) -> tuple[Focus, ...]:
    return Focus(None, None), Focus(focus.command, None), Focus(None, focus.file)
