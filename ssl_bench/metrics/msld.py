"""Multiple speech source localization and detection, scored frame by frame."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike
from scipy.signal import find_peaks
from torch import Tensor

from data_modules.arrays import circular_distance_deg
from data_modules.errors import InputError, unknown
from ssl_bench.metrics.tallies import Tallied, as_array, ratio
from ssl_bench.models.base import AZIMUTH_BINS

VARIANTS = ("he", "paper")
TOLERANCE_DEG = 5

_NEIGHBOURHOOD = 8
_CHANCE_DEG = 90
_CHUNK = 2048

# A tally holds (error, correct, weight) for all frames and for those of one and of two sources;
# the frames scored in the paper's way; the sources; then detections and hits for each threshold.
_SUBSETS = ("", "_1", "_2")
_PAPER_FRAMES, _SOURCES, _BY_THRESHOLD = 9, 10, 11


class Msld(Tallied):
    """Error and accuracy with the number of sources given; precision and recall without it.

    "he" is the standard, of He, Motlicek and Odobez (2018). A peak is the highest bin within 8
    degrees, estimates and sources are paired one to one, and every frame weighs the same.

    "paper" follows the pair-training paper's code, for comparing with its tables. A peak is any
    local maximum but bins 0 and 359, two estimates may claim one source, every source weighs the
    same, and a frame with no peak is skipped. With nothing to score it gives 90 degrees and rates
    of 0, where "he" gives NaN. That code fails on a frame with some peaks but fewer than sources;
    here each estimate that is lacking counts as wrong by 90 degrees.

    Rates are fractions. `compute` gives precision and recall as scalars if there is one threshold.
    """

    def __init__(self, variant: str = "he", thresholds: Sequence[float] = (0.45,)) -> None:
        if variant not in VARIANTS:
            raise unknown("MSLD variant", variant, VARIANTS)
        super().__init__(_BY_THRESHOLD + 2 * len(thresholds))
        self.variant, self.thresholds = variant, np.array(thresholds, np.float64)

    def update(self, spectra: ArrayLike | Tensor, azimuth_deg: ArrayLike | Tensor) -> None:
        self.add(self.tally(spectra, azimuth_deg))

    def tally(self, spectra: ArrayLike | Tensor, azimuth_deg: ArrayLike | Tensor) -> np.ndarray:
        """The counts of `[frames, 360]` against `[frames, slots]`, NaN in an empty slot."""
        scores, truth = as_array(spectra), as_array(azimuth_deg)
        if truth.ndim != 2 or scores.shape != (len(truth), AZIMUTH_BINS):
            raise InputError(
                f"Spectra of shape {scores.shape} do not go with azimuths of shape {truth.shape}. "
                f"Give [frames, {AZIMUTH_BINS}] and [frames, slots]."
            )
        if not np.isfinite(scores).all():
            raise InputError("The spectra hold NaN or infinite scores. Check the model's weights.")
        truth = truth if truth.shape[1] else np.full((len(truth), 1), np.nan)
        count = _tally_he if self.variant == "he" else _tally_paper
        total = np.zeros(len(self.total))
        for start in range(0, len(truth), _CHUNK):
            chunk = slice(start, start + _CHUNK)
            total += count(scores[chunk], truth[chunk], self.thresholds)
        return total

    @staticmethod
    def summary(total: ArrayLike) -> dict[str, np.ndarray]:
        """The figures of `[..., counts]`; precision and recall are `[..., thresholds]`."""
        sums = as_array(total)
        no_rate = np.where(sums[..., _PAPER_FRAMES] > 0, 0, np.nan)
        figures = {}
        for at, subset in enumerate(_SUBSETS):
            error, correct, weight = np.moveaxis(sums[..., 3 * at : 3 * at + 3], -1, 0)
            figures[f"mae_deg{subset}"] = ratio(error, weight, no_rate + _CHANCE_DEG)
            figures[f"acc{subset}"] = ratio(correct, weight, no_rate)
        detections, hits = np.split(sums[..., _BY_THRESHOLD:], 2, -1)
        return figures | {
            "precision": ratio(hits, detections, no_rate[..., None]),
            "recall": ratio(hits, sums[..., _SOURCES, None], no_rate[..., None]),
        }


def _tally_he(scores: np.ndarray, truth: np.ndarray, thresholds: np.ndarray) -> np.ndarray:
    peaks, sources = _he_peaks(scores), np.isfinite(truth).sum(1)
    bins, heights = _highest(scores, peaks, truth.shape[1])
    bins = np.where(np.isfinite(heights), bins, bins[:, :1])
    wanted = np.arange(truth.shape[1]) < sources[:, None]
    errors = _greedy(np.where(wanted[..., None], _distances(bins, truth), np.inf))
    per_frame = [np.where(wanted, errors, 0), errors <= TOLERANCE_DEG, wanted]
    known = _by_subset(np.sum(per_frame, -1) / np.maximum(sources, 1), sources)
    detections = (scores[peaks][:, None] >= thresholds).sum(0)
    return np.r_[known, 0, sources.sum(), detections, _he_hits(scores, peaks, truth, thresholds)]


def _he_hits(
    scores: np.ndarray, peaks: np.ndarray, truth: np.ndarray, thresholds: np.ndarray
) -> np.ndarray:
    """A threshold keeps a frame's highest peaks, so each is credited with the hits that it adds."""
    frames, bins = np.nonzero(peaks)
    near = np.zeros_like(peaks)
    near[frames, bins] = _distances(bins[:, None], truth[frames]).min((1, 2)) <= TOLERANCE_DEG
    bins, heights = _highest(scores, near, max(1, near.sum(1).max()))
    distances = _distances(bins, truth)
    hits = [
        np.sum(_greedy(distances[:, : kept + 1]) <= TOLERANCE_DEG, 1) for kept in range(len(bins.T))
    ]
    added = np.diff(hits, axis=0, prepend=0).T
    return added.ravel() @ (heights.reshape(-1, 1) >= thresholds)


def _tally_paper(scores: np.ndarray, truth: np.ndarray, thresholds: np.ndarray) -> np.ndarray:
    peaks, sources = _paper_peaks(scores), np.isfinite(truth).sum(1)
    bins, heights = _highest(scores, peaks, truth.shape[1])
    wanted = (np.arange(truth.shape[1]) < sources[:, None]) & peaks.any(1, keepdims=True)
    errors = np.where(np.isfinite(heights), _distances(bins, truth).min(2), _CHANCE_DEG)
    correct = wanted & (errors < TOLERANCE_DEG)
    known = _by_subset(np.sum([np.where(wanted, errors, 0), correct, wanted], -1), sources)
    detections, hits = (
        len(found) - np.searchsorted(np.sort(found), thresholds, "right")
        for found in (scores[peaks], heights[correct])
    )
    return np.r_[known, len(truth), sources.sum(), detections, hits]


def _he_peaks(scores: np.ndarray) -> np.ndarray:
    """Of two bins in one neighbourhood the lower drops out, or the later if they are equal."""
    peaks = scores > 0
    for step in range(1, _NEIGHBOURHOOD + 1):
        for gap in (step, AZIMUTH_BINS - step):
            later_wins = scores[:, gap:] > scores[:, :-gap]
            peaks[:, gap:] &= later_wins
            peaks[:, :-gap] &= ~later_wins
    return peaks


def _paper_peaks(scores: np.ndarray) -> np.ndarray:
    """All frames are searched as one line, with a wall between each and the next."""
    walled = np.pad(scores, ((0, 0), (0, 1)), constant_values=np.inf)
    peaks = np.zeros(walled.shape, bool)
    peaks.flat[find_peaks(walled.ravel())[0]] = True
    return peaks[:, :-1]


def _highest(scores: np.ndarray, peaks: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    """`[frames, count]` bins and heights, best first; 0 and -inf once the peaks run out."""
    left, frames = np.where(peaks, scores, -np.inf), np.arange(len(scores))
    bins, heights = np.empty((len(scores), count), int), np.empty((len(scores), count))
    for rank in range(count):
        bins[:, rank] = best = left.argmax(1)
        heights[:, rank] = left[frames, best]
        left[frames, best] = -np.inf
    return bins, heights


def _distances(bins: np.ndarray, truth: np.ndarray) -> np.ndarray:
    """`[frames, estimates, slots]`, infinite for an empty slot."""
    distances = circular_distance_deg(bins[:, :, None], truth[:, None])
    return np.where(np.isnan(distances), np.inf, distances)


def _greedy(distances: np.ndarray) -> np.ndarray:
    """The errors of pairing the closest first, `[frames, pairs]`; infinite once none is left."""
    left, frames = distances.copy(), np.arange(len(distances))
    errors = np.empty((len(left), min(left.shape[1:])))
    for pair in range(errors.shape[1]):
        estimate, slot = np.divmod(left.reshape(len(left), -1).argmin(1), left.shape[2])
        errors[:, pair] = left[frames, estimate, slot]
        left[frames, estimate] = left[frames, :, slot] = np.inf
    return errors


def _by_subset(per_frame: np.ndarray, sources: np.ndarray) -> np.ndarray:
    """Sums of `[3, frames]` over each of `_SUBSETS`."""
    subsets = (sources > 0, sources == 1, sources == 2)
    return np.concatenate([per_frame[:, frames].sum(1) for frames in subsets])
