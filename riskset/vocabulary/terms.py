"""What each quantity is called, for a table of losses, of payoffs or of regrets.

Everything is computed in losses. Reports, feedback, figures and notebooks take their words and
their sign from here, so none of them asks which kind of table it has.
"""

from dataclasses import dataclass
from typing import Any

from riskset.numbers.printing import plain


@dataclass(frozen=True)
class Terms:
    """The words for one kind of table, from `Problem.terms`. The defaults are those for a loss.

    Attributes
    ----------
    quantity : str
        What the table holds.
    risk, symbol : str
        A rule's mean of that in one state, and the letter for it.
    bayes_risk : str
        The mean of the risk under a prior.
    risk_set, risk_table : str
        The set of all rules' risks, and the table of the non-random rules'.
    minimax, minimin : str
        The criteria of the worst case and of the best.
    is_gain : bool
        Whether more is better.
    best, worst, better, worse, better_than, worse_than : str
        Words of comparison, such as "smallest", "lower" and "below".
    boundary, best_corner : str
        The side of the risk set that is admissible, and the corner that it faces.
    regret_formula : str
        How regret is worked out.

    Examples
    --------
    >>> PAYOFF.minimax, PAYOFF.risk, PAYOFF.shown(-3)
    ('maximin', 'expected payoff', 3)
    """

    quantity: str = "loss"
    risk: str = "risk"
    symbol: str = "R"
    bayes_risk: str = "Bayes risk"
    risk_set: str = "risk set"
    risk_table: str = "risk table"
    minimax: str = "minimax"
    minimin: str = "minimin"
    is_gain: bool = False
    best: str = "smallest"
    worst: str = "largest"
    better: str = "lower"
    worse: str = "higher"
    better_than: str = "below"
    worse_than: str = "above"
    boundary: str = "lower"
    best_corner: str = "lower left"
    regret_formula: str = "the loss minus the least loss in its state"

    @property
    def under_prior(self) -> str:
        """What must follow `bayes_risk` to tell it from `risk`, in a sentence with no prior."""
        return " under the prior" if self.bayes_risk == self.risk else ""

    @property
    def best_bayes_risk(self) -> str:
        """The value of a Bayes rule. "Bayes risk" means that already, when no rule is named."""
        if not self.under_prior:
            return self.bayes_risk
        return f"{self.best} {self.bayes_risk}{self.under_prior}"

    def shown(self, loss: Any) -> Any:
        """A loss or a risk, or an array of them, with the sign of the user's table.

        Parameters
        ----------
        loss : number or ndarray
            In terms of loss.

        Examples
        --------
        >>> LOSS.shown(3), PAYOFF.shown(3)
        (3, -3)
        """
        return 0 - loss if self.is_gain else loss

    def risk_in(self, state: object) -> str:
        """The symbol for a rule's risk in a state.

        Parameters
        ----------
        state : label
            Any state.

        Examples
        --------
        >>> LOSS.risk_in("dry")
        'R(dry)'
        """
        return f"{self.symbol}({plain(state)})"


LOSS = Terms()
REGRET = Terms(
    quantity="regret",
    risk="expected regret",
    bayes_risk="expected regret",
    risk_set="regret set",
    minimax="minimax regret",
)
PAYOFF = Terms(
    quantity="payoff",
    risk="expected payoff",
    symbol="E",
    bayes_risk="expected payoff",
    risk_set="payoff set",
    risk_table="expected payoff of each rule",
    minimax="maximin",
    minimin="maximax",
    is_gain=True,
    best="largest",
    worst="smallest",
    better="higher",
    worse="lower",
    better_than="above",
    worse_than="below",
    boundary="upper",
    best_corner="upper right",
    regret_formula="the best payoff in its state minus the payoff",
)


def capital(text: str) -> str:
    """With its first letter raised and the rest as they are, as "Bayes risk" needs."""
    return text[:1].upper() + text[1:]
