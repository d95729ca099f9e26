"""The rules that apply in one working directory, kept in step with the disk."""

import os
from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

from oncue.engine.builtins import Protected
from oncue.engine.ruleset import RuleSet
from oncue.instructions.assembler import Assembler
from oncue.instructions.bodies import Bodies
from oncue.problems import Problem, Refusal
from oncue.rules.model import Rule
from oncue.store.memo import Memo
from oncue.store.places import SETTINGS_FILE, Places
from oncue.store.repository import find_repository
from oncue.store.settings import read_settings
from oncue.store.trust import Trust, read_trust
from oncue.store.watch import Watch
from oncue.workspace import rule_files
from oncue.workspace.adopted import adopted_formats, indexes, path_of, without_copies
from oncue.workspace.discovery import Found, standing_scopes, walk
from oncue.workspace.nested import NestedFile, read_nested
from oncue.workspace.own_programs import own_programs
from oncue.workspace.precedence import by_precedence
from oncue.workspace.protection import protected_by
from oncue.workspace.reach import Reach
from oncue.workspace.rule_files import RuleFile
from oncue.workspace.standing import Entry, Gate

MOST_RULES = 20_000


class Snapshot(NamedTuple):
    entries: tuple[Entry, ...]
    nested: tuple[NestedFile, ...]
    problems: tuple[Problem, ...]
    ruleset: RuleSet
    protected: Protected
    barrier: bool  # some rule in force is not trusted

    @property
    def errors(self) -> list[Problem]:
        return [problem for problem in self.problems if problem.severity == "error"]


class Workspace:
    def __init__(self, cwd: str, places: Places, project_trusted: bool = True, visiting: bool = False) -> None:
        """`visiting`: the agent was started elsewhere, so it lacks even this project's outermost AGENTS.md."""
        self.cwd = cwd
        self.places = places
        self.repository = find_repository(cwd)
        self.top = self.repository.root if self.repository else cwd
        self.project_trusted = project_trusted
        self.assembler = Assembler(cwd, self.top, places, self.is_approved)
        self.tried_formats: tuple[str, ...] = ()  # read as well as the adopted ones, to show what adopting would do
        self._visiting = visiting
        self._reach = self._no_reach()
        self._files: dict[str, RuleFile] = {}
        self._last_good: dict[str, Rule] = {}
        self._watch = Watch()
        self._snapshot: Snapshot | None = None
        self._stale = True

    @cached_property
    def memo(self) -> Memo:
        return Memo(self.places.cache, self.top)

    def current(self, thorough: bool = False) -> Snapshot:
        if self._snapshot is None or self._stale or self._watch.changed(thorough):
            self._stale = True
            self._snapshot = self._load()
            self._stale = False
        return self._snapshot

    def twin(self) -> "Workspace":
        """One that has reached no folder further down, and that can go there without taking this one along."""
        twin = Workspace(self.cwd, self.places, self.project_trusted)
        twin.memo = self.memo
        return twin

    def forget(self) -> None:
        self._files = {}
        self._stale = True

    def follow_host_trust(self, trusted: bool) -> None:
        self._stale |= trusted != self.project_trusted
        self.project_trusted = trusted

    def reach(self, paths: Iterable[str]) -> bool:
        """True if the folders that hold these paths bring rules or instructions of their own."""
        self._stale |= self._reach.extend(paths)
        return self._stale

    def leave_nested(self) -> None:
        if self._reach.scopes or self._reach.instruction_files:
            self._reach = self._no_reach()
            self._stale = True

    @property
    def settings_files(self) -> list[str]:
        """The user's first."""
        return list(dict.fromkeys([self.places.settings_file, os.path.join(self.top, SETTINGS_FILE)]))

    def is_approved(self, path: str, data: bytes) -> bool:
        """For a settings file. The user's own always is."""
        with suppress(Refusal):
            return path == self.places.settings_file or self._trust().covers(path, data)
        return False

    def _no_reach(self) -> Reach:
        start = os.path.dirname(self.top) if self._visiting else self.cwd
        return Reach(start, self.top, self.repository is not None)

    def _trust(self) -> Trust:
        return read_trust(self.places.trust_file, self.repository)

    def _load(self) -> Snapshot:
        self._watch.close()
        self._watch = Watch()
        bodies = self.assembler.bodies(self._watch)
        problems = list(bodies.problems)
        for path in self.settings_files:
            self._watch.note(path)
        settings = [read_settings(path, problems) for path in self.settings_files]
        entries = self._entries({*adopted_formats(settings, problems), *self.tried_formats}, bodies, problems)
        nested = self._nested_files(bodies, problems)
        self._last_good = {entry.path: rule for entry in entries if (rule := entry.in_force) and rule.is_guard}
        programs = own_programs(settings, self.is_approved, problems)
        rules = [entry.in_force for entry in entries if entry.in_force]
        rules += [index for index in indexes(entries, self.cwd) if path_of(index) not in bodies.excluded]
        rules += [file.rule for file in nested if not file.excluded]
        ruleset = RuleSet(rules, programs, self.places.home, self._checkouts())
        if self._snapshot and self._snapshot.ruleset.judges_like(ruleset):
            ruleset = self._snapshot.ruleset  # whose patterns are compiled already
        protected = protected_by(entries, self.places, self.settings_files, {self.cwd, self.top})
        barrier = any(entry.in_force and not entry.trusted for entry in entries)
        return Snapshot(tuple(entries), tuple(nested), tuple(sorted(set(problems))), ruleset, protected, barrier)

    def _checkouts(self) -> tuple[str, ...]:
        """An agent may move into a worktree of its own making, which lacks the rules that are not committed."""
        if not self.repository:
            return ()
        self._watch.note(os.path.join(self.repository.common_dir, "worktrees"))
        others = [root for root in self.repository.worktrees() if root != self.top]
        return (self.top, *others) if others else ()

    def _entries(self, formats: set[str], bodies: Bodies, problems: list[Problem]) -> list[Entry]:
        gate = Gate(self._watched_trust(problems), self.project_trusted, self._last_good, bodies, self.memo)
        self._files = {
            found.path: rule_files.load(
                found, self.places.home, self._files.get(found.path), self.memo, found.path in self._last_good
            )
            for found in self._find(formats, problems)
        }
        admitted = (gate.admit(file) for file in self._files.values() if file.reading.rule or file.reading.problems)
        entries = without_copies(by_precedence(admitted, problems))
        self.memo.trim(2 * len(self._files))
        for entry in entries:
            problems += entry.reading.problems if entry.status != "excluded" else ()
            problems += [skip.problem for skip in entry.expansion.skips if skip.is_fault]
        return entries

    def _find(self, formats: set[str], problems: list[Problem]) -> Iterable[Found]:
        nested = sorted(self._reach.scopes, key=lambda scope: -len(scope.root))
        by_real_path: dict[tuple[str, str], Found] = {}
        for scope in [*nested, *standing_scopes(self.cwd, self.top, self.places)]:
            if scope.format and scope.format not in formats:
                continue
            for found in walk(scope, self._watch, problems):
                # A file linked into two packages guards both, but a link beside its target adds nothing.
                first = by_real_path.setdefault((found.real_path, scope.root), found)
                if first.scope.format and found.path == found.real_path:
                    # Linked from one tool's folder into another's, it is written in the format of its own.
                    by_real_path[found.real_path, scope.root] = found
                if len(by_real_path) > MOST_RULES:
                    raise Refusal(f"There are more than {MOST_RULES:,} rule files. Remove some from {scope.folder}.")
        return by_real_path.values()

    def _nested_files(self, bodies: Bodies, problems: list[Problem]) -> list[NestedFile]:
        """Outermost first, so that the nearest has the last word."""
        files = []
        for path in sorted(self._reach.instruction_files, key=lambda path: os.path.dirname(path)):
            if self._watch.note(path) is None:
                continue
            try:
                files.append(read_nested(path, self.top, bodies))
                problems += [skip.problem for skip in files[-1].expansion.skips if skip.is_fault]
            except Refusal as refusal:
                problems.append(Problem(path, 1, "error", f"This file is skipped: {refusal}."))
        return files

    def _watched_trust(self, problems: list[Problem]) -> Trust:
        self._watch.note(self.places.trust_file)
        try:
            return self._trust()
        except Refusal as error:
            message = f"{error} No approval holds until it is mended; `oncue trust` sets it aside and starts anew."
            problems.append(Problem(self.places.trust_file, 1, "error", message))
            return Trust({}, None)
