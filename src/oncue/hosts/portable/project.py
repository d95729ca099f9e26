"""The sessions that one process keeps for one project. They share its parsed and compiled rules, and nothing else."""

import threading
from weakref import WeakSet

from oncue.engine.ruleset import RuleSet
from oncue.hosts.portable.standing import Standing
from oncue.session.recording import Recorder
from oncue.session.session import Session
from oncue.store.memo import Memo
from oncue.store.places import Places
from oncue.workspace.workspace import Snapshot, Workspace


class Resident:
    """What is kept of a session in memory. Its record holds what must outlast the process."""

    def __init__(self, session: Session) -> None:
        self.session = session
        self.standing: Standing | None = None
        self.reached: set[str] = set()  # those of the records' folders that the workspace has been told of
        self.is_new = True


class Project:
    def __init__(self, folder: str, places: Places, recorder: Recorder) -> None:
        self.lock = threading.Lock()
        self.memo: Memo | None = None
        self.rulesets: WeakSet[RuleSet] = WeakSet()
        self._folder = folder
        self._places = places
        self._recorder = recorder

    def resident(self, session: str) -> Resident:
        return Resident(Session(session, _SharingWorkspace(self._folder, self._places, self), self._recorder))


class _SharingWorkspace(Workspace):
    """Each session needs its own, since the folders that it has reached decide which rules apply."""

    def __init__(self, cwd: str, places: Places, project: Project) -> None:
        super().__init__(cwd, places)
        self.memo = project.memo = project.memo or self.memo
        self._rulesets = project.rulesets

    def _load(self) -> Snapshot:
        snapshot = super()._load()
        for other in self._rulesets:
            if other.judges_like(snapshot.ruleset):
                return snapshot._replace(ruleset=other)
        self._rulesets.add(snapshot.ruleset)
        return snapshot
