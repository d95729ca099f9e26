"""Seeded rules and inputs, and a sandbox with Pi to run them in."""

import json
import random
import tempfile
import time
from contextlib import contextmanager
from statistics import median

from tests.support.model import ScriptedModel
from tests.support.pi import Pi
from tests.support.sandbox import Sandbox

SYLLABLES = [first + second for first in "bcdfghklmnprstvw" for second in "aeiou"]
GUARDED = ["git push --force", "git reset --hard", "rm -r", "npm publish", "docker system prune", "kubectl delete"]
COMMANDS = [
    "git status --short && git diff --stat",
    "cd app && npm test 2>&1 | tail -20",
    "rg -n 'TODO' src --glob '*.py'",
    "sed -n 1,80p src/app/main.py",
    "uv run pytest tests/test_api.py -x -q",
    'git add -A && git commit -m "Fix the parser"',
]


@contextmanager
def sandboxed_pi(with_oncue=True):
    with tempfile.TemporaryDirectory() as folder, ScriptedModel() as model:
        pi = Pi(Sandbox(folder), model)
        if with_oncue:
            pi.install_oncue()
        yield pi


def word(chance):
    return "".join(chance.choices(SYLLABLES, k=chance.randint(3, 4)))


def write_mixed_rules(box, count):
    """Untrusted as after a clone, with 600-byte bodies."""
    chance = random.Random(count)
    for number in range(count):
        frontmatter = mixed_frontmatter(number, word(chance), word(chance))
        box.rule(f"rule-{number}", frontmatter, " ".join(word(chance) for _ in range(75)))


def mixed_frontmatter(number, one, two):
    """Prompt, path, command and result rules in turn, which look for these two words."""
    kinds = [
        f"words: [{one}, {two}]",
        f"paths: src/{one}/**/*.py",
        f"runs: {GUARDED[number // 4] if number // 4 < len(GUARDED) else f'{one} {two}'}\naction: block",
        f"events: [tool_call]\nmatch:\n  command: {{regex: ['^{one} +{two}']}}\naction: {{type: confirm}}",
        f"events: [tool_result]\nmatch:\n  result: {{contains: [{one}]}}\naction: {{type: inject}}",
    ]
    return kinds[number % 4] if number % 8 != 7 else kinds[4]


def shell_commands(corpus):
    if corpus is None:
        return [f"{command} # {number}" for number in range(300) for command in COMMANDS]
    return [json.loads(line) for line in (corpus / "commands.jsonl").read_text().split("\n") if line]


def interleaved(rounds, **contestants):
    """The median seconds of each. They take turns, so that load on the machine falls on all alike."""
    seconds = {name: [] for name in contestants}
    for _ in range(rounds):
        for name, contestant in contestants.items():
            start = time.perf_counter()
            contestant()
            seconds[name].append(time.perf_counter() - start)
    return {name: median(times) for name, times in seconds.items()}
