"""Pi's events into the engine's, and each decision into the exact reply that Pi expects."""

import os
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from oncue import authoring
from oncue.engine import delivery, wording
from oncue.engine.effects import Decision
from oncue.engine.events import Event
from oncue.hosts.pi import tools
from oncue.hosts.pi.conversation import PiConversation, Turn
from oncue.hosts.pi.offers import Offers
from oncue.hosts.pi.prompt import may_send, prompt_changes
from oncue.hosts.pi.remote import Remote
from oncue.instructions.items import ContextFile
from oncue.rules.model import EventName, Rule
from oncue.session.enforcing.running import Runner
from oncue.session.session import Session
from oncue.store.files import JsonObject
from oncue.ui.text import printable

if TYPE_CHECKING:
    from oncue.hosts.pi.bots.resident import Resident

Reply = JsonObject | None


class Sitting(NamedTuple):
    """What lasts as long as Pi's session does."""

    session: Session
    resident: "Resident | None"
    offers: Offers
    running: dict[str, Callable[[str], None]]  # what stops each tool call or check that is under way


class Exchange:
    """One request from the bridge."""

    def __init__(self, request: JsonObject, pi: Remote, sitting: Sitting, turn: Turn) -> None:
        self.request = request
        self.pi = pi
        self.session, self.resident, self.offers, self.running = sitting
        self.turn = turn
        self.conversation = PiConversation(pi, turn, self.session)

    def event(self, name: EventName, **fields: Any) -> Event:
        bot = self.resident.bot.name if self.resident else ""
        return Event(name, self.session.workspace.cwd, model=self.request["model"], host="pi", bot=bot, **fields)

    def loaded(self) -> tuple[ContextFile, ...]:
        """Pi's instruction files and, in a bot, its BOT.md."""
        files = tuple(ContextFile(file["path"], file["content"]) for file in self.request["files"])
        return (*files, self.resident.persona(self.pi)) if self.resident else files

    def update_offers(self) -> None:
        self.offers.update(self.pi, self.session.workspace.places, in_bot=self.resident is not None)

    def report_block(self, why: str) -> None:
        if self.resident:
            self.resident.report_block(why, self.pi)

    def decide(self, name: EventName, **fields: Any) -> Decision:
        runner = Runner(show=lambda rule: self.pi.tell("status", rule and f"checking {printable(rule)}", "oncue-check"))
        if self.request["aborted"]:
            runner.cancel()
        ticket = self.request["ticket"]
        self.running[ticket] = lambda _: runner.cancel()
        try:
            decision = self.session.handle(self.event(name, **fields), self.conversation, self.pi, runner)
        finally:
            del self.running[ticket]
        if decision.switches:
            tools.switch(self.pi, decision.switches)
        return decision

    def restored(self) -> tuple[Rule, ...]:
        return self.session.restore(self.event("before_agent_start"), self.conversation, self.pi).deliver

    def send(self, rules: Sequence[Rule]) -> None:
        """Pi adds the message when the turn's results are in, and starts no turn for it."""
        if rules:
            self.pi.tell("message", _message(rules), {"triggerTurn": False})


def on_input(exchange: Exchange) -> Reply:
    text, source = exchange.request["text"], exchange.request["source"]
    if not may_send(exchange):
        return {"action": "handled"}
    if exchange.resident:
        if diverted := exchange.resident.divert(exchange.pi):
            return diverted
        text = exchange.resident.unmarked(text)
    exchange.update_offers()
    if source == "extension" and text in exchange.turn.own_prompts:
        exchange.turn.own_prompts.remove(text)
        return None
    decision = exchange.decide("input", text=text, source=source)
    if decision.answer is not None:
        exchange.pi.show(decision.answer)
        return {"action": "handled"}
    text = text if decision.prompt is None else decision.prompt
    return None if text == exchange.request["text"] else {"action": "transform", "text": text}


def on_run(exchange: Exchange) -> Reply:
    """A run that another extension starts has no prompt, but needs the same system prompt as the others."""
    loaded = exchange.loaded()
    items = exchange.session.workspace.assembler.assemble(loaded, exchange.request["model"]).items
    exchange.session.standing = frozenset(delivery.escaped(item.text.strip()) for item in items if item.in_context)
    rules = exchange.restored()
    if (prompt := exchange.request.get("prompt")) is not None:
        rules += exchange.decide("before_agent_start", text=prompt, opens_run=True).deliver
    ruleset = exchange.session.workspace.current().ruleset
    if ruleset.switches_tools:
        tools.bring_back(exchange.pi, exchange.conversation.state())
    prompt_rules = ruleset.on("before_agent_start").rules
    standing = delivery.in_system(prompt_rules, exchange.conversation.state()) if prompt_rules else []
    sections = {delivery.SYSTEM_SECTION: delivery.render(standing)} if standing else {}
    return {"message": _message(rules) if rules else None, **prompt_changes(exchange, loaded, sections)}


def on_queued_prompt(exchange: Exchange) -> Reply:
    """A steering or follow-up prompt, as it enters the conversation. Only its own message gets there in time."""
    rules = exchange.restored() + exchange.decide("before_agent_start", text=exchange.request["text"]).deliver
    return {"append": [_text(f"\n\n{delivery.render(rules)}")]} if rules else None


def on_tool_call(exchange: Exchange) -> Reply:
    request = exchange.request
    decision = exchange.decide("tool_call", tool=request["tool"], input=request["input"])
    if decision.blocks:
        exchange.report_block(wording.blocked(decision.blocks))
    if decision.blocks or not decision.held_by:
        exchange.send(decision.deliver)
        return {"block": wording.blocked(decision.blocks)} if decision.blocks else {"command": decision.command}
    if request.get("parent"):
        # A script may swallow the refusal, so the rules travel on their own.
        exchange.send(decision.deliver)
        return {"block": wording.held(decision)}
    return {"block": f"{wording.held(decision)}\n\n{delivery.render(decision.deliver)}".strip()}


def on_tool_result(exchange: Exchange) -> Reply:
    request = exchange.request
    fields = {name: request[name] for name in ("tool", "input", "result", "failed")}
    decision = exchange.decide("tool_result", **fields)
    exchange.send(decision.deliver)
    notes = list(dict.fromkeys([*exchange.turn.notes.pop(request["call"], ()), *decision.annotations]))
    if parent := request.get("parent"):
        # The model never sees a nested result, so its notes go on the call that made it.
        exchange.turn.notes.setdefault(parent, []).extend(notes)
        notes = []
    if not notes and not decision.details:
        return None
    return {"append": [_text(note) for note in notes], "details": decision.details or None}


def on_user_bash(exchange: Exchange) -> Reply:
    fields = {"tool": "bash", "input": {"command": exchange.request["command"]}}
    if not exchange.request["hidden"]:
        claimed = exchange.session.shortcut(exchange.event("user_bash", **fields), exchange.conversation, exchange.pi)
        if claimed and claimed.prompt is not None:
            exchange.turn.own_prompts.append(claimed.prompt)
            output = f"Not run: the rule {claimed.fired[0]} makes a prompt of this line."
            return {"output": output, "exitCode": 0, "prompt": claimed.prompt}
        if claimed:
            return {"output": claimed.answer, "exitCode": 0}
    decision = exchange.decide("user_bash", **fields)
    if decision.blocks:
        return {"output": wording.blocked(decision.blocks), "exitCode": 1}
    return {"command": decision.command}


def on_session_change(exchange: Exchange) -> Reply:
    decision = exchange.decide(exchange.request["event"], text=exchange.request["text"])
    if decision.blocks:
        exchange.pi.notify(wording.blocked(decision.blocks), "warning")
    return {"cancel": bool(decision.blocks)}


def on_compaction(exchange: Exchange) -> Reply:
    """Only in mid-run. Otherwise the next prompt restores the rules, and a steering message would cost a turn."""
    if rules := exchange.restored():
        exchange.pi.tell("message", _message(rules), {"deliverAs": "steer"})
    return None


def on_tool(exchange: Exchange) -> Reply:
    from oncue.hosts.pi.bots.tools import execute

    result = execute(exchange)
    exchange.update_offers()
    return result


def on_cancel(exchange: Exchange) -> Reply:
    if stop := exchange.running.get(exchange.request["call"]):
        stop("It was cancelled. What it had already done stays done.")
    return None


def on_resources(_: Exchange) -> Reply:
    return {"skillPaths": [os.path.join(os.path.dirname(authoring.__file__), "skill")]}


def _message(rules: Sequence[Rule]) -> JsonObject:
    details = {"rules": [rule.name for rule in rules]}
    return {"customType": "oncue", "content": delivery.render(rules), "display": False, "details": details}


def _text(text: str) -> JsonObject:
    return {"type": "text", "text": text}


HANDLERS: dict[str, Callable[[Exchange], Reply]] = {
    "input": on_input,
    "run": on_run,
    "queued_prompt": on_queued_prompt,
    "tool_call": on_tool_call,
    "tool_result": on_tool_result,
    "user_bash": on_user_bash,
    "session_change": on_session_change,
    "compaction": on_compaction,
    "tool": on_tool,
    "cancel": on_cancel,
    "resources": on_resources,
}
