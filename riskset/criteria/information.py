"""The value of information: what knowing the state, or seeing the data, is worth."""

from dataclasses import dataclass
from typing import Any

from riskset.criteria.bayes import bayes
from riskset.decision.setting import Setting
from riskset.numbers.arrays import Number, product, public
from riskset.vocabulary.display import Shown


@dataclass(frozen=True, repr=False)
class ValueOfInformation(Shown):
    """What knowing the state (EVPI) or seeing the data (EVSI) gains over acting on the prior."""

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
    blind = product(weights[None], game.regret).min()
    informed = weights.dot(game.risk(best.rule.strategy, game.regret))
    return ValueOfInformation(public(blind), public(blind - min(blind, informed)))
