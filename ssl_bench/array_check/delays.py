"""What a recording says about its channels, whatever the geometry."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from data_modules.arrays.directions import SPEED_OF_SOUND
from data_modules.dead_channels import ChannelWatch

_WINDOW_S = 0.128
_BAND_HZ = (300, 7000)
_LAGS = 16_384  # over one window: steps of 2.7 mm of travel
_SIGNIFICANT = 9.0  # a peak's height, in standard deviations of its curve
_COPY = 1 - 1e-7  # a correlation that no two microphones reach


class Delays(NamedTuple):
    """The matrices are `[channels, channels]`."""

    dead: list[int]
    copied: np.ndarray  # one holds the other's samples, perhaps scaled
    related: np.ndarray  # they have a sound in common
    inverted: np.ndarray  # with opposite signs
    lead_m: np.ndarray  # how much sooner the first hears it, as a distance
    beyond_reach: np.ndarray  # by far the strongest lead is one that their spacing cannot give


def measure(blocks: Iterable[np.ndarray], sample_rate: int, reach_m: np.ndarray) -> Delays:
    """`reach_m` is the longest lead that each pair can have."""
    channels, window = len(reach_m), 2 * round(_WINDOW_S * sample_rate / 2)
    hertz = np.fft.rfftfreq(window, 1 / sample_rate)
    band = slice(*np.searchsorted(hertz, [_BAND_HZ[0], min(_BAND_HZ[1], 0.45 * sample_rate)]))
    watch = ChannelWatch(channels, sample_rate)
    products = np.zeros((channels, channels))
    cross = np.zeros((len(hertz[band]), channels, channels), complex)
    for block in blocks:
        watch.push(block)
        steps = np.diff(block.astype(float))  # free of any offset
        products += steps @ steps.T
        if steps.shape[1] >= window:
            frames = sliding_window_view(steps, window, 1)[:, :: window // 2]
            spectra = np.fft.rfft(frames * np.hanning(window))[..., band].transpose(2, 0, 1)
            spectra /= np.sqrt(np.abs(spectra)) + 1e-30  # loud moments lead, but none rules
            cross += spectra @ spectra.conj().transpose(0, 2, 1)

    scale = np.sqrt(products.diagonal())
    dead = watch.ever_dead.union(np.flatnonzero(scale == 0).tolist())
    copied = np.abs(products) > _COPY * np.outer(scale, scale)
    level = np.sqrt(np.einsum("fii->fi", cross).real) + 1e-30
    coherence = np.zeros((channels, channels, band.stop), complex)
    coherence[..., band] = (cross / level[:, :, None] / level[:, None]).transpose(1, 2, 0)
    leads_m = -np.fft.fftfreq(_LAGS) * window / sample_rate * SPEED_OF_SOUND
    rows = [
        _peaks(np.fft.irfft(row, _LAGS), leads_m, reach)
        for row, reach in zip(coherence, reach_m, strict=True)
    ]
    return Delays(sorted(dead), copied, *map(np.array, zip(*rows, strict=True)))


def _peaks(curves: np.ndarray, leads_m: np.ndarray, reach_m: np.ndarray) -> tuple[np.ndarray, ...]:
    """One row of each of the last four fields of `Delays`."""
    size = np.abs(curves)
    spread = np.median(size[:, np.abs(leads_m) < leads_m.max() / 2], 1) / 0.6745
    related = size.max(1) > _SIGNIFICANT * spread
    inverted = related & (-curves.min(1) > 1.3 * curves.max(1))
    curves = np.where(inverted[:, None], -curves, curves)
    within = curves * (np.abs(leads_m) <= reach_m[:, None])
    # An echo can be a little stronger than the direct sound.
    beyond = related & (curves.max(1) > 1.5 * within.max(1))
    return related, inverted, leads_m[np.where(beyond, curves.argmax(1), within.argmax(1))], beyond
