"""The bridge's requests into the engine's events, and each outcome into the reply that the bridge applies."""

import os
from collections.abc import Callable, Mapping

from oncue.engine import delivery
from oncue.hosts.opencode import instructions
from oncue.hosts.portable.arguments import renamed
from oncue.hosts.portable.attendance import Attendance, Waiting
from oncue.hosts.portable.caller import Caller, Outcome, Usage
from oncue.hosts.portable.exchange import Exchange
from oncue.hosts.portable.runtime import Runtime
from oncue.session.enforcing.running import Runner
from oncue.store.files import JsonObject
from oncue.store.places import Places

_TOOLS = {"glob": "find"}
_FILE_TOOLS = ("read", "write", "edit", "apply_patch")
_ARGUMENTS = {"filePath": "path", "oldString": "oldText", "newString": "newText", "patchText": "patch"}
_LEVELS = ("info", "warning", "error")


class Adapter:
    def __init__(self, places: Places) -> None:
        self._places = places
        self._runtime = Runtime(places)
        self._running: dict[Runner, str] = {}  # and for which session or subagent

    def answer(self, request: JsonObject, send: Callable[[JsonObject], None], waiting: Waiting) -> None:
        if request["request"] == "screen":
            send({"texts": instructions.without_excluded(request["texts"], request["paths"], self._places)})
            return
        asker = request["agent"] or request["session"]
        if request["request"] in ("cancel", "prompt"):
            for runner in [runner for runner, whose in self._running.items() if whose == asker]:
                runner.cancel()
        caller = Caller(
            "opencode",
            request["session"],
            request["folder"],
            instructions.loads,
            agent=request["agent"],
            model=request.get("model", ""),
            usage=lambda: _usage(exchange.record.facts),
        )
        runner = Runner()
        self._running[runner] = asker
        try:
            with self._runtime.exchange(caller, Attendance(runner, waiting)) as exchange:
                send(_reply(_HANDLERS[request["request"]](request, exchange) or Outcome()))
        finally:
            del self._running[runner]


def on_prompt(request: JsonObject, exchange: Exchange) -> Outcome:
    if (past := request.get("past")) and not exchange.record.ever:
        exchange.record.inherit(past["context"], past["earlier"])
    # A subagent's prompt is the model's, so the rules for what the user types are not tried on it.
    return exchange.start() if request["agent"] else exchange.prompt(request["text"])


def on_turn(request: JsonObject, exchange: Exchange) -> None:
    """The model is about to be called. Text can leave its context with no event: by pruning, or by an undo."""
    record = exchange.record
    present = {body for text in request["context"] for _, body in delivery.unwrap(text)}
    if record.sent.keys() - present:
        record.sent = {body: turn for body, turn in record.sent.items() if body in present}
        record.briefed_for = None
    record.facts |= {"size": request["size"], "tokens": request["tokens"]}
    record.next_turn()


def on_window(request: JsonObject, exchange: Exchange) -> None:
    exchange.record.facts["window"] = request["tokens"]


def on_call(request: JsonObject, exchange: Exchange) -> Outcome:
    return exchange.call(*_call(request))


def on_result(request: JsonObject, exchange: Exchange) -> Outcome:
    return exchange.result(*_call(request), request["text"], request["failed"], request["carries"])


def _call(request: JsonObject) -> tuple[str, JsonObject, str]:
    tool, arguments = str(request["tool"]), request["input"]
    workdir = (arguments.get("workdir") or "") if tool == "bash" else ""
    cwd = os.path.realpath(os.path.join(request["folder"], workdir))
    return _TOOLS.get(tool, tool), renamed(arguments, _ARGUMENTS) if tool in _FILE_TOOLS else arguments, cwd


def _usage(facts: JsonObject) -> Usage:
    return facts.get("size"), 100 * facts.get("tokens", 0) / facts["window"] if facts.get("window") else None


def _reply(outcome: Outcome) -> JsonObject:
    """One notice, because each toast replaces the last."""
    level = max((notice.level for notice in outcome.notices), key=_LEVELS.index, default=None)
    fields = {name: getattr(outcome, name) for name in ("refusal", "context", "command", "prompt")}
    return {**fields, "notice": level and (outcome.message, level)}


_HANDLERS: Mapping[str, Callable[[JsonObject, Exchange], Outcome | None]] = {
    "prompt": on_prompt,
    "turn": on_turn,
    "window": on_window,
    "call": on_call,
    "result": on_result,
    "stop": lambda request, exchange: exchange.stop(request["text"]),
    "cancel": lambda *_: None,
    "compaction": lambda _, exchange: exchange.record.compacted(),
    "restore": lambda _, exchange: exchange.start(),
}
