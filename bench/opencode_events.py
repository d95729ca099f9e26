"""Each request that OpenCode's bridge sends."""

from functools import partial

from bench.scaled import table
from bench.scaled.project import FORBIDDEN, HEARD, projects
from bench.scaled.relay import context_files, to_opencode
from oncue.hosts.opencode.adapter import _HANDLERS

_NO_COMPLAINT = '"refusal":"".*"notice":null'


def _prompt(project):
    return {"text": project.prompt(), "model": "fake/plain", "past": {"context": project.delivered, "earlier": []}}


def _screen(project):
    (file,) = context_files(project)
    excluded = project.box.project / "docs/part-0.md"
    texts = [f"Instructions from: {path}\n{text}" for path, text in (file.values(), (excluded, excluded.read_text()))]
    return {"texts": texts, "paths": [file["path"], str(excluded)]}


# A row's name starts with its request. Each has the proof that it did its job, and its fields for a project.
ROWS = {
    "prompt": (HEARD, _prompt),
    "turn": (_NO_COMPLAINT, lambda p: {"context": p.delivered, "size": len(p.messages), "tokens": 60_000}),
    "screen": (r',""\]', _screen),
    "window": (_NO_COMPLAINT, lambda _: {"tokens": 200_000}),
    "call bash": (HEARD, lambda p: p.shell_call()),
    "call bash, blocked": ('"refusal":".*rule-2', lambda p: p.shell_call(FORBIDDEN)),
    "call write": (HEARD, lambda p: {"tool": "write", "input": {"filePath": p.new_file(), "content": p.content()}}),
    "result": (HEARD, lambda p: {**p.shell_call(), "text": p.content(), "failed": False, "carries": True}),
    "stop": (HEARD, lambda p: {"text": p.reply()}),
    "cancel": (_NO_COMPLAINT, lambda _: {}),
    "compaction": (_NO_COMPLAINT, lambda _: {}),
    "restore": ("part-4.md", lambda _: {}),
}


def run(corpus):
    table.require_rows("requests", _HANDLERS, (name.split()[0] for name in ROWS))
    with projects(corpus, "opencode") as both, to_opencode(both) as relays:
        for project in both:
            project.box.oncue("context", "exclude", "docs/part-0.md", check=True)
        table.session_heading("OpenCode's requests")
        for name, (proof, fields) in ROWS.items():
            table.session_row(name, proof, partial(_attempt, name.split()[0], fields), relays)


def _attempt(request, fields, relay):
    if request == "restore":
        relay.send("compaction")
    return relay.send(request, **fields(relay.project))
