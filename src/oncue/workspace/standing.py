"""How much of each rule file is in force.

What the user has not approved may advise, if its scan is clean, and may stop, but may not make anything happen. A guard
is never kept out, whoever distrusts it, because dropping one could only let more through.
At worst its text is withheld.
"""

from collections.abc import Mapping
from typing import Literal, NamedTuple, TypeAlias

from oncue.instructions.bodies import Bodies
from oncue.instructions.includes import Expansion
from oncue.matching.paths import is_within
from oncue.problems import Problem
from oncue.rules.model import GUARD_ACTIONS, Action, Reading, Rule
from oncue.security.findings import Scan
from oncue.store.memo import Memo
from oncue.store.trust import Trust
from oncue.workspace.includes import approvable, scan_with_includes, with_includes
from oncue.workspace.rule_files import RuleFile, refused

Status: TypeAlias = Literal[
    "on", "off", "excluded", "replaced", "needs trust", "critical", "text withheld", "project not trusted",
    "error", "last good version", "copy",
]  # fmt: skip

# Why each of these states waits for `oncue trust`.
WAITING: Mapping[Status, str] = {
    "needs trust": "it can make something happen, or its scan found something",
    "critical": "its scan found something critical",
    "text withheld": "it guards, but its scan found something, so its text is withheld from the model",
    "project not trusted": "the project is not trusted",
}
_WITHHELD = "The rule's own text is withheld until the user has reviewed it."


class Entry(NamedTuple):
    file: RuleFile
    reading: Reading
    expansion: Expansion
    content: bytes  # the file with what it includes: what is shown and approved
    memo: Memo
    trusted: bool
    status: Status
    in_force: Rule | None = None  # as much of the rule as acts

    @property
    def path(self) -> str:
        return self.file.found.path

    @property
    def waits(self) -> bool:
        return self.status in WAITING

    @property
    def name(self) -> str:
        rule = self.reading.rule or self.in_force
        return rule.name if rule else self.file.name

    @property
    def scan(self) -> Scan:
        key = ("scan", self.path, self.file.found.scope.root, self.content)
        return self.memo.get(key, lambda: scan_with_includes(self.file.data, self.file.reading.rule, self.expansion))


class Gate(NamedTuple):
    trust: Trust
    project_trusted: bool
    last_good: Mapping[str, Rule]
    bodies: Bodies
    memo: Memo

    def admit(self, file: RuleFile) -> Entry:
        path, real_path, scope, _ = file.found
        reading, rule = file.reading, file.reading.rule
        expansion = self.bodies.includes_of(rule.body, rule.base, path, scope.is_users) if rule else Expansion()
        content = approvable(file.data, scope.root, expansion)
        trusted = scope.is_users or self.trust.covers(path, content)
        if scope.boundary and not trusted and not is_within(real_path, scope.boundary):
            message = "This is linked from outside the project. Copy it in, or approve it with `oncue trust`."
            reading = refused(reading, Problem(path, 1, "error", message))
        entry = Entry(file, reading, expansion, content, self.memo, trusted, "error")
        if real_path in self.bodies.excluded:
            return entry._replace(status="excluded")
        if reading.rule is None:
            kept = self.last_good.get(path) if reading.problems else None
            return entry._replace(status="last good version", in_force=kept) if kept else entry
        status, in_force = self._standing(entry, with_includes(reading.rule, expansion))
        return entry._replace(status=status, in_force=in_force)

    def _standing(self, entry: Entry, rule: Rule) -> tuple[Status, Rule | None]:
        if not rule.enabled:
            return "off", None
        if entry.trusted:
            return "on", rule
        scan = entry.scan
        guarding = tuple(action for action in rule.actions if action.type in GUARD_ACTIONS)
        if scan.flagged and guarding:
            return "text withheld", _without_text(rule, guarding)
        if scan.level == "critical":
            return "critical", None
        if guarding == rule.actions or (self.project_trusted and not rule.needs_trust and not scan.flagged):
            return "on", rule
        status: Status = "needs trust" if self.project_trusted else "project not trusted"
        return status, rule._replace(actions=guarding) if guarding else None


def _without_text(rule: Rule, guarding: tuple[Action, ...]) -> Rule:
    """A refusal names its rule, so the name too is text for the model."""
    from oncue.security.scanner import scan

    name = "unreviewed guard" if scan(rule.name).flagged else rule.name
    actions = tuple(Action(action.type, _WITHHELD) for action in guarding)
    return rule._replace(name=name, actions=actions, body="", description="", includes=())
