"""Generated stand-ins for classes of sound event, and when an event is heard."""

from collections.abc import Callable

import numpy as np

from data_modules.audio import SAMPLE_RATE
from data_modules.sources.generated import TIME_S, harmonics, hiss, knocks, siren

_FRAME = SAMPLE_RATE // 50
_ACTIVE_WITHIN_DB = 25


def _bursts(rng: np.random.Generator, period_s: float, length_s: float) -> np.ndarray:
    phase_s = (TIME_S + rng.uniform(0, period_s)) % period_s
    return np.sin(np.pi * np.minimum(phase_s / length_s, 1)).clip(0) ** 0.5


def _crash(rng: np.random.Generator) -> np.ndarray:
    shimmer = np.diff(rng.standard_normal(len(TIME_S) + 1))
    return shimmer * np.exp(-(TIME_S % rng.uniform(0.8, 1.6)) / rng.uniform(0.2, 0.5))


def _dog(rng: np.random.Generator) -> np.ndarray:
    barks, breath = _bursts(rng, rng.uniform(0.3, 0.6), rng.uniform(0.15, 0.25)), hiss(rng)
    pitch = rng.uniform(250, 450) * (0.7 + 0.5 * barks)
    return barks * (harmonics(rng, pitch, 10) + 0.15 * breath / breath.std())


def _phone(rng: np.random.Generator) -> np.ndarray:
    trill = np.sign(np.sin(2 * np.pi * rng.uniform(10, 22) * TIME_S))
    ring = harmonics(rng, rng.uniform(1100, 1800) * (1 + 0.12 * trill), 3)
    return ring * _bursts(rng, rng.uniform(1, 1.6), 0.9)


def _piano(rng: np.random.Generator) -> np.ndarray:
    note, since_s = np.divmod(TIME_S, rng.uniform(0.2, 0.6))
    pitches = 130 * 2 ** (rng.integers(27, size=int(note[-1]) + 1) / 12)
    return harmonics(rng, pitches[note.astype(int)], 12) * np.exp(-since_s / rng.uniform(0.2, 0.5))


GENERATED_EVENTS: dict[str, Callable[[np.random.Generator], np.ndarray]] = {
    "alarm": siren,
    "crash": _crash,
    "dog": _dog,
    "knock": knocks,
    "phone": _phone,
    "piano": _piano,
}


def loud_samples(sound: np.ndarray) -> np.ndarray:
    """For each sample, whether its 20 ms come within 25 dB of the loudest."""
    power = np.square(np.pad(sound, (0, -len(sound) % _FRAME))).reshape(-1, _FRAME).mean(1)
    return np.repeat(power > power.max() * 10 ** (-_ACTIVE_WITHIN_DB / 10), _FRAME)[: len(sound)]
