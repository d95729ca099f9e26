"""Pi session files made up line by line, and the reports on them."""

import json
from datetime import UTC, datetime

import pytest

from oncue.history import batch, transcripts
from oncue.history.replay import Project
from oncue.history.report import report_of
from oncue.store.places import find_places

START = 1_800_000_000


class PiSession:
    def __init__(self, box, name="one", cwd=None, folder=None):
        cwd = str(cwd or box.project)
        folder = folder or box.agent_dir / "sessions" / f"--{cwd[1:].replace('/', '-')}--"
        self.file = box.write(folder / f"{name}.jsonl", "")
        self.time = START
        self.leaf = None
        self._entries = 0
        self.line({"type": "session", "version": 3, "id": name, "cwd": cwd})

    def line(self, value):
        with self.file.open("a") as file:
            file.write((value if isinstance(value, str) else json.dumps(value)) + "\n")

    def entry(self, type, **fields):
        self._entries += 1
        self.time += 1
        parent, self.leaf = self.leaf, f"e{self._entries}"
        stamp = datetime.fromtimestamp(self.time, UTC).isoformat()
        self.line({"type": type, "id": self.leaf, "parentId": parent, "timestamp": stamp, **fields})
        return self.leaf

    def prompt(self, text):
        return self.entry("message", message={"role": "user", "content": text})

    def reply(self, *calls, context=1000):
        content = [{"type": "toolCall", "id": f"c{n}", "name": t, "arguments": a} for n, (t, a) in enumerate(calls)]
        fields = {"provider": "p", "model": "m", "stopReason": "toolUse" if calls else "stop"}
        usage = {"input": context, "output": 20}
        return self.entry("message", message={"role": "assistant", "content": content, "usage": usage, **fields})

    def turn(self, *calls, context=1000, output="ok"):
        self.reply(*calls, context=context)
        for number in range(len(calls)):
            content = [{"type": "text", "text": output}]
            self.entry("message", message={"role": "toolResult", "toolCallId": f"c{number}", "content": content})
        return self


def report(box, command="replay", *arguments, **options):
    return json.loads(box.oncue(command, "--json", *arguments, check=True, **options).stdout)


def in_process(box):
    project = Project((str(box.project),), find_places(box.env), True, {})
    sessions = transcripts.sessions_of(transcripts.named([str(box.agent_dir)], pytest.fail))
    return report_of("replay", batch.replay_all(project, sessions, lambda _: None), [])


def kinds(report):
    return {rule["name"]: rule["kinds"] for rule in report["rules"]}
