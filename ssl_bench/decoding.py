"""From a spectrum to directions."""

import numpy as np

from data_modules.arrays import Ambiguity, circular_distance_deg
from ssl_bench.models.base import AZIMUTH_BINS

SEPARATION_DEG = 10

PICKERS = {
    "local-maxima": f"the highest local maxima at least {SEPARATION_DEG} degrees apart",
    "paper": f"the paper's: the highest bin, blanking {SEPARATION_DEG} degrees on each side",
}

_BINS = np.arange(AZIMUTH_BINS)


def local_maxima(spectrum: np.ndarray) -> np.ndarray:
    ring = np.concatenate([spectrum[..., -1:], spectrum, spectrum[..., :1]], -1)
    return (spectrum > ring[..., :-2]) & (spectrum >= ring[..., 2:])


def pick_peaks(spectrum: np.ndarray, count: int, picker: str = "local-maxima") -> np.ndarray:
    """The `[frames, count]` azimuths of `[frames, 360]`, best first.

    When a frame runs out of local maxima, its highest remaining bins make up the number.
    """
    scores = spectrum.astype(np.float64)
    reach = SEPARATION_DEG
    if picker == "local-maxima":
        scores += 2 * local_maxima(spectrum)
        reach -= 1
    frames = np.arange(len(scores))[:, None]
    peaks = np.empty((len(scores), count), int)
    for rank in range(count):
        peaks[:, rank] = scores.argmax(1)
        scores[frames, (peaks[:, rank, None] + np.arange(-reach, reach + 1)) % AZIMUTH_BINS] = -1
    return peaks


def mirror_bins(ambiguity: Ambiguity) -> tuple[np.ndarray, np.ndarray]:
    """For each bin, the one that the array confuses it with, and whether it is reported."""
    if (front := ambiguity.front_deg) is None:
        return _BINS, np.ones(AZIMUTH_BINS, bool)
    mirrored = np.round(2 * front + 180 - _BINS).astype(int) % AZIMUTH_BINS
    return mirrored, circular_distance_deg(_BINS, front) <= 90.5


def fold_spectrum(spectrum: np.ndarray, ambiguity: Ambiguity) -> np.ndarray:
    """For an array that confuses front and back, move all of `[frames, 360]` to the front."""
    if ambiguity.front_deg is None:
        return spectrum
    mirrored, in_front = mirror_bins(ambiguity)
    return np.maximum(spectrum, spectrum[:, mirrored]) * in_front
