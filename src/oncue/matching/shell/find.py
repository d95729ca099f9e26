"""Reads the expression of a `find` command, which is a small language rather than a list of options."""

import re
from itertools import pairwise, takewhile
from typing import NamedTuple

from oncue.matching.shell import marks

_ANY_DEPTH = marks.STAR * 2
_RUNS = ("-exec", "-execdir", "-ok", "-okdir")
_NAMES = ("-name", "-iname", "-path", "-ipath", "-wholename")
_NOT = ("!", "-not")
_MAX_GLOBS = 256


class Search(NamedTuple):
    roots: list[str]
    globs: list[str]  # They cover all that may be found.
    named: bool  # False if anything under the roots may be found.
    only_folders: bool
    commands: list[range]  # Which arguments form each command that it runs.


def read_search(args: list[str]) -> Search:
    start = len(list(takewhile(lambda arg: arg in ("-H", "-L", "-P", "-E"), args)))
    roots = list(takewhile(lambda arg: not arg.startswith("-") and arg not in ("(", "!"), args[start:]))
    tests, commands = _split_commands(args, start + len(roots))
    roots = roots or ["."]
    names = _names(tests)
    if len(names) * len(roots) > _MAX_GLOBS:
        names = []
    between = "/" if ("-maxdepth", "1") in pairwise(tests) else f"/{_ANY_DEPTH}/"
    globs = [_glob(test, name, root + between) for root in roots for test, name in names or [("-name", "*")]]
    return Search(roots, globs, bool(names), _only_folders(tests), commands)


def _only_folders(tests: list[str]) -> bool:
    before = list(takewhile(lambda test: test != "-delete", tests))
    return {"-o", "-or", ",", "("}.isdisjoint(tests) and ("-type", "d") in _affirmed(before)


def _affirmed(terms: list[str]) -> list[tuple[str, str]]:
    """Each term that is not negated, with the one that follows it."""
    triples = zip(["", *terms], terms, terms[1:], strict=False)
    return [(test, value) for before, test, value in triples if before not in _NOT]


def _split_commands(args: list[str], at: int) -> tuple[list[str], list[range]]:
    tests, commands = [], []
    while at < len(args):
        tests.append(args[at])
        at += 1
        if tests[-1] in _RUNS:
            start = at
            while at < len(args) and args[at] != ";" and args[at - 1 : at + 1] != ["{}", "+"]:
                at += 1
            commands.append(range(start, at))
    return tests, commands


def _names(tests: list[str]) -> list[tuple[str, str]]:
    """A name test from each alternative, or none at all if some alternative takes any name."""
    alternatives: list[list[str]] = [[]]
    for test in tests:
        if test in ("-o", "-or"):
            alternatives.append([])
        else:
            alternatives[-1].append(test)
    names = []
    for terms in alternatives:
        if "-prune" in terms and terms is not alternatives[-1]:
            continue
        wanted = [(test, name) for test, name in _affirmed(terms) if test in _NAMES]
        if not wanted or any(before in _NOT and test == "(" for before, test in pairwise(terms)):
            return []
        names.append(min(wanted, key=lambda pair: _NAMES.index(pair[0])))
    return names


def _glob(test: str, name: str, folder: str) -> str:
    if test.startswith("-i") and "[" not in name and name.isascii():
        name = re.sub("[A-Za-z]", lambda letter: f"[{letter[0].lower()}{letter[0].upper()}]", name)
    glob = marks.with_live_globs(name)
    if test in ("-name", "-iname"):
        return folder + glob
    # In a path test a star also matches slashes.
    glob = glob.replace(f"/{marks.STAR}", f"/{_ANY_DEPTH}/{marks.STAR}")
    return folder + glob if glob.startswith(marks.STAR) else glob
