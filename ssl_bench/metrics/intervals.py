"""How far a mean over utterances can be trusted."""

import numpy as np
from numpy.typing import ArrayLike

_RESAMPLES = 2000


def resampled_totals(tallies: np.ndarray) -> np.ndarray:
    """`[resamples, counts]`: sums of `[recordings, counts]`, drawn with replacement."""
    size = len(tallies)
    draws = np.random.default_rng(0).multinomial(size, np.full(size, 1 / size), _RESAMPLES)
    return draws @ tallies


def bootstrap_interval(values: ArrayLike) -> tuple[float, float]:
    """The 95% percentile interval of the mean; the same on every call."""
    sample = np.asarray(values)
    means = np.random.default_rng(0).choice(sample, (_RESAMPLES, len(sample))).mean(1)
    low, high = np.percentile(means, [2.5, 97.5])
    return float(low), float(high)
