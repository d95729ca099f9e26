"""Seeded draws of text, prompts, commands and messages: from the corpus if there is one, and otherwise generated."""

import random
import re
from itertools import count

from bench.workload import shell_commands, word
from oncue.rules.formats.catalogue import FORMATS
from tests.support.sandbox import json_lines, rule_text

_SCOPE_KEYS = {"cursor": "globs", "claude": "paths", "copilot": "applyTo"}


class Material:
    def __init__(self, corpus):
        self._corpus = corpus
        self._chance = random.Random(9)
        self._calls = count()
        self._commands = shell_commands(corpus)
        if corpus:
            self._prose = "\n".join(file.read_text("utf-8-sig", "replace") for file in self._files("agents"))
            self._prompts = json_lines((corpus / "prompts.jsonl").read_text())
            entries = json_lines((corpus / "pi-session.jsonl").read_text())
            self._recorded = [entry["message"] for entry in entries if entry["type"] == "message"]
        else:
            self._words = [word(self._chance) for _ in range(8000)]
            self._prose = "".join(self._section() for _ in range(1500))
            self._prompts = [self._sentence() for _ in range(300)]
            self._recorded = []
        self._words = sorted(set(re.findall(r"\b[a-z]{6,12}\b", self._prose)))
        self._headings = [found.start() for found in re.finditer(r"(?m)^## ", self._prose)]

    def word(self):
        return self._chance.choice(self._words)

    def text(self, size):
        """Markdown from a heading on."""
        start = self._chance.choice([start for start in self._headings if start + size < len(self._prose)])
        return self._prose[start : start + size]

    def prompt(self, parts=1):
        return "\n".join(self._chance.sample(self._prompts, parts))

    def command(self, parts=1):
        return "\n".join(self._chance.sample(self._commands, parts))

    def messages(self, total):
        """Pi's messages. Half are the recorded session's, which is too short to be all without repeating itself."""
        messages = []
        if self._recorded:
            start = self._chance.randrange(len(self._recorded))
            messages = [self._recorded[(start + step) % len(self._recorded)] for step in range(total // 2)]
        while len(messages) < total:
            messages += self._exchange()
        return messages[:total]

    def long_form_rules(self):
        return {file.name: file.read_bytes() for file in self._files("nma")} if self._corpus else {}

    def foreign_rules(self, total):
        """Other tools' rule files, by their paths in a project."""
        if self._corpus:
            real = [(name, file.read_bytes()) for name in FORMATS for file in self._files(name)]
            chosen = self._chance.sample(real, total)
        else:
            names = self._chance.choices(list(_SCOPE_KEYS), k=total)
            chosen = [(name, rule_text(f"{_SCOPE_KEYS[name]}: {self.word()}/**", self.text(6000))) for name in names]
        forms = ((FORMATS[name], content) for name, content in chosen)
        return {f"{form.folder}/{form.start}{n}{form.ending}": content for n, (form, content) in enumerate(forms)}

    def _files(self, folder):
        return sorted((self._corpus / folder).glob("*"))

    def _sentence(self):
        return " ".join(self._chance.choices(self._words, k=self._chance.randint(5, 20))).capitalize() + "."

    def _section(self):
        points = "".join(f"- {self._sentence()}\n" for _ in range(self._chance.randint(2, 8)))
        return f"## {self.word().title()}\n\nIn `src/{self.word()}/*.py`:\n\n{points}\n"

    def _exchange(self):
        """A prompt, three shell calls with their results, and a reply."""
        messages = [{"role": "user", "content": _blocks(self.prompt())}]
        for _ in range(3):
            name = f"call_{next(self._calls)}"
            call = {"type": "toolCall", "id": name, "name": "bash", "arguments": {"command": self.command()}}
            result = {"toolCallId": name, "toolName": "bash", "content": _blocks(self.text(1500)), "isError": False}
            messages += [_reply([call], "toolUse"), {"role": "toolResult", **result}]
        return [*messages, _reply(_blocks(self.text(400)), "stop")]


def _blocks(text):
    return [{"type": "text", "text": text}]


def _reply(content, reason):
    usage = {"input": 3, "output": 150, "cacheRead": 60_000, "cacheWrite": 400}
    model = {"provider": "fake", "model": "plain"}
    return {"role": "assistant", "content": content, **model, "usage": usage, "stopReason": reason}
