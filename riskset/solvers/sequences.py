"""Sequences that look random and are the same on every run."""

import numpy as np

from riskset.numbers.arrays import Array

GOLDEN = 0.6180339887  # its multiples fall evenly on the unit interval
LEAST_SCATTER = 2**16


def scatter(count: int) -> Array:
    """Whole numbers from 2¹⁶ to 2¹⁷ with no pattern, by the mixing steps of SplitMix64."""
    index = np.arange(1, count + 1, dtype=np.uint64) * np.uint64(0x9E3779B97F4A7C15)
    mixed = (index ^ index >> np.uint64(29)) * np.uint64(0xBF58476D1CE4E5B9)
    return np.asarray((mixed >> np.uint64(48)) + np.uint64(LEAST_SCATTER), int)


def spread_over(size: int, steps: Array) -> Array:
    """Indices below ``size``. Steps of the golden ratio fall evenly, in a grid of any shape."""
    return np.asarray(steps * GOLDEN % 1 * size).astype(np.intp)
