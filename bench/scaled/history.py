"""What past work leaves behind: Pi's session files and the journal."""

import json
import os
import time
from datetime import UTC, datetime
from itertools import count

from oncue.bots import sessions
from oncue.store.journal import Firing, Journal

_START = time.time() - 7 * 24 * 3600
MESSAGES_PER_RULE = 10


def wrapped(name, body):
    """A rule as the model gets it."""
    return f'<user-context source="{name}">\n{body}\n</user-context>'


def write_session(box, places, name, messages, compacted, delivered=()):
    """The rule text `compacted` has left the context. Those `delivered` are spread over the messages."""
    entries = [_rule_entry(compacted), {"type": "compaction", "summary": "So far.", "tokensBefore": 1}]
    delivered = iter(delivered)
    for number, message in enumerate(messages):
        entries.append({"type": "message", "message": message})
        if number % MESSAGES_PER_RULE == 0 and (text := next(delivered, None)):
            entries.append(_rule_entry(text))
    header = {"type": "session", "version": 3, "id": name, "cwd": str(box.project), "timestamp": _stamp(0)}
    lines = [header, *map(_linked, count(), entries)]
    file = os.path.join(sessions.folder(str(box.project), places), f"{name}.jsonl")
    return box.write(file, "".join(json.dumps(line) + "\n" for line in lines))


def write_journal(box, places, rows_by_session, rules):
    journal = Journal(print)
    journal.path = os.path.join(places.state, "journal.sqlite")
    journal.record(
        Firing(_START + row, str(box.project), session, "pi", "tool_call", "bash", rule, "inject", "sent", rule, 150)
        for session, rows in rows_by_session.items()
        for row in range(rows)
        for rule in [f"rule-{row * 7 % rules}"]
    )


def _rule_entry(text):
    return {"type": "custom_message", "customType": "oncue", "content": text, "display": False}


def _linked(number, entry):
    parent = f"{number - 1:08x}" if number else None
    return {**entry, "id": f"{number:08x}", "parentId": parent, "timestamp": _stamp(number)}


def _stamp(second):
    return datetime.fromtimestamp(_START + second, UTC).isoformat(timespec="milliseconds")
