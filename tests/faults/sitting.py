"""A session with nobody to ask, as in `pi -p`, that remembers what its user was told."""

from oncue.preview.foresight import event_from
from oncue.session.enforcing.running import Runner
from oncue.session.ports import FreshConversation
from oncue.session.recording import Recorder
from oncue.session.session import Session
from tests.support.judging import Judge, shell


class Sitting:
    present = False

    def __init__(self, box):
        self.told = []
        self._recorder = Recorder(self.notify)
        self._session = Session("one", Judge(box).workspace, self._recorder)

    def notify(self, text, level="info"):
        self.told.append(text)

    def heard(self, words):
        return any(words in text for text in self.told)

    def verdict(self, command):
        """Afterwards it writes the journal and the cache, as a server does."""
        workspace = self._session.workspace
        decision = self._session.handle(event_from(shell(command), workspace.cwd), FreshConversation(), self, Runner())
        self._recorder.flush()
        workspace.memo.save()
        return decision.verdict
