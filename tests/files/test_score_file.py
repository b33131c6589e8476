"""Files of a classifier's scores."""

from fractions import Fraction as F

import pytest

from riskset import RiskSetError
from riskset.files import read_scores


@pytest.mark.parametrize(
    "text",
    [
        "label,score\n0,0.1\n1,0.4\n0,0.5\n1,0.9\n",
        "\ufeffRun 7\r\n\r\nId;Score;Class\r\na;0,1;No\r\nb;0,4;yes\r\n"
        "\r\nc;0,5; no\r\nd;0,9;YES\r\n",
        "y_true\ty_score\n0.0\t10%\n1.0\t40%\n0.0\t50%\n1.0\t90%\n",
    ],
)
def test_score_files(write, text):
    rule = read_scores(write(text)).bayes([0.4, 0.6]).rule
    assert (rule.threshold, rule.risk) == (0.4, (F(1, 2), 0))


def test_bad_score_files(write):
    with pytest.raises(RiskSetError, match="row 3, column 'score': 'NaN' is not a number"):
        read_scores(write("label,score\n0,0.1\n1,NaN\n"))
    with pytest.raises(RiskSetError, match="no header names both"):
        read_scores(write("sick,marker\n0,0.1\n1,0.2\n"))
    assert (
        read_scores(write("sick,marker\n0,1\n1,2\n"), label="Sick", score="marker").minimax().value
        == 0
    )
