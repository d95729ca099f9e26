"""Showing files to the user and recording the answer."""

from collections.abc import Sequence

from oncue.instructions.includes import Expansion
from oncue.security.findings import Level, Scan
from oncue.session.ports import Person
from oncue.store import approved_texts, trust
from oncue.store.places import shorten
from oncue.workspace.includes import scan_with_includes
from oncue.workspace.standing import Entry
from oncue.workspace.workspace import Workspace

Document = tuple[str, bytes]

_TRUST = "Trust it"
_SKIP = "Not now"


def untrusted(entries: Sequence[Entry]) -> list[Document]:
    return [(entry.path, entry.content) for entry in entries if entry.reading.rule and not entry.trusted]


def approve(workspace: Workspace, documents: Sequence[Document], person: Person, provenance: str = "user") -> None:
    scans = _scans(workspace, documents)
    approvals = [trust.Approval(path, data, scans[path].level, provenance) for path, data in documents]
    trust.approve(
        workspace.places.trust_file, workspace.repository, approvals, lambda text: person.notify(text, "warning")
    )
    approved_texts.keep(workspace.places, documents)


def ask_to_trust(workspace: Workspace, documents: Sequence[Document], person: Person) -> list[Document]:
    """Asks about each in turn, with the offer to settle the whole project at once. Returns what was approved.

    A critical file is part of that offer only if it was asked for by name.
    """
    approved: list[Document] = []
    for document in documents:
        others = untrusted([entry for entry in workspace.current().entries if entry.status != "critical"])
        everything = list(dict([*documents, *others]).items())
        offer = f"Review all {len(everything)} untrusted files of this project"
        options = [_SKIP, _TRUST, offer] if len(everything) > 1 else [_SKIP, _TRUST]
        answer = person.choose(f"oncue: trust this file?\n\n{_reviews(workspace, [document])}", options)
        if answer == _TRUST:
            approve(workspace, [document], person)
            approved.append(document)
        elif answer == offer:
            if not person.confirm(f"oncue: trust all {len(everything)} files?", _reviews(workspace, everything)):
                break
            approve(workspace, everything, person)
            return [*approved, *everything]
    return approved


def review(workspace: Workspace, path: str, data: bytes) -> str:
    """The file, how it differs from what was approved before, and what its scan found."""
    return _reviews(workspace, [(path, data)])


def level_of(workspace: Workspace, path: str, data: bytes) -> Level:
    return _scans(workspace, [(path, data)])[path].level


def findings_in(workspace: Workspace, documents: Sequence[Document]) -> dict[str, list[str]]:
    return {
        path: [f"{found.severity}, line {found.line}: {found.explanation} [{found.id}]" for found in scan.findings]
        for path, scan in _scans(workspace, documents).items()
    }


def _reviews(workspace: Workspace, documents: Sequence[Document]) -> str:
    """Findings come last, next to the question, where a long file cannot push them off the screen."""
    findings = findings_in(workspace, documents)
    parts, warnings = [], []
    for path, data in documents:
        name = shorten(path, workspace.cwd, workspace.places.home)
        parts.append(f"── {name} ──\n{data.decode('utf-8-sig', 'replace').strip()}")
        if difference := approved_texts.difference(workspace.places, path, data):
            parts.append(f"── changed since it was approved ──\n{difference}")
        if findings[path]:
            warnings.append("\n".join([f"── found in {name} ──", *findings[path]]))
    return "\n\n".join([*parts, *warnings])


def _scans(workspace: Workspace, documents: Sequence[Document]) -> dict[str, Scan]:
    entries = {(entry.path, entry.content): entry for entry in workspace.current().entries}
    return {
        path: entries[path, data].scan if (path, data) in entries else _scan(workspace, path, data)
        for path, data in documents
    }


def _scan(workspace: Workspace, path: str, data: bytes) -> Scan:
    from oncue.rules.reader import read_rule

    text = data.decode("utf-8-sig", "replace")
    rule = read_rule(text, file=path, name="rule", root=workspace.top, home=workspace.places.home).rule
    return scan_with_includes(data, rule, Expansion())
