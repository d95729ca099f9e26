"""Running a command that was typed into a host, such as `/oncue check`."""

import io
import shlex
from contextlib import redirect_stdout

import click

from oncue.commands.dispatch import oncue
from oncue.commands.invocation import Invocation
from oncue.problems import Refusal


def run_line(program: str, line: str, here: Invocation) -> None:
    try:
        arguments = shlex.split(line)
    except ValueError:
        # An apostrophe in a prompt to explain is not a quote.
        arguments = line.split()
    # click prints help and the version by itself.
    printed = io.StringIO()
    try:
        with redirect_stdout(printed):
            oncue.main(arguments, prog_name=program, obj=here, standalone_mode=False)
    except click.UsageError as error:
        command = error.ctx.command_path if error.ctx else program
        here.person.notify(f"{error.format_message()} `{command} --help` shows the usage.", "error")
    except (click.ClickException, Refusal) as refusal:
        here.person.notify(str(refusal), "error")
    if printed.getvalue():
        here.person.show(printed.getvalue().rstrip())
