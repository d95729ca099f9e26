"""The process that Pi's bridge keeps as its child, for one session."""

import gc
import os
from contextlib import suppress

from oncue.bots import homes
from oncue.hosts.bridge_server import attempt, connect
from oncue.hosts.link import Link
from oncue.hosts.pi import adapter, replies, slash
from oncue.hosts.pi.conversation import Turn
from oncue.hosts.pi.offers import Offers
from oncue.hosts.pi.remote import Remote
from oncue.problems import Refusal
from oncue.session import news
from oncue.session.recording import Recorder
from oncue.session.session import Session
from oncue.store.files import JsonObject
from oncue.store.places import find_places
from oncue.workspace.workspace import Snapshot, Workspace

HANDLERS = {**adapter.HANDLERS, **replies.HANDLERS, **slash.HANDLERS}


class Server:
    def __init__(self, link: Link, workspace: Workspace) -> None:
        self._link = link
        self._workspace = workspace
        self._sitting: adapter.Sitting | None = None
        self._turn = Turn(-1)
        self._in_footer: Snapshot | None = None
        self._complaints: list[str] = []
        self._recorder = Recorder(self._complaints.append)

    def handle(self, request: JsonObject, size: int) -> None:
        pi = Remote(self._link, request)
        reply = attempt(lambda: self._answer(request, pi), size)
        while self._complaints:
            pi.notify(self._complaints.pop(), "warning")
        pi.flush()
        self._link.send({"id": request["id"], **reply})
        self._meanwhile(request["request"])

    def _meanwhile(self, answered: str) -> None:
        """The work that Pi need not wait for."""
        self._recorder.flush()
        self._workspace.memo.save()
        if self._sitting and answered == "resources":  # the last request of its start-up
            self._sitting.session.prepare_for_prompts()
        elif self._sitting and answered == "run":
            self._sitting.session.note_start()

    def _answer(self, request: JsonObject, pi: Remote) -> JsonObject | None:
        if request["request"] == "ping":
            return None
        if request["request"] == "trust":
            from oncue.hosts.pi.bots.trust import is_trusted_home

            return {"trusted": "yes" if is_trusted_home(request["cwd"], self._workspace.places) else "undecided"}
        sitting = self._sitting = self._sitting or self._sit_down(request)
        self._workspace.follow_host_trust(request["trusted"])
        if request["turn"] != self._turn.number:
            self._turn = Turn(request["turn"])
        result = HANDLERS[request["request"]](adapter.Exchange(request, pi, sitting, self._turn))
        if (wanted := replies.wanted(sitting.session.rulesets)) != request["wanted"] and sitting.session.snapshot:
            pi.tell("want", wanted)
        if pi.present and (snapshot := sitting.session.snapshot):
            self._update_footer(snapshot, pi, overwritten=request["afterFailure"])
        return result

    def _sit_down(self, request: JsonObject) -> adapter.Sitting:
        places = self._workspace.places
        if request["cwd"] != self._workspace.cwd:
            self._workspace = Workspace(request["cwd"], places)
        session, resident = Session(request["session"], self._workspace, self._recorder), None
        if bot := homes.living_in(request["cwd"], places):
            from oncue.hosts.pi.bots.resident import Resident

            resident = Resident(bot, request, places)
            session.delegated_from = resident.origins
        return adapter.Sitting(session, resident, Offers(), {})

    def _update_footer(self, snapshot: Snapshot, pi: Remote, overwritten: bool) -> None:
        if overwritten or snapshot is not self._in_footer:
            before, self._in_footer = self._in_footer, snapshot
            footer = news.footer(snapshot)
            if overwritten or footer != (before and news.footer(before)):
                pi.tell("status", footer)


def main(bridge_folder: str, protocol: str) -> None:
    link = connect("pi", bridge_folder, protocol, "Type /reload, or restart Pi.")
    workspace = Workspace(os.getcwd(), find_places())
    # Pi is still starting, so this time is free. A refusal comes again with the first request.
    with suppress(Refusal):
        workspace.current()
    gc.freeze()
    gc.enable()
    server = Server(link, workspace)
    link.serve(server.handle)
    # A thread may still wait for a dialog that nobody will answer.
    os._exit(0)
