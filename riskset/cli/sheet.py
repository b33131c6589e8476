from pathlib import Path

import click

from riskset.cli import handout
from riskset.errors import RiskSetError
from riskset.exercises import handouts
from riskset.exercises.exercise import Exercise


@click.command()
@handout.options
def sheet(exercise: Path, output: Path | None, form: str | None) -> None:
    """Write a blank answer file for an exercise, or its questions as a handout."""
    form = handout.choose_format(form, output, "toml")
    task = Exercise.load(exercise)
    if form != "toml":
        text = handout.render(handouts.sheet(task), form, output)
    elif output and output.exists():
        raise RiskSetError(f"{output} exists already, and may hold answers; choose another name")
    else:
        text = handouts.answer_file(task)
    handout.deliver(text, output, task.file.inputs, {})
