"""One small payoff table, which the tests of reading give in many forms."""

from fractions import Fraction as F

STATES, ACTIONS = ("boom", "récession"), ("build", "lease", "wait")
PAYOFF = [[F("1200.5"), 300, 0], [F("-800.25"), -20, 0]]
CLEAN = "state,build,lease,wait\nboom,1200.5,300,0\nrécession,-800.25,-20,0\n"
BY_ACTION = "boom,récession\nbuild,1200.5,-800.25\nlease,300,-20\nwait,0,0\n"


def as_read(problem):
    return problem.states, problem.actions, problem.terms.shown(problem.loss).tolist()
