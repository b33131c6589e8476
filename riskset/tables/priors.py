"""The forms in which a prior can be given."""

from collections.abc import Mapping

from riskset.tables.labels import fold
from riskset.tables.table import is_list


def is_uniform(prior: object) -> bool:
    """Whether a prior is given by the one word that stands for one."""
    return isinstance(prior, str) and fold(prior) == "uniform"


def are_priors(raw: object) -> bool:
    """Whether this is a list of priors, and not the probabilities of one."""
    if not isinstance(raw, list) or not raw:
        return False
    return is_list(raw[0]) or isinstance(raw[0], Mapping) or any(map(is_uniform, raw))
