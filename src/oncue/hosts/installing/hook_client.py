"""The copy of the hook client in the user's home, which every registration of every host shares."""

import os
import shlex
import shutil
import sys
from contextlib import suppress

from oncue.hosts import hooks
from oncue.store.files import Corrupt, locked, read_bytes, read_json, write_atomically, write_json
from oncue.store.places import Places
from oncue.store.state_folders import state_folder

LAUNCHER = "launcher.sh"


def client_folder(places: Places) -> str:
    return os.path.join(places.data, "hook")


def install_client(places: Places) -> None:
    """The launcher comes last, so that a host never finds it without the client."""
    values = {b"@PYTHON@": sys.executable, b"@HOME@": places.home, b"@SOCKETS@": state_folder(places, "run")}
    launcher = _source(LAUNCHER)
    for placeholder, value in values.items():
        launcher = launcher.replace(placeholder, os.fsencode(shlex.quote(value)))
    for name, content in (("client.py", _source("client.py")), (LAUNCHER, launcher)):
        copy = os.path.join(client_folder(places), name)
        if not os.path.isfile(copy) or read_bytes(copy) != content:
            write_atomically(copy, content)


def remember(places: Places, hook_file: str) -> None:
    """A host may have several profiles, each in a folder of its own, and they all share the client."""
    with locked(_register(places)):
        write_json(_register(places), {"files": sorted({*remembered(places), hook_file})})


def remembered(places: Places) -> list[str]:
    """The files that hold a registration, or once did."""
    with suppress(Corrupt):
        return list(read_json(_register(places)).get("files", ()))
    return []


def _register(places: Places) -> str:
    return os.path.join(client_folder(places), "registrations.json")


def remove_client(places: Places) -> None:
    """For when no host is registered any more."""
    from oncue.hosts.hooks.stopping import stop_servers

    stop_servers(places)
    shutil.rmtree(client_folder(places), ignore_errors=True)


def _source(name: str) -> bytes:
    return read_bytes(os.path.join(os.path.dirname(hooks.__file__), name))
