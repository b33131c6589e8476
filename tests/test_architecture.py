"""What import-linter cannot see: attributes that reach past the public objects."""

import ast
from pathlib import Path

import pytest

import riskset

INTERNAL = {"setting", "_setting", "game", "strategy", "_prior", "_solution"}


def internals_read(source):
    return [
        node.attr
        for node in ast.walk(ast.parse(source))
        if isinstance(node, ast.Attribute)
        and node.attr in INTERNAL
        and getattr(node.value, "id", None) != "self"
    ]


@pytest.mark.parametrize("package", ["cli", "exercises", "files", "plots", "present"])
def test_the_outer_packages_read_no_internals(package):
    paths = Path(riskset.__path__[0], package).rglob("*.py")
    found = {path.name: internals_read(path.read_text(encoding="utf-8")) for path in paths}
    assert len(found) > 1
    assert not any(found.values()), {name: read for name, read in found.items() if read}


def test_a_reach_inside_is_seen():
    assert internals_read("self.problem._setting.game.m + self._prior") == ["game", "_setting"]
