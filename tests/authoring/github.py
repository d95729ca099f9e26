"""GitHub's tree API and raw files on loopback, holding the community registry."""

import json

from tests.support.loopback import LoopbackServer, QuietHandler

REPOSITORY = "TheophileBaudouin/awesome-No-More-Agents-Dot-MD"
TREES = f"/api/repos/{REPOSITORY}/git/trees/"
RAW = f"/raw/{REPOSITORY}/main/"


def rule(name, body="Keep it short."):
    head = f"name: {name}\nevents: [tool_call]\nmatch:\n  command:\n    regex: ['^git commit']\naction:\n  type: inject"
    return f"---\n{head}\n---\n{body}\n"


def tree(paths, truncated=False):
    items = [{"path": path, "mode": "100644", "type": "blob", "sha": f"sha-{path}"} for path in paths]
    return 200, {}, json.dumps({"sha": "0" * 40, "tree": items, "truncated": truncated})


class GitHub(LoopbackServer):
    """`replies` overrides the answer to a path: a status, headers and a body, or a function that takes the handler."""

    def __init__(self):
        super().__init__(Handler)
        self.env = {"ONCUE_GITHUB_API": f"{self.url}/api", "ONCUE_GITHUB_RAW": f"{self.url}/raw"}
        self.files = {"README.md": "A registry."}
        self.replies = {}
        self.requests = []

    def add(self, name, text=None, metadata="author: someone\ncategory: other\n"):
        self.files[f"registry/{name}/context.md"] = rule(name) if text is None else text
        self.files[f"registry/{name}/metadata.yml"] = metadata

    def answer(self, path):
        if path in self.replies:
            return self.replies[path]
        if path == f"{TREES}main?recursive=1":
            return tree(self.files)
        file = self.files.get(path.removeprefix(RAW))
        return (404, {}, "404: Not Found") if file is None else (200, {}, file)

    def handle_error(self, request, address):
        """The client hangs up on what is too large or too slow."""


class Handler(QuietHandler):
    def do_GET(self):
        self.server.requests.append(self.path)
        # GitHub turns away a request that does not say what sent it.
        reply = self.server.answer(self.path) if self.headers["User-Agent"] else (403, {}, "")
        return reply(self) if callable(reply) else self.respond(*reply)
