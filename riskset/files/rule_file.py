"""Reading a saved rule."""

from os import PathLike
from pathlib import Path

from riskset.decision.saved_rule import SavedRule, from_json
from riskset.files.text import naming, read_text

MAX_RULE_BYTES = 200_000_000  # a rule that changes action at each of ten million observations


def load_rule(path: str | PathLike[str]) -> SavedRule:
    """Read a rule that `Rule.save` wrote. The file is only data, and nothing in it is run.

    Parameters
    ----------
    path : str or path
        A JSON file.

    Returns
    -------
    SavedRule
        Its ``decide`` gives what the original's does.

    Raises
    ------
    RiskSetError
        If the file is not a saved rule, is damaged, or is of a later version.

    Examples
    --------
    >>> load_rule("examples/fraud_rule.json").decide(0.9)
    'fraud'
    """
    text = read_text(Path(path), MAX_RULE_BYTES)
    with naming(path):
        return from_json(text)
