import sys
from numbers import Integral
from pathlib import Path

import pytest
from hypothesis import HealthCheck, Phase, settings

import riskset
from riskset.tables.labels import ByLabel

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=40,
    phases=[Phase.explicit, Phase.generate],
    suppress_health_check=list(HealthCheck),
)
settings.register_profile(
    "thorough", settings.get_profile("seeded"), max_examples=400, phases=list(Phase)
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def no_positions_as_keys(monkeypatch):
    """An integer key can be a label, so the package itself must ask for positions with `at`."""
    look_up, package = ByLabel.__getitem__, riskset.__path__[0]

    def guarded(values, key):
        caller = sys._getframe(1).f_code.co_filename
        assert not (isinstance(key, Integral) and caller.startswith(package)), "use .at()"
        return look_up(values, key)

    monkeypatch.setattr(ByLabel, "__getitem__", guarded)


@pytest.fixture
def examples():
    return Path(__file__).parent.parent / "examples"


@pytest.fixture
def oil():
    return riskset.Problem(
        loss=[[0, 10, 5], [12, 1, 6]],
        likelihood=[[0.3, 0.7], [0.6, 0.4]],
        states=["oil", "dry"],
        actions=["drill", "sell", "share"],
        observations=["no", "yes"],
    )
