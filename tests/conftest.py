from pathlib import Path

import pytest
from hypothesis import HealthCheck, Phase, settings

import riskset

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=40,
    phases=[Phase.explicit, Phase.generate],
    suppress_health_check=list(HealthCheck),
)
settings.register_profile("thorough", settings.get_profile("seeded"), max_examples=400)
settings.load_profile("seeded")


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
