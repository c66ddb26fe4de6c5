"""Whether a frame holds sound from the room, for methods that find a peak in anything.

Sensor noise keeps no phase between two channels. Hum and other electrical pickup does, but it is
steady, and above its lowest harmonics it has no delay. So a frame counts if its phases persist,
and either its level has risen or those phases show a delay.
"""

import numpy as np
import torch
from numpy.lib.stride_tricks import sliding_window_view

from ssl_bench.timing import Timing

_BAND_HZ = (100, 7600)
_ABOVE_HUM_HZ = 700
_LEAKAGE = 1e-8  # of a frame's highest bin
_PERSISTENCE_S = 0.25
_DEVIATIONS = 4.0  # by which the persistence must exceed that of chance
_LEVEL_S = 0.08
_FLOOR_S = 1.0
_RISE_DB = 1.5


class Presence:
    def __init__(self, timing: Timing, channels: int) -> None:
        self._timing = timing
        self._window = np.hanning(timing.window + 1)[:-1].astype(np.float32)
        hertz = np.fft.rfftfreq(timing.window, 1 / timing.sample_rate)
        self._band = slice(*np.searchsorted(hertz, _BAND_HZ))
        self._high = slice(np.searchsorted(hertz[self._band], _ABOVE_HUM_HZ), None)
        self._others = np.arange(channels if channels > 2 else 1) - 1  # each with the one before
        self._waiting = np.zeros((channels, 0), np.float32)
        apart = -(-timing.window // timing.hop)  # frames this far apart share no samples
        self._phases = np.zeros((len(self._others), apart, len(hertz[self._band])), np.complex64)
        step_s = timing.hop / timing.sample_rate
        self._sums = _Recent(_PERSISTENCE_S / step_s, np.zeros(4))
        self._powers = _Recent(_LEVEL_S / step_s, np.array(np.inf))
        self._levels = _Recent(_FLOOR_S / step_s, np.array(np.inf))

    def push(self, block: np.ndarray) -> np.ndarray:
        """A verdict for each frame that `[channels, samples]` completes."""
        timing, audio = self._timing, np.concatenate([self._waiting, block], 1)
        count = timing.frames(audio.shape[1])
        self._waiting = audio[:, count * timing.hop :]
        if not count:
            return np.zeros(0, bool)
        frames = sliding_window_view(audio, timing.window, 1)[:, :: timing.hop][:, :count]
        levelled = (frames - frames[..., :1]) * self._window  # a constant gives zeros
        spectra = torch.fft.rfft(torch.from_numpy(levelled)).numpy()  # thrice as fast as NumPy's
        size = np.abs(spectra)
        floor = _LEAKAGE**0.5 * size[..., 2:].max(2, keepdims=True) + np.float32(1e-18)
        spectra, size = spectra[..., self._band], size[..., self._band]
        unit = spectra * ((size > floor) / (size + floor))

        now = unit[: len(self._others)] * unit[self._others].conj()
        phases = np.concatenate([self._phases, now], 1)
        earlier, self._phases = phases[:, :count], phases[:, count:]
        delayed = now.imag * earlier.imag
        persistent, delayed = now.real * earlier.real + delayed, delayed[..., self._high]
        sums = [x.sum((0, 2)) for x in (persistent, delayed, persistent**2, delayed**2)]
        totals, squares = self._sums.push(np.array(sums)).sum(-1).reshape(2, 2, -1)
        # Neighbouring bins and frames are alike, which about doubles the variance of chance.
        persists, shows_delay = totals > _DEVIATIONS * np.sqrt(2 * squares) + 1

        # Unwindowed, so that a buzz's pulses weigh the same wherever they fall in the frame.
        steps = np.square(np.diff(audio), dtype=float).mean(0)
        power = sliding_window_view(steps, timing.window - 1)[:: timing.hop][:count].mean(1)
        level = self._powers.push(np.where(power > 0, power, np.inf)).mean(-1)
        risen = level > 10 ** (_RISE_DB / 10) * self._levels.push(level).min(-1)
        return shows_delay | (persists & risen & np.isfinite(level))


class _Recent:
    """Turns `[..., frames]` into `[..., frames, length]`: each value with those before it."""

    def __init__(self, length: float, initial: np.ndarray) -> None:
        self._lags = np.arange(max(round(length), 1))
        self._past = np.repeat(initial[..., None], len(self._lags) - 1, -1)

    def push(self, values: np.ndarray) -> np.ndarray:
        joined = np.concatenate([self._past, values], -1)
        self._past = joined[..., values.shape[-1] :]
        return joined[..., np.arange(values.shape[-1])[:, None] + self._lags]
