"""Every public name explains itself, with an example that runs as a doctest."""

import inspect

import pytest

from riskset import estimation


@pytest.mark.parametrize("name", estimation.__all__)
def test_help_has_parameters_returns_and_an_example(name):
    public = getattr(estimation, name)
    members = [
        member
        for key, member in inspect.getmembers(public)
        if key[0] != "_" and (inspect.isfunction(member) or isinstance(member, property))
    ]
    for each in (public, *members):
        text = inspect.getdoc(each)
        assert ">>>" in text, each
        if inspect.isfunction(each):
            listed = text.partition("Parameters\n")[2].partition("Returns\n")
            heads = [line.split(" : ")[0] for line in listed[0].splitlines() if " : " in line]
            arguments = [key for key in inspect.signature(each).parameters if key != "self"]
            assert ", ".join(heads) == ", ".join(arguments), each
            assert listed[2], each
