"""A project and a home in which everything that oncue works on is there, at the usual size or a multiple of it."""

from contextlib import ExitStack, contextmanager

from bench.scaled import history
from bench.scaled.checkpoint import Checkpoint
from bench.scaled.material import Material
from bench.workload import mixed_frontmatter, sandboxed_pi
from oncue.engine.effects import Stop
from oncue.hosts.portable import approvals
from oncue.store.places import find_places
from tests.bots.support import make_bot
from tests.support.sandbox import rule_text

SCALES = (1, 10)
USUAL = {
    "rules": 100,
    "bytes of AGENTS.md": 15_000,
    "includes": 5,
    "rule files of other tools": 20,
    "past sessions": 10,
    "journal rows": 5000,
    "registry entries": 50,
    "bots": 3,
    "waiting calls": 5,
    "messages in the conversation": 200,
    "bytes of a result or written file": 5000,
    "bytes of a reply": 1000,
    "prompts or commands in one event": 1,
}
MESSAGES_PER_PAST_SESSION = 200

# Every event holds the cue, and a rule answers it with a notice, which unlike advice is given each time.
CUE = "benchcue"
HEARD = "The cue was heard"
FORBIDDEN = "git push --force"
_NOTIFY = f"{{type: notify, message: {HEARD}}}"
_RESTORED = "This comes back after compaction."
_CUED_RULES = {
    "cue-input": f"events: [input]\ninput: {{contains: [{CUE}]}}\naction: {_NOTIFY}",
    "cue-prompt": f"words: {CUE}\naction: [inject, {_NOTIFY}]",
    "cue-command": f"events: [tool_call, user_bash]\nruns: {CUE}\naction: {_NOTIFY}",
    "cue-write": f"adds: {CUE}\naction: {_NOTIFY}",
    "cue-result": f"result: {{contains: [{CUE}]}}\naction: [annotate, {_NOTIFY}]",
    "cue-reply": f"events: [reply, before_stop]\nsays: {CUE}\naction: {_NOTIFY}",
    "cue-switch": f"events: [session_before_switch]\naction: {_NOTIFY}",
    "stream-guard": f"says: never{CUE}\naction: block",
    "stop-gate": "changed: lib/**\nnot: {ran: make test}\naction: block",
}


@contextmanager
def projects(corpus, *hosts):
    """One for each scale, with oncue installed in Pi and these hosts, just after a session in Pi."""
    with ExitStack() as stack:
        yield [Project(stack.enter_context(sandboxed_pi()), Material(corpus), scale, hosts) for scale in SCALES]


class Project:
    def __init__(self, pi, material, scale, hosts):
        self.box = box = pi.box
        self.material = material
        self.sizes = {name: size * scale for name, size in USUAL.items()}
        self.places = find_places(box.env)
        box.env |= {"NMA_NETWORK": "0", "EDITOR": "echo Editing"}
        self.delivered = self._write_rules()
        self._write_instructions()
        self._write_registry()
        self.bots = [make_bot(box, f"bot-{number}") for number in range(self.sizes["bots"])]
        self.waiting = [self._block_call(number) for number in range(self.sizes["waiting calls"])]
        for host in hosts:
            box.oncue("install", host, check=True)
        box.oncue("trust", "--yes", ".pi/context", check=True)
        # One untrusted rule turns the barrier on, which is the slower case.
        box.write(".agents/context/unreviewed.md", rule_text("words: unreviewed", "Keep functions short."))
        pi.print("hi")
        self.messages = material.messages(self.sizes["messages in the conversation"])
        self.conversation = self._write_history()
        self.checkpoint = Checkpoint(box.project, box.home)

    def prompt(self):
        return f"{CUE} {self.material.prompt(self.sizes['prompts or commands in one event'])}"

    def command(self, first=CUE):
        return f"{first}\n{self.material.command(self.sizes['prompts or commands in one event'])}"

    def shell_call(self, first=CUE):
        return {"tool": "bash", "input": {"command": self.command(first)}}

    def content(self):
        return f"{CUE} {self.material.text(self.sizes['bytes of a result or written file'])}"

    def reply(self):
        return f"{CUE} {self.material.text(self.sizes['bytes of a reply'])}"

    def new_file(self):
        return str(self.box.project / "docs" / f"{self.material.word()}.md")

    def _write_rules(self):
        """Returns the texts of those that the conversation holds."""
        box, material = self.box, self.material
        box.rule("once", "words: restorable\naction: {type: inject, once: true}", _RESTORED)
        for name, frontmatter in _CUED_RULES.items():
            box.rule(name, frontmatter, f"Advice of {name}.")
        for name, content in material.long_form_rules().items():
            box.write(f".pi/context/{name}", content)
        texts = []
        for number in range(self.sizes["rules"] - 1 - len(list(box.project.glob(".pi/context/*")))):
            body = material.text(800).strip()
            box.rule(f"rule-{number}", mixed_frontmatter(number, material.word(), material.word()), body)
            texts.append(history.wrapped(f"rule-{number}", body))
        return texts[: self.sizes["messages in the conversation"] // history.MESSAGES_PER_RULE]

    def _write_instructions(self):
        box, material = self.box, self.material
        parts = [f"docs/part-{number}.md" for number in range(self.sizes["includes"])]
        for part in parts:
            box.write(part, material.text(2000))
        references = "".join(f"@{part}\n" for part in parts)
        box.write("AGENTS.md", f"{references}\n{material.text(self.sizes['bytes of AGENTS.md'])}")
        box.write("AGENTS_fake.md", material.text(2000))
        for path, content in material.foreign_rules(self.sizes["rule files of other tools"]).items():
            box.write(path, content)

    def _write_registry(self):
        """The same entries as the folder `team` and as the git repository `mirror`."""
        box, material = self.box, self.material
        folder = box.root / "registry"
        for number in range(self.sizes["registry entries"]):
            entry = folder / "registry" / f"entry-{number}"
            box.write(entry / "context.md", rule_text(f"words: {material.word()}", material.text(800)))
            box.write(entry / "metadata.yml", f"author: ada\ncategory: workflow\ntags: [{material.word()}]\n")
        for arguments in (["init"], ["add", "."], ["commit", "-m", "Add the rules"]):
            box.git(*arguments, cwd=folder)
        registries = f'community = false\nteam = "{folder}"\nmirror = "{folder.as_uri()}"\n'
        box.write(self.places.settings_file, f"[registries]\n{registries}")

    def _block_call(self, number):
        stops = [Stop("rule-3", self.material.command(), "")]
        return approvals.request(self.places, f"{number:x}".ljust(64, "f"), "codex", str(self.box.project), stops).id

    def _write_history(self):
        """Returns the file of the conversation that is under way, which has a tenth of the journal's rows."""
        box, places, rows = self.box, self.places, self.sizes["journal rows"]
        compacted = history.wrapped("once", _RESTORED)
        past = [f"past-{number}" for number in range(self.sizes["past sessions"])]
        for name in past:
            history.write_session(box, places, name, self.material.messages(MESSAGES_PER_PAST_SESSION), compacted)
        shares = dict.fromkeys(past, rows * 9 // 10 // len(past)) | {"present": rows // 10}
        history.write_journal(box, places, shares, len(self.delivered))
        return history.write_session(box, places, "present", self.messages, compacted, self.delivered)
