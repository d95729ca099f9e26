"""A command line for each of oncue's commands, and the output that proves it did its job."""

from importlib import import_module

from bench.scaled.project import CUE, FORBIDDEN
from bench.scaled.table import require_rows
from oncue.commands.catalogue import COMMANDS

# In a line, {waiting} is the ID of a blocked call.
LINES = {
    "--help": "Commands:",
    "list": "rule-70 ",
    "check": r"\d00 rules",
    f"explain {FORBIDDEN}": "rule-2",
    f"explain --prompt {CUE}": "cue-prompt",
    "status": r"\d+ firings",
    "reload": "Reloaded",
    "context": "AGENTS.md.*rule-70",
    "context exclude AGENTS.md": "Excluded AGENTS.md",
    "context include AGENTS.md": "was not excluded",
    "context includes": "docs/part-4.md",
    "context model": "AGENTS_fake.md",
    "new block-command --yes": "Wrote ",
    "import team/entry-7 --yes": "Imported team/entry-7",
    "import mirror/entry-7 --yes": "Imported mirror/entry-7",
    "import --list team/workflow": "team/entry-49",
    "import --list mirror/workflow": "mirror/entry-49",
    "import safe-git --yes": r"Imported \d+ rules",
    "share rule-3 --no-browser": "The submission form",
    "scan --fail-on critical": r"\d00 files scanned",
    "security": "Barrier: on",
    "trust --yes .pi/context": "Trusted .pi/context/rule-70.md",
    "untrust .pi/context": "No longer trusted: .pi/context/rule-70.md",
    "allow": "rule-3",
    "allow {waiting}": "Allowed once",
    "init --json": "oncue convert.*oncue adopt",
    "convert --yes": r"Wrote \d+ rules",
    "adopt --yes": "Adopted the rules",
    "replay": "rule-2",
    "stats": "rule-0 .*With rules",
    "bot list": "bot-2: Reviews",
    "bot new helper -d Helps": "Wrote ",
    "bot edit bot-1": "Editing .*BOT.md",
    "bot run bot-1 review": "done",
    "install claude": "Claude Code: installed",
    "uninstall gemini": "Gemini CLI: removed",
    "doctor pi": "Pi stops a command",
}
# What `uninstall` removes.
INSTALLED = ("gemini",)


def require_every_command():
    wanted = list(COMMANDS)
    for name in COMMANDS:
        group = import_module(f"oncue.commands.{name}").command
        wanted += [f"{name} {subcommand}" for subcommand in getattr(group, "commands", ())]
    require_rows("commands", wanted, (" ".join(line.split()[:words]) for line in LINES for words in (1, 2)))


def filled(line, project):
    return line.format(waiting=project.waiting[0])
