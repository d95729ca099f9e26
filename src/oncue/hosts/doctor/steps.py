"""The steps that the hosts' doctors share."""

import os
import re
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager

from oncue import __version__
from oncue.hosts.doctor.findings import Finding
from oncue.hosts.doctor.programs import ending, output
from oncue.hosts.installing import bridge_files
from oncue.problems import Refusal
from oncue.store.files import read_json, write_atomically
from oncue.store.places import RULE_FOLDERS

PROBE = "echo oncue-doctor-probe"
_PROBE_BLOCKED = 'Blocked by the rule \\"oncue-doctor'  # as it reads inside JSON
_PROBE_RULE = f"---\nname: oncue-doctor\nruns: {PROBE}\naction: block\n---\n"


def reinstall(host: str) -> str:
    return f"Run `oncue install {host}`."


def host_runs(host: str, package: str, oldest: tuple[int, int]) -> Iterator[Finding]:
    yield Finding.of(shutil.which(host) is not None, f"`{host}` is on the PATH", f"Install {package} with npm.")
    printed = output([host, "--version"])
    found = re.match(r"(?:[\w-]+ )?(\d+)\.(\d+)", printed)
    is_recent = found is not None and (int(found[1]), int(found[2])) >= oldest
    check = f"`{host}` runs, at {oldest[0]}.{oldest[1]} or later"
    yield Finding.of(is_recent, check, f"Upgrade or repair it. It said: {printed}")


def bridge_works(host: str, folder: str) -> Iterator[Finding]:
    yield Finding.of(os.path.isfile(os.path.join(folder, "index.ts")), "the bridge is installed", reinstall(host))
    try:
        python = str(read_json(os.path.join(folder, bridge_files.CONFIG)).get("python"))
    except Refusal as refusal:
        yield Finding(False, "the bridge names its Python", f"{refusal} {reinstall(host)}")
        return
    printed = output([python, "-I", "-m", "oncue", "--version"])
    works = printed == f"oncue {__version__}"
    yield Finding.of(works, f"{python} runs oncue {__version__}", f"{reinstall(host)} It said: {printed}")


@contextmanager
def probe_project() -> Iterator[str]:
    """A scratch project with one rule, which forbids PROBE."""
    with tempfile.TemporaryDirectory() as project:
        write_atomically(os.path.join(project, RULE_FOLDERS[0], "doctor.md"), _PROBE_RULE.encode())
        yield os.path.realpath(project)


def probe_is_stopped(check: str, printed: str, fix: str) -> Finding:
    return Finding.of(_PROBE_BLOCKED in printed, check, f"{fix} It said: {ending(printed)}")
