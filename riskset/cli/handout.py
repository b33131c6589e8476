"""What ``solution`` and ``sheet`` share: choosing a format, and writing or printing it."""

from collections.abc import Iterable, Mapping
from pathlib import Path

import click

from riskset.cli import common
from riskset.cli.common import PATH, Command
from riskset.errors import RiskSetError
from riskset.present import latex, markdown, terminal
from riskset.present.document import Block

_SUFFIXES = {".txt": "text", ".md": "markdown", ".tex": "latex", ".toml": "toml"}


def options(command: Command) -> Command:
    formats = click.Choice(list(_SUFFIXES.values()), case_sensitive=False)
    for option in (
        click.option("--format", "form", type=formats, help="By default, what --output ends in."),
        click.option("-o", "--output", type=PATH, help="Write a .txt, .md, .tex or .toml file."),
        click.argument("exercise", type=PATH),
    ):
        command = option(command)
    return command


def choose_format(form: str | None, output: Path | None, usual: str) -> str:
    if form or output is None:
        return form or usual
    if output.suffix.lower() not in _SUFFIXES:
        raise RiskSetError(
            f"{output} must end in {', '.join(_SUFFIXES)}, or --format must say which"
        )
    return _SUFFIXES[output.suffix.lower()]


def render(blocks: Iterable[Block], form: str, output: Path | None) -> str:
    if form == "text":
        return common.as_text(blocks) if output is None else terminal.render(blocks)
    return latex.render(blocks) if form == "latex" else markdown.render(blocks)


def deliver(
    text: str, output: Path | None, inputs: Iterable[Path], figures: Mapping[Path, bytes]
) -> None:
    files = {**({output: text.encode()} if output else {}), **figures}
    common.save(files, inputs)
    if output is None:
        click.echo(text, nl=False)
    else:
        click.echo(f"Wrote {' and '.join(click.format_filename(path) for path in files)}.")
