"""The ``riskset`` command. Exit status: 0 success, 1 a wrong answer, 2 unusable input."""

import io
import os
import sys
import threading
from importlib import import_module
from typing import Any

import click

from riskset.errors import RiskSetError
from riskset.numbers.printing import plain

# Each command is the function of that name in the module of that name, imported when it is used.
_COMMANDS = ("solve", "new", "check", "solution", "sheet", "generate")


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        command: click.Command = getattr(import_module(f"riskset.cli.{cmd_name}"), cmd_name)
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except RiskSetError as error:
            click.echo(f"Error: {plain(error)}", err=True)
            ctx.exit(2)
        except KeyboardInterrupt:
            click.echo("Interrupted.", err=True)
            # HiGHS's thread cannot be stopped, and Python would wait for it.
            if any(thread.name.startswith("riskset") for thread in threading.enumerate()):
                os._exit(130)
            ctx.exit(130)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="riskset")
def main() -> None:
    """Solve finite decision problems exactly, draw their risk sets, and check answers."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
