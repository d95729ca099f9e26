"""The real workspace and engine in this process, for tests that need no host."""

from oncue.preview.foresight import earlier_calls, event_from, forecast
from oncue.store.places import find_places
from oncue.workspace.workspace import Workspace


def shell(command):
    return {"event": "tool_call", "tool": "bash", "input": {"command": command}}


def write(path, content=""):
    return {"event": "tool_call", "tool": "write", "input": {"path": str(path), "content": content}}


def prompt(text):
    return {"event": "before_agent_start", "text": text}


class Judge:
    def __init__(self, box, cwd=""):
        self.workspace = Workspace(str(box.project / cwd), find_places(box.env))

    def decision(self, event):
        cwd = self.workspace.cwd
        return forecast(self.workspace, event_from(event, cwd), earlier_calls(event, cwd)).decision

    def fired(self, event):
        return self.decision(event).fired

    def verdict(self, event):
        return self.decision(event).verdict

    def sent(self, event):
        return [rule.body for rule in self.decision(event).deliver]

    def states(self):
        return [(entry.name, entry.status) for entry in self.workspace.current().entries]

    def problems(self):
        return [str(problem) for problem in self.workspace.current().problems]
