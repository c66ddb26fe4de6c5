"""The noise that stands in for late reverberation."""

import numpy as np
import scipy.fft

from data_modules.arrays import spacings
from data_modules.arrays.directions import SPEED_OF_SOUND
from data_modules.audio import SAMPLE_RATE

_COHERENCE_STEPS = 48
_CROSSOVER_HZ = 2500


def decay(samples: int, rt60_s: float) -> np.ndarray:
    """An amplitude envelope that starts at 1."""
    per_sample = np.float32(-3 * np.log(10) / (rt60_s * SAMPLE_RATE))
    return np.exp(per_sample * np.arange(samples, dtype=np.float32))


def independent_tail(
    rng: np.random.Generator, channels: int, samples: int, rt60_s: float
) -> np.ndarray:
    """gpuRIR's tail: logistic noise of unit power at first, unrelated between microphones."""
    uniform = rng.random((channels, samples), np.float32).clip(1e-7, None)
    return np.log(uniform / (1 - uniform)) * (decay(samples, rt60_s) * np.float32(3**0.5 / np.pi))


class DiffuseField:
    """Noise with the coherence that sound from all directions has between these microphones."""

    def __init__(self, mics: np.ndarray) -> None:
        # Steps crowd the low frequencies, where coherence is high and changes fastest.
        self._edges = np.linspace(0, 1, _COHERENCE_STEPS + 1) ** 2
        hertz = (self._edges[1:] + self._edges[:-1]) * SAMPLE_RATE / 4
        coherence = np.sinc(2 * hertz[:, None, None] * spacings(mics) / SPEED_OF_SOUND)
        values, vectors = np.linalg.eigh(coherence)
        roots = (vectors * np.sqrt(values.clip(0))[:, None]) @ vectors.transpose(0, 2, 1)
        self._mixers = roots.astype(np.float32)

    def tail(
        self, rng: np.random.Generator, samples: int, rt60_s: float, treble_rt60_s: float
    ) -> np.ndarray:
        """`[channels, samples]`, of unit power at first; the treble dies at its own rate."""
        size = scipy.fft.next_fast_len(samples, real=True)
        bins = size // 2 + 1
        parts = rng.random((self._mixers.shape[1], 2 * bins), np.float32) - np.float32(0.5)
        edges = 2 * np.round(self._edges * bins).astype(int)
        for mixer, low, high in zip(self._mixers, edges, edges[1:], strict=False):
            parts[:, low:high] = mixer @ parts[:, low:high]
        spectrum = parts.view(np.complex64) * np.float32(np.sqrt(6 * size))
        hertz = np.linspace(0, SAMPLE_RATE / 2, bins, dtype=np.float32)
        bass = spectrum / (1 + (hertz / _CROSSOVER_HZ) ** 4)
        low_band, high_band = scipy.fft.irfft([bass, spectrum - bass], size)[..., :samples]
        return low_band * decay(samples, rt60_s) + high_band * decay(samples, treble_rt60_s)
