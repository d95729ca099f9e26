"""Each of oncue's commands as a whole process, with the cache that a session leaves and with none."""

import shutil
from functools import partial

from bench.scaled import table
from bench.scaled.lines import INSTALLED, LINES, filled, require_every_command
from bench.scaled.project import projects
from tests.support.sandbox import VENV_BIN

GOALS_MS = {"--help": 150, "list": 150, "explain": 150}


def run(corpus):
    require_every_command()
    with projects(corpus, *INSTALLED) as both:
        table.heading("oncue", "after a session", "nothing cached")
        for line, proof in LINES.items():
            goal = GOALS_MS.get(line.split()[0])
            sample = partial(table.sample, line, rf"\Aexit 0\n.*{proof}", subjects=both, seconds=0.7)
            rounds = (5 if goal else 1, 5)
            times = (sample(partial(_attempt, line, cached), rounds=rounds) for cached in (True, False))
            table.row(line, *map(table.medians, times), goal=goal)


def _attempt(line, cached, project):
    project.checkpoint.restore()
    if not cached:
        shutil.rmtree(project.places.cache)
    return table.timed_process(project.box, [VENV_BIN / "oncue", *filled(line, project).split()])
