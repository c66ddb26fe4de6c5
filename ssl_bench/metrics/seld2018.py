"""The metrics of SELDnet (Adavanne et al., 2018), whose detection scores ignore location."""

import numpy as np
from numpy.typing import ArrayLike
from torch import Tensor

from data_modules.errors import InputError
from data_modules.events import FRAMES_PER_S
from ssl_bench.metrics.seld import ACTIVE_LENGTH, accdoa_vectors, by_segment, seld_score
from ssl_bench.metrics.tallies import Tallied, as_array, ratio


class Seld2018(Tallied):
    """Update with one recording's `[frames, 3 * classes]` ACCDOA arrays.

    As in the original, each segment's tenth frame is ignored, a shorter last segment counts for
    `f` but not for `er`, and the error comes from the distance to the unnormalised prediction.
    With no reference in any whole segment, `er` and `seld` are NaN.
    """

    def __init__(self) -> None:
        super().__init__(8)

    def update(self, reference: ArrayLike | Tensor, prediction: ArrayLike | Tensor) -> None:
        self.add(self.tally(reference, prediction))

    @staticmethod
    def tally(reference: ArrayLike | Tensor, prediction: ArrayLike | Tensor) -> np.ndarray:
        """The numerator and denominator of `er`, `f`, the mean distance and `frame_recall`."""
        truth, estimate = accdoa_vectors(reference), accdoa_vectors(prediction)
        if truth.shape != estimate.shape:
            raise InputError(
                f"The reference's frames and classes are {truth.shape[:2]} and the prediction's "
                f"{estimate.shape[:2]}. Give both the same shape."
            )
        present, found = (np.linalg.norm(v, axis=-1) > ACTIVE_LENGTH for v in (truth, estimate))
        wanted, given = (by_segment(active)[:, :-1].any(1) for active in (present, found))
        whole = len(truth) // FRAMES_PER_S
        errors = np.maximum((wanted & ~given).sum(1), (given & ~wanted).sum(1))
        fractions = [
            (errors[:whole].sum(), np.asarray(wanted)[:whole].sum()),
            (2 * (wanted & given).sum(), wanted.sum() + given.sum()),
            (np.linalg.norm(truth - estimate, axis=-1)[present].sum(), present.sum()),
            ((present.sum(1) == found.sum(1)).sum(), len(truth)),
        ]
        return np.array(fractions, np.float64).ravel()

    @staticmethod
    def summary(total: ArrayLike) -> dict[str, np.ndarray]:
        """The figures of `[..., counts]`."""
        sums = as_array(total)
        ratios = ratio(sums[..., ::2], sums[..., 1::2], [np.nan, 0, 0, np.nan])
        er, f, distance, recall = np.moveaxis(ratios, -1, 0)
        error_deg = np.degrees(2 * np.arcsin(np.minimum(distance / 2, 1)))
        score = seld_score(er, f, error_deg, recall)
        return {"er": er, "f": f, "doa_error_deg": error_deg, "frame_recall": recall, "seld": score}
