"""A scripted model on loopback.

    with ScriptedModel([("bash", {"command": "ls"}), "All done."]) as model:
        ...  # point a host at model.url, then read model.requests

Each request that offers tools takes the next step, or "done" when none is left. A step is a reply text, a
(tool, arguments) call, a list of parallel calls, or a function. A function is called while the host waits for its
answer, and returns the step to answer with, or None to go on to the next one. Any other request (a title, a summary)
gets SIDE_TEXT and is kept in `side_requests`.
"""

import json
from uuid import uuid4

from tests.support.loopback import LoopbackServer, QuietHandler
from tests.support.request import Request
from tests.support.wire import FORMATS, Call, Reply, server_sent

SIDE_TEXT = "<summary>side reply</summary>"


def bash(command):
    return "bash", {"command": command}


class ScriptedModel(LoopbackServer):
    def __init__(self, steps=()):
        super().__init__(Handler)
        self.steps = list(steps)
        self.branches = {}  # a subagent's prompt -> its own steps
        self.tokens = 100  # the input tokens that each reply reports
        self.requests = []
        self.side_requests = []
        self._failure = None

    def answer(self, request):
        step = self._next_step(request)
        if isinstance(step, str):
            return Reply(uuid4().hex, step, [], self.tokens)
        calls = step if isinstance(step, list) else [step]
        return Reply(uuid4().hex, "", [Call(f"call_{uuid4().hex[:12]}", *call) for call in calls], self.tokens)

    def _next_step(self, request):
        # Codex offers a tool even when it only wants a title, in a fixed format.
        if not request.tools or "format" in request.get("text", {}):
            self.side_requests.append(request)
            return SIDE_TEXT
        self.requests.append(request)
        steps = next((steps for prompt, steps in self.branches.items() if prompt in request.text), self.steps)
        while steps:
            step = steps.pop(0)
            step = self._call(step) if callable(step) else step
            # Other results count as None, so that `lambda: box.write(...)` is a step.
            if isinstance(step, str | tuple | list):
                return step
        return "done"

    def _call(self, function):
        try:
            return function()
        except Exception as failure:  # Raised again on exit: from this thread it could not fail a test.
            self._failure = self._failure or failure
            return f"A scripted step failed: {failure!r}"

    def __exit__(self, *exception):
        super().__exit__(*exception)
        if self._failure:
            raise self._failure


class Handler(QuietHandler):
    def do_GET(self):
        self.send({}, 404)

    def do_POST(self):
        request = Request(json.loads(self.read_body() or "{}"))
        encode = next((encode for part, encode in FORMATS.items() if part in self.path), None)
        if "count_tokens" in self.path or "countTokens" in self.path:
            self.send({"input_tokens": self.server.tokens, "totalTokens": self.server.tokens})
        elif encode is None:
            self.send({}, 404)
        else:
            answer = encode(self.server.answer(request), request)
            self.send([answer] if "streamGenerate" in self.path else answer)

    def send(self, answer, status=200):
        if isinstance(answer, list):
            self.respond(status, {"Content-Type": "text/event-stream"}, "".join(map(server_sent, answer)))
        else:
            self.respond(status, {"Content-Type": "application/json"}, json.dumps(answer))
