"""Distributions in the words of a textbook, such as N(0, 1) or Poisson(3)."""

from riskset.experiments.scipy_adapter import Distribution

_DIGITS = 12  # enough to tell states apart, and short of the rounding in a computed parameter
# Families whose parameters everyone writes in this order, without their names.
_USUAL = {
    "bernoulli": "Bernoulli",
    "beta": "Beta",
    "binom": "Binomial",
    "chi2": "Chi-squared",
    "f": "F",
    "geom": "Geometric",
    "poisson": "Poisson",
    "t": "t",
}


def number_in_words(value: float) -> str:
    return f"{value + 0.0:.{_DIGITS}g}"


def in_words(distribution: Distribution) -> str:
    """A normal's second parameter is its variance, written as a square.

    >>> from scipy import stats
    >>> for each in stats.norm(), stats.Normal(mu=9, sigma=2), stats.rice(2, scale=3):
    ...     print(in_words(Distribution(each)))
    N(0, 1)
    N(9, 2²)
    Rice(b = 2, scale 3)
    """
    if distribution.components:
        parts = (f"{number_in_words(w)} × {in_words(each)}" for w, each in distribution.components)
        return f"the mixture {' + '.join(parts)}"
    family, shapes = distribution.family, dict(distribution.parameters)
    loc, scale = shapes.pop("loc", 0), shapes.pop("scale", 1)
    if family == "norm":
        return f"N({number_in_words(loc)}, {number_in_words(scale)}{'²' * (scale != 1)})"
    if family == "uniform":
        return f"Uniform({number_in_words(loc)}, {number_in_words(loc + scale)})"
    if family == "expon" and loc == 0:
        return f"Exponential(mean {number_in_words(scale)})"
    label = "" if family in _USUAL else "shape " if family == "gamma" else "{} = "
    words = [label.format(name) + _shape_in_words(value) for name, value in shapes.items()]
    is_bare = not words and distribution.is_built_in
    words += [f"location {number_in_words(loc)}"] * bool(loc != 0 or is_bare)
    words += [f"scale {number_in_words(scale)}"] * bool(scale != 1 or is_bare)
    title = _USUAL.get(family, distribution.title)
    return f"{title}({', '.join(words)})" if words else title


def _shape_in_words(value: float | list[float]) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(number_in_words, value))}]"
    return number_in_words(value)
