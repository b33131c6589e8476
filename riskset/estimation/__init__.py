"""Bayes and minimax estimation of continuous parameters."""

from riskset.estimation.curves import (
    EstimatorComparison,
    RiskCurve,
    bayes_risk,
    compare,
    risk,
    risk_curve,
)
from riskset.estimation.limits import BayesLimit, bayes_limit, blyth_ratios
from riskset.estimation.minimax import MinimaxEstimator, minimax_estimator
from riskset.estimation.models import BetaBinomial, GammaExponential, GammaPoisson, NormalNormal
from riskset.estimation.priors import Prior
from riskset.estimation.stein import james_stein, james_stein_curves, james_stein_risk
from riskset.estimation.vectors import DirichletMultinomial, NormalGamma

__all__ = [
    "BayesLimit",
    "BetaBinomial",
    "DirichletMultinomial",
    "EstimatorComparison",
    "GammaExponential",
    "GammaPoisson",
    "MinimaxEstimator",
    "NormalGamma",
    "NormalNormal",
    "Prior",
    "RiskCurve",
    "bayes_limit",
    "bayes_risk",
    "blyth_ratios",
    "compare",
    "james_stein",
    "james_stein_curves",
    "james_stein_risk",
    "minimax_estimator",
    "risk",
    "risk_curve",
]
