"""How far a mean over utterances can be trusted."""

import numpy as np
from numpy.typing import ArrayLike

_RESAMPLES = 2000


def bootstrap_interval(values: ArrayLike) -> tuple[float, float]:
    """The 95% percentile interval of the mean; the same on every call."""
    sample = np.asarray(values)
    means = np.random.default_rng(0).choice(sample, (_RESAMPLES, len(sample))).mean(1)
    low, high = np.percentile(means, [2.5, 97.5])
    return float(low), float(high)
