"""From a command line to its command. Each is the `command` of the module with its name."""

from importlib import import_module

import click

from oncue import __version__
from oncue.commands.catalogue import COMMANDS


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = import_module(f"oncue.commands.{cmd_name}").command
        command.name, command.short_help = cmd_name, COMMANDS[cmd_name]
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(COMMANDS.items()))


@click.group(
    cls=_Commands,
    commands=[click.Command(name) for name in COMMANDS],  # from which click suggests one for a mistyped name
    invoke_without_command=True,
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(__version__, message="oncue %(version)s")
@click.pass_context
def oncue(ctx: click.Context) -> None:
    """Gives a coding agent each instruction when it applies, and stops what a rule forbids."""
    if ctx.obj is None:
        from oncue.commands.terminal import at_terminal

        ctx.obj = at_terminal()
    if ctx.invoked_subcommand is None:
        ctx.invoke(import_module("oncue.commands.list").command)
