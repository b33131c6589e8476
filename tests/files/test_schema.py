"""Files and options are held to the same keys."""

import pytest

from riskset import RiskSetError
from riskset.files import read


@pytest.mark.parametrize(
    ("key", "value", "message"),
    [
        ("regret", "yes", "regret must be true or false, not 'yes'"),
        ("costs", "low", "costs must be a list of numbers, not 'low'"),
        ("titel", "Oil", "unknown key 'titel'; did you mean 'title'"),
    ],
)
def test_the_same_message_for_a_file_and_an_option(write, key, value, message):
    with pytest.raises(RiskSetError, match=message):
        read(write(f'loss = [[1]]\n{key} = "{value}"', "p.toml"))
    with pytest.raises(RiskSetError, match=message):
        read(write("loss = [[1]]", "p.toml"), {key: value})
