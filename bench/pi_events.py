"""Each request that Pi's bridge sends for an event, with what the server asks back about the conversation."""

from functools import partial

from bench.scaled import table
from bench.scaled.project import FORBIDDEN, HEARD, projects
from bench.scaled.relay import context_files, to_pi
from oncue.hosts.pi.server import HANDLERS

# These come in a turn of their own, so the conversation is read again for each.
_NEW_TURN = ("input", "run", "queued_prompt", "tool_call", "user_bash", "reply", "compaction")


def _said(project):
    text = project.reply()
    return {"text": text, "length": len(text)}


# A row's name starts with its request. Each has the proof that it did its job, and its fields for a project.
ROWS = {
    # After a failure the footer is written again, so each start has to count the rules.
    "start": (r"setStatus.*\d00", lambda _: {"commands": [], "tools": [], "afterFailure": True}),
    "trust": ('"trusted":"yes"', lambda p: {"cwd": str(p.bots[0])}),
    "resources": ("skillPaths", lambda _: {}),
    "input": (HEARD, lambda p: {"text": p.prompt(), "source": "interactive"}),
    "run": ("Advice of cue-prompt.*part-4.md", lambda p: {"prompt": p.prompt(), "files": context_files(p)}),
    "queued_prompt": ("Advice of cue-prompt", lambda p: {"text": p.prompt()}),
    "stream": ('"next":', _said),
    "reply": (HEARD, _said),
    "tool_call bash": (HEARD, lambda p: p.shell_call()),
    "tool_call bash, blocked": ('"block":.*rule-2', lambda p: p.shell_call(FORBIDDEN)),
    "tool_call write": (HEARD, lambda p: {"tool": "write", "input": {"path": p.new_file(), "content": p.content()}}),
    "tool_result": (HEARD, lambda p: {**p.shell_call(), "call": "1", "result": p.content(), "failed": False}),
    "stop": (HEARD, _said),
    "user_bash": (HEARD, lambda p: {"command": p.command(), "hidden": False}),
    "compaction": ("comes back after compaction", lambda _: {}),
    "session_change": (HEARD, lambda _: {"event": "session_before_switch", "text": "new"}),
    "tool bot_manage": ("bot-2: Reviews", lambda _: {"tool": "bot_manage", "call": "1", "input": {"action": "list"}}),
    "cancel": (r'\A{"calls":\[\]}', lambda _: {"call": "1"}),
}


def run(corpus):
    # The benchmark `pi_commands` has the rows for `command`.
    table.require_rows("requests", HANDLERS.keys() - {"command"}, (name.split()[0] for name in ROWS))
    with projects(corpus) as both, to_pi(both) as relays:
        table.session_heading("Pi's requests")
        for name, (proof, fields) in ROWS.items():
            table.session_row(name, proof, partial(_attempt, name.split()[0], fields), relays)


def _attempt(request, fields, relay):
    return relay.send(request, newTurn=request in _NEW_TURN, **fields(relay.project))
