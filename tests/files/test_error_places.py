"""Errors in files carry their table, row and column."""

import pytest

from riskset import RiskSetError, load
from riskset.files import read_table

LOSS, SCORES = 'loss = "table.csv"', 'scores = "table.csv"'
WEIGHTED = 'scores = { file = "table.csv", weight = "weight" }'
CHANCES = 'states = ["s", "t"]\nloss = [[0], [1]]\nlikelihood = "table.csv"'
FAULTS = [
    ('loss = [[0, 1], ["x", 2]]\nrows = "actions"', "", ("loss", 1, 0)),
    ('payoff = [[0, 1], [2, "1,200"]]', "", ("payoff", 1, 1)),
    ('loss = [[0], [1]]\nprior = [0, "1,200"]', "", ("prior", 1, None)),
    (LOSS, "Title\n\naction,s,t\na,1,2\nb,n/a,3", ("loss", 1, 0)),
    (LOSS, "state,a\ns,1\nt,2,3", ("loss", 1, None)),
    (LOSS, "action,s,t\na,1,2\na,2,3", ("loss", 1, None)),
    (LOSS, "state,a,b\ns,1,2\n,2,3", ("loss", 1, None)),
    (LOSS, "state,a,b,Total\ns,1,2,4", ("loss", None, 2)),
    (LOSS, "action,s,EMV\na,1,2", ("loss", None, 1)),
    (LOSS, "action,s,t\na,1,2\nprior,2,-1", ("loss", 1, 1)),
    (CHANCES, ",t,s\nx,1,0.5\ny,0,0.6", ("likelihood", None, 1)),
    (SCORES, "id,label,score\n\n1,0,0.1\n2,1,high", ("scores", 1, 2)),
    (SCORES, "score,label\n1,\n2,1", ("scores", 0, 1)),
    (SCORES, "label,score\n0,1\n1", ("scores", 1, None)),
    (WEIGHTED, "label,score,weight\n0,1,1\n1,2,-1", ("scores", 1, 2)),
    (SCORES, "score,label\n1,0\n2,1\n3,2", ("scores", None, 1)),
]


@pytest.mark.parametrize(("keys", "table", "place"), FAULTS)
def test_the_place_of_a_fault(write, keys, table, place):
    write(table)
    with pytest.raises(RiskSetError) as caught:
        load(write(keys, "p.toml"))
    assert (caught.value.table, caught.value.row, caught.value.column) == place


def test_a_table_read_alone_goes_by_its_file(write):
    path = write("state,a,b\ns,1,")
    with pytest.raises(RiskSetError) as caught:
        read_table(path)
    assert (caught.value.table, caught.value.row, caught.value.column) == (str(path), 0, 1)
