"""Scores with the number of talkers withheld."""

from collections.abc import Sequence

import numpy as np
from scipy.optimize import linear_sum_assignment

from data_modules.arrays import circular_distance_deg

TOLERANCE_DEG = 10


def talkers_found(truth_deg: Sequence[float], sources_deg: Sequence[float]) -> int:
    """How many talkers have a source of their own within tolerance; the others are phantoms."""
    near = (
        circular_distance_deg(np.array(truth_deg)[:, None], np.array(sources_deg)) <= TOLERANCE_DEG
    )
    return int(near[linear_sum_assignment(near, maximize=True)].sum())
