"""What the user should hear when the rules in force are not what they may think."""

from oncue.engine.effects import Notice
from oncue.problems import Problem
from oncue.store.places import shorten
from oncue.ui.text import counted
from oncue.workspace.standing import WAITING
from oncue.workspace.workspace import Snapshot, Workspace

_MOST_LISTED = 5


def located(problem: Problem, workspace: Workspace) -> str:
    return str(problem._replace(file=shorten(problem.file, workspace.cwd, workspace.places.home)))


def changes(before: Snapshot | None, now: Snapshot, workspace: Workspace) -> list[Notice]:
    known = set(before.problems if before else ())
    errors = [located(problem, workspace) for problem in now.errors if problem not in known]
    expansions = [
        *(entry.expansion for entry in now.entries if entry.in_force),
        *(file.expansion for file in now.nested),
    ]
    skips = [skip.problem for expansion in expansions for skip in expansion.skips if skip.is_fault]
    old_status = {entry.path: entry.status for entry in before.entries} if before else {}
    fresh = [entry for entry in now.entries if old_status.get(entry.path) != entry.status]
    kept = [entry.name for entry in fresh if entry.status == "last good version"]
    guards = {rule.file for rule in now.ruleset.rules if rule.is_guard}
    gone = [rule.name for rule in (before.ruleset.rules if before else ()) if rule.is_guard and rule.file not in guards]
    notices = []
    if errors:
        notices.append(Notice(listed(errors, "\n") + "\n`oncue check` lists every problem.", "error"))
    if skipped := [located(problem, workspace) for problem in skips if problem not in known]:
        notices.append(Notice(listed(skipped, "\n"), "warning"))
    if kept:
        notices.append(Notice(f"The last good version stays in force: {listed(kept)}.", "warning"))
    for status, why in WAITING.items():
        # The session asks about those that only need trust.
        if status != "needs trust" and (names := [entry.name for entry in fresh if entry.status == status]):
            notices.append(Notice(f"Waiting for `oncue trust`, because {why}: {listed(names)}.", "warning"))
    if gone:
        notices.append(
            Notice(f"No longer guarding, since the file was changed, excluded or removed: {listed(gone)}.", "warning")
        )
    return notices


def footer(snapshot: Snapshot) -> str | None:
    counts = summary(snapshot)
    return counts and f"oncue: {counts}" + (" (/oncue check)" if snapshot.problems else "")


def summary(snapshot: Snapshot) -> str | None:
    """None where there is nothing to speak of."""
    if not snapshot.entries and not snapshot.problems:
        return None
    errors = len(snapshot.errors)
    warnings = len(snapshot.problems) - errors
    waiting = sum(entry.waits for entry in snapshot.entries)
    parts = [counted(sum(entry.in_force is not None for entry in snapshot.entries), "rule")]
    parts += [f"{waiting} untrusted"] if waiting else []
    parts += [counted(errors, "error")] if errors else []
    parts += [counted(warnings, "warning")] if warnings else []
    return ", ".join(parts)


def listed(items: list[str], separator: str = ", ") -> str:
    rest = [f"and {len(items) - _MOST_LISTED} more"] if len(items) > _MOST_LISTED else []
    return separator.join([*items[:_MOST_LISTED], *rest])
