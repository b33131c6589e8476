"""The manual's code and commands, the example scripts and the notebook all run as shown."""

import doctest
import re
import runpy
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest
from click.testing import CliRunner
from nbclient import NotebookClient

from riskset.cli import main

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
BLOCK = re.compile(r"^```(\w+)(?: (\S+))?\n(.*?)^```", re.M | re.S)


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)


def squeezed(text):
    return " ".join(text.split())


def run_commands(block):
    for command, *shown in (part.splitlines() for part in re.split(r"^\$ ", block, flags=re.M)[1:]):
        program, *words = shlex.split(command, comments=True)
        if program != "riskset":
            continue
        arguments = []
        for word in words:
            arguments += sorted(map(str, Path().glob(word))) if "*." in word else [word]
        result = CliRunner().invoke(main, arguments, catch_exceptions=False)
        refused = any(line.startswith("Error") for line in shown)
        assert (result.exit_code == 2) == refused, f"{command}\n{result.output}"
        for line in shown:
            assert line.strip() == "..." or squeezed(line) in squeezed(result.output), command


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_page(page):
    """A block that has a file name after its language is saved under that name first."""
    text, names = page.read_text(encoding="utf-8"), {}
    for language, file, block in BLOCK.findall(text):
        if file:
            Path(file).write_text(block, encoding="utf-8")
        elif language == "console":
            run_commands(block)
        elif language == "pycon":
            test = doctest.DocTestParser().get_doctest(block, names, page.name, None, 0)
            runner = doctest.DocTestRunner(
                optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
            )
            assert runner.run(test, clear_globs=False).failed == 0
            names = test.globs
    for link in re.findall(r"\]\(([^)#:]+)[)#]", BLOCK.sub("", text)):
        assert (page.parent / link).exists(), link


def test_ci_runs_the_readme_test_command():
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    (command,) = [line for line in readme.splitlines() if "bin/pytest" in line]
    assert command in (ROOT / ".ci" / "run").read_text()


@pytest.mark.parametrize("script", sorted(ROOT.glob("examples/*.py")), ids=lambda path: path.name)
def test_example_script(script, monkeypatch):
    monkeypatch.setattr(sys, "argv", [script.name])
    runpy.run_path(str(script), run_name="__main__")
    assert [*Path().glob("*.png"), *Path().glob("*.svg")]


def test_notebook_shows_tables_and_figures():
    notebook = nbformat.read(ROOT / "examples" / "tour.ipynb", as_version=4)
    NotebookClient(notebook, timeout=120).execute()
    for cell in notebook.cells:
        if cell.cell_type == "code":
            (output,) = [output.data for output in cell.outputs if "data" in output]
            drawn = any(kind.startswith("image/") for kind in output)
            assert drawn if "plot(" in cell.source else "<table" in output["text/html"]


def test_a_two_state_report_needs_no_heavy_imports():
    code = (
        "import sys; from riskset.cli import main;"
        "main(['solve', 'examples/oil.toml'], standalone_mode=False);"
        "sys.exit(any(name in sys.modules for name in ('scipy', 'matplotlib', 'shapely')))"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True).returncode == 0
