import os
import re
from pathlib import Path

import click

from riskset.cli import common, handout
from riskset.cli.common import PATH
from riskset.cli.progress import working
from riskset.errors import RiskSetError
from riskset.exercises import handouts
from riskset.exercises.exercise import Exercise

_FIGURE_FORMATS = {"markdown": "png", "latex": "pdf"}
_UNSAFE_IN_LATEX = r"[^A-Za-z0-9_./ -]"


@click.command()
@handout.options
@click.option("--plot", type=PATH, help="Where the figure goes; by default, beside --output.")
@click.option("--no-plot", is_flag=True, help="Leave the figure out.")
def solution(
    exercise: Path, output: Path | None, form: str | None, plot: Path | None, no_plot: bool
) -> None:
    """Write an exercise's worked solution; or, as TOML, its model answers."""
    form = handout.choose_format(form, output, "text")
    if plot and (no_plot or (output and plot.resolve() == output.resolve())):
        raise RiskSetError(f"--plot {plot} clashes with {'--no-plot' if no_plot else '--output'}")
    if plot is None and output and form in _FIGURE_FORMATS and not no_plot:
        stem = re.sub(_UNSAFE_IN_LATEX, "-", output.stem)
        plot = output.with_name(f"{stem}-figure.{_FIGURE_FORMATS[form]}")
    link = _link(plot, output, form) if plot else None
    if form == "toml" and output and output.exists():
        raise RiskSetError(f"{output} exists already, and may hold answers; choose another name")
    with working("Solving"):
        task = Exercise.load(exercise)
        if form == "toml":
            text = handouts.answer_file(task, solved=True)
        else:
            text = handout.render(handouts.solution(task, link), form, output)
    figures = {plot: _figure(task, common.figure_format(plot))} if plot else {}
    handout.deliver(text, output, task.file.inputs, figures)


def _link(plot: Path, output: Path | None, form: str) -> str | None:
    """The figure's name as the document refers to it."""
    kind = common.figure_format(plot)
    link = Path(os.path.relpath(plot, output.parent if output else Path())).as_posix()
    if form == "latex" and (kind == "svg" or re.search(_UNSAFE_IN_LATEX, link)):
        raise RiskSetError(f"LaTeX needs a .pdf or .png figure with a plain name, not {link}")
    return link if form in _FIGURE_FORMATS else None


def _figure(task: Exercise, form: str) -> bytes:
    from riskset import plots

    with working("Drawing"):
        return plots.plot(task.file.problem, **handouts.figure_options(task)).render(form)
