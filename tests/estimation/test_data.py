"""Data as pandas, Polars and masked arrays hold them."""

import numpy as np
import pandas as pd
import polars as pl
import pytest

from riskset import RiskSetError
from riskset.estimation import DirichletMultinomial, NormalNormal

DIE, DRAWS = DirichletMultinomial(6, [1, 1, 1]), [2, 2, 2, 0, 2, 0]


@pytest.mark.parametrize(
    "data",
    [
        pd.Series(DRAWS).value_counts(),
        pl.Series("face", DRAWS).value_counts(),
        pd.Series({2: 4, 1: 0, 0: 2}),
        pd.Series(DRAWS, range(10, 16)),
    ],
)
def test_counts_go_by_their_labels(data):
    assert DIE.statistic(data).tolist() == [2, 0, 4]


def test_counts_of_unknown_categories_are_refused():
    with pytest.raises(RiskSetError, match="categories from 0 to 2"):
        DIE.statistic(pd.Series(list("aaabbc")).value_counts())


def test_masked_data_are_refused():
    with pytest.raises(RiskSetError, match="data: an entry is masked"):
        NormalNormal(3, 1, 0, 1).statistic(np.ma.masked_equal([1, -999, 2], -999))
