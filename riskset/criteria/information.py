"""The value of information: what knowing the state, or seeing the data, is worth."""

from dataclasses import dataclass
from typing import Any

from riskset.criteria.bayes import bayes
from riskset.decision.setting import Setting
from riskset.numbers.arrays import Number, product, public
from riskset.vocabulary.display import Shown


@dataclass(frozen=True, repr=False)
class ValueOfInformation(Shown):
    """What information gains over acting on the prior, from `Problem.value_of_information`.

    Attributes
    ----------
    perfect : Fraction or float
        The expected gain from learning the state (EVPI).
    sample : Fraction or float
        The expected gain from seeing the data (EVSI), from 0 to ``perfect``.

    Examples
    --------
    >>> from riskset import Problem
    >>> oil = Problem([[0, 10, 5], [12, 1, 6]], [[0.3, 0.7], [0.6, 0.4]])
    >>> oil.value_of_information("uniform")
    Value of information
      perfect (EVPI)  5
      sample (EVSI)   13/10 = 1.3
    """

    perfect: Number
    sample: Number

    def _facts(self) -> tuple[str, dict[str, Any]]:
        return "Value of information", {
            "perfect (EVPI)": self.perfect,
            "sample (EVSI)": self.sample,
        }


def value_of_information(setting: Setting, prior: Any) -> ValueOfInformation:
    best = bayes(setting, prior)
    game, weights = best.rule.setting.game, setting.read_prior(prior)
    # Both are expected regrets, which perfect information would bring to 0.
    without_data = product(weights[None], game.regret).min()
    with_data = weights.dot(game.risk(best.rule.strategy, game.regret))
    return ValueOfInformation(
        public(without_data), public(without_data - min(without_data, with_data))
    )
