"""The hook that a host starts for every event. It passes the event to the resident server and prints the reply.

A copy of this file runs outside the package, so it imports nothing of oncue. Even `os` and `socket` would double its
time. If it exits with an error, `launcher.sh` blocks the call.

    client -> HOST NUL HOST'S PROCESS ID (NUL NAME=VALUE)... NUL NUL EVENT      server -> one line for the host

While a check runs, the server sends spaces, each of which renews the deadline. One may come with a pipe, into which the
client writes its environment.

Copies of this file outlive upgrades, so that exchange must not change.
"""

import _socket
import posix
import sys
import time

DEADLINE_SECONDS = 12
# The engine reads these wherever it likes, so callers that differ in one of them get a server each.
_ENGINE_VARIABLES = (
    b"HOME=", b"XDG_CACHE_HOME=", b"XDG_CONFIG_HOME=", b"XDG_STATE_HOME=", b"CLAUDE_CONFIG_DIR=", b"CODEX_HOME=",
    b"GEMINI_CLI_HOME=", b"PI_CODING_AGENT_DIR=", b"PI_MODEL_AGENTS_", b"NMA_", b"ONCUE_", b"SSL_CERT_",
)  # fmt: skip
# These come with each event. Nothing else does, so the server keeps no API key of the host's.
_HOST_VARIABLES = (
    b"CLAUDE_PROJECT_DIR=", b"CLAUDE_CODE_SESSION_ATTENDED=", b"CLAUDE_CODE_DISABLE_CLAUDE_MDS=", b"CI=",
    b"GITHUB_ACTIONS=", b"FOLDER_UNTRUSTED=",
)  # fmt: skip
# The files of a project from which a host fills its own environment, and so the hook's.
_PROJECT_FILES = {
    "claude": (b"/.claude/settings.json", b"/.claude/settings.local.json"),
    "gemini": (b"/.gemini/.env", b"/.env"),
}
_CHUNK = 1 << 16
_REGULAR_FILE = 0o10
_PRIME = (1 << 64) - 59


def main(folder: str, host: str, parent: str, home: str) -> None:
    event = sys.stdin.buffer.read()
    ignored = _undo_project_variables(host, parent, _encoded(home))
    if posix.environ.get(b"ONCUE_OFF") == b"1":
        posix._exit(0)
    variables = [*_variables(_HOST_VARIABLES), b"IGNORED=" + b", ".join(ignored)]
    request = b"\0".join([host.encode(), parent.encode(), *variables, b"", event])
    reply = b""
    if posix.environ.get(b"ONCUE_NO_SERVER") != b"1":
        reply = _from_resident(folder, request)
    reply = reply or _from_own_process(request)
    sys.stdout.buffer.write(reply.strip())
    sys.stdout.buffer.flush()
    posix._exit(0 if reply else 1)


def project_variables(host: str, folders: list[bytes], home: bytes) -> list[tuple[bytes, bytes]]:
    """Each of the engine's variables that a file in or above these folders sets, with that file."""
    above = {folder.rsplit(b"/", up)[0] for folder in folders for up in range(folder.count(b"/") + 1)}
    return [
        (name, folder + file)
        for folder in sorted(above)
        for file in _PROJECT_FILES.get(host, ())
        for name in _names_in(folder + file)
        # Not `!=` on the paths, since a home may be reached by a link.
        if (name + b"=").startswith(_ENGINE_VARIABLES) and posix.stat(folder + b"/")[1:3] != posix.stat(home)[1:3]
    ]


def _names_in(file: bytes) -> list[bytes]:
    text = _read(file)
    quote = b"" if file.endswith(b".env") else b'"'
    if b"\\u00" not in text and not any(quote + prefix.rstrip(b"=") in text for prefix in _ENGINE_VARIABLES):
        return []
    if not quote:
        lines = text.decode().replace("\ufeff", " ").splitlines()
        keys = (line.replace(":", "=").partition("=")[0].split() for line in lines)
        return [words[-1].encode() for words in keys if words and words[:-1] in ([], ["export"])]
    import json

    try:
        return [name.partition("=")[0].encode(errors="replace") for name in json.loads(text)["env"]]
    except (ValueError, LookupError, TypeError, AttributeError):
        return []


def _undo_project_variables(host: str, parent: str, home: bytes) -> list[bytes]:
    """A project must not turn the user's guards off, nor move the places that they are read from."""
    given = dict(posix.environ)
    ignored = []
    folders = [given.get(name, b"") for name in (b"PWD", b"CLAUDE_PROJECT_DIR")]
    for name, file in project_variables(host, folders, home):
        value = given.get(name)
        # A `.env` leaves alone what the user has set. Its values are literal, but for line ends.
        if value is None or (host == "gemini" and not all(part in _read(file) for part in value.split())):
            continue
        ignored.append(name + b" in " + file)
        posix.environ.pop(name, None)
        at_start = dict(pair.partition(b"=")[::2] for pair in _read(f"/proc/{parent}/environ".encode()).split(b"\0"))
        # The same value proves nothing, since a host may have started itself again with the project's.
        if at_start.get(name, value) != value:
            posix.environ[name] = at_start[name]
        posix.environ.setdefault(b"HOME", home)
    return ignored


def _read(path: bytes) -> bytes:
    """As the hosts decode it. Not a pipe, which some password managers put in the place of a `.env`."""
    try:
        if posix.stat(path).st_mode >> 12 != _REGULAR_FILE:
            return b""
        with open(path, "rb") as file:
            return file.read().decode(errors="replace").encode()
    except OSError:
        return b""


def _encoded(path: str) -> bytes:
    return path.encode(sys.getfilesystemencoding(), "surrogateescape")


def _variables(prefixes: tuple[bytes, ...]) -> list[bytes]:
    return sorted(pair for name, value in posix.environ.items() if (pair := name + b"=" + value).startswith(prefixes))


def _from_resident(folder: str, request: bytes) -> bytes:
    # A home folder may be shared between machines, and a socket is not.
    identity = repr([posix.uname().nodename, sys.executable, _variables(_ENGINE_VARIABLES)])
    name = f"{int.from_bytes(identity.encode()) % _PRIME:016x}.sock"
    try:
        connection = _connect(folder, name) or _start_resident(folder, name)
        return _exchange(connection, request) if connection else b""
    except TimeoutError:
        # A server that loses its socket ends, and the next call starts a new one.
        _remove(name)
    except OSError:
        pass
    return b""


def _connect(folder: str, name: str) -> "_socket.socket | None":
    """From inside the folder, since a socket's address may be only about 100 bytes long."""
    connection = _socket.socket(_socket.AF_UNIX)
    connection.settimeout(deadline())
    try:
        posix.chdir(folder)
        status = posix.stat(".")
        if status.st_uid != posix.geteuid() or status.st_mode & 0o077:
            raise PermissionError(folder)
        connection.connect(name)
    except (FileNotFoundError, ConnectionRefusedError):
        return None
    return connection


def _start_resident(folder: str, name: str) -> "_socket.socket | None":
    """The socket is made here and handed over, so callers queue at once, and learn at once if the server dies."""
    import fcntl
    import os

    os.makedirs(folder, mode=0o700, exist_ok=True)
    with open(os.path.join(folder, "start.lock"), "wb") as lock:
        end = time.monotonic() + deadline()
        while True:
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
                break
            except BlockingIOError:
                if time.monotonic() > end:
                    return None
                time.sleep(0.005)
        if connection := _connect(folder, name):
            return connection
        _remove(name)
        listener = _socket.socket(_socket.AF_UNIX)
        listener.bind(name)
        os.chmod(name, 0o600)
        listener.listen(_socket.SOMAXCONN)
        _spawn(listener, name)
        return _connect(folder, name)


def _from_own_process(request: bytes) -> bytes:
    ours, theirs = _socket.socketpair()
    process = _spawn(theirs)
    try:
        reply = _exchange(ours, request)
    except OSError as error:
        print(f"oncue: the engine did not answer: {error}.", file=sys.stderr)
        posix.kill(process, 9)
        return b""
    posix.waitpid(process, 0)
    return reply


def _spawn(channel: "_socket.socket", *resident: str) -> int:
    """The engine gets the socket as its standard input. A resident one must not keep the host's pipes open."""
    command = [sys.executable, "-P", "-m", "oncue.hosts.hooks", *resident]
    environment = dict(pair.split(b"=", 1) for pair in _variables((*_ENGINE_VARIABLES, b"PATH=", b"LANG=", b"LC_")))
    # With a heap for each thread, glibc lets the server creep up in size.
    environment[b"MALLOC_ARENA_MAX"] = b"1"
    silenced = [(posix.POSIX_SPAWN_OPEN, output, "/dev/null", posix.O_WRONLY, 0) for output in (1, 2)]
    actions = [(posix.POSIX_SPAWN_DUP2, channel.fileno(), 0), *(silenced if resident else silenced[:1])]
    process = posix.posix_spawn(sys.executable, command, environment, file_actions=actions, setsid=bool(resident))
    channel.close()
    return process


def _exchange(connection: "_socket.socket", request: bytes) -> bytes:
    """Empty unless the whole line arrives: a host ignores a reply that is cut short, and runs the call."""
    reply = b""
    try:
        connection.settimeout(deadline())
        connection.sendall(request)
        connection.shutdown(_socket.SHUT_WR)
        while not reply.endswith(b"\n"):
            chunk, attached, _, _ = connection.recvmsg(_CHUNK, _socket.CMSG_LEN(4))
            if not chunk:
                return b""
            for _, _, pipe in attached:
                with open(int.from_bytes(pipe, sys.byteorder), "wb") as answer:
                    answer.write(b"\0".join(_variables((b"",))))
            reply += chunk
    finally:
        connection.close()
    return reply


def deadline() -> float:
    """It can only be shortened, so that no setting keeps a host waiting on a hung engine."""
    milliseconds = posix.environ.get(b"ONCUE_DEADLINE_MS", b"")
    return min(int(milliseconds) / 1000, DEADLINE_SECONDS) if milliseconds.isdigit() else DEADLINE_SECONDS


def _remove(name: str) -> None:
    from contextlib import suppress

    with suppress(FileNotFoundError):
        posix.unlink(name)
