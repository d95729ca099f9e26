"""Runs every benchmark, or the named ones: `python -m bench [CORPUS] [NAME...]`. docs/performance.md has the method."""

import multiprocessing
import os
import platform
import sys
from importlib import import_module
from pathlib import Path

# Each of these runs at the usual size and at ten times that. The name `interfaces` stands for them all.
INTERFACES = ("commands", "pi_events", "pi_commands", "inspector", "hook_events", "opencode_events")
NAMES = (
    "engine",
    "start_up",
    *INTERFACES,
    "assembly",
    "scanner",
    "bots",
    "hook",
    "convert",
    "adopt",
    "replay",
    "packs",
    "soak",
)


def main(arguments):
    arguments = [name for word in arguments for name in (INTERFACES if word == "interfaces" else [word])]
    names = [word for word in arguments if word in NAMES]
    corpus = next((Path(word).resolve() for word in arguments if word not in NAMES), None)
    if corpus and not corpus.is_dir():
        sys.exit(f"{corpus} is neither a folder nor one of: interfaces, {', '.join(NAMES)}.")
    print(f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}")
    for name in names or NAMES:
        print(f"\n== {name} ==", flush=True)
        # In a process of its own: a child's peak memory starts at that of its parent.
        process = multiprocessing.get_context("fork").Process(target=_run, args=(name, corpus))
        process.start()
        process.join()
        if process.exitcode:
            sys.exit(f"The benchmark {name} failed.")


def _run(name, corpus):
    import_module(f"bench.{name}").run(corpus)


main(sys.argv[1:])
