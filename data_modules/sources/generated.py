"""Generated noise, for the embedded set."""

from collections.abc import Callable

import numpy as np

from data_modules.audio import SAMPLE_RATE

TIME_S = np.arange(5 * SAMPLE_RATE) / SAMPLE_RATE


def hiss(rng: np.random.Generator) -> np.ndarray:
    hertz = np.fft.rfftfreq(len(TIME_S), 1 / SAMPLE_RATE)
    colour = (1 + hertz / rng.uniform(50, 1000)) ** -rng.uniform(0, 1.5)
    return np.fft.irfft(np.fft.rfft(rng.standard_normal(len(TIME_S))) * colour)


def _wind(rng: np.random.Generator) -> np.ndarray:
    gusts = np.interp(TIME_S, np.linspace(0, TIME_S[-1], 12), rng.uniform(0.2, 1, 12))
    return hiss(rng) * gusts**2


def harmonics(rng: np.random.Generator, hertz: np.ndarray, count: int) -> np.ndarray:
    phase = 2 * np.pi * np.cumsum(hertz) / SAMPLE_RATE
    return np.sum([rng.random() / n * np.sin(n * phase) for n in range(1, count + 1)], axis=0)


def _motor(rng: np.random.Generator) -> np.ndarray:
    air = hiss(rng)
    return harmonics(rng, np.full_like(TIME_S, rng.uniform(45, 200)), 16) + 0.1 * air / air.std()


def siren(rng: np.random.Generator) -> np.ndarray:
    sweep = 1 + 0.3 * np.sin(2 * np.pi * rng.uniform(0.3, 4) * TIME_S)
    return harmonics(rng, rng.uniform(500, 1200) * sweep, 4)


def knocks(rng: np.random.Generator) -> np.ndarray:
    return hiss(rng) * np.exp(-(TIME_S % rng.uniform(0.12, 0.9)) / rng.uniform(0.005, 0.06))


GENERATORS: dict[str, Callable[[np.random.Generator], np.ndarray]] = {
    "hiss": hiss,
    "wind": _wind,
    "motor": _motor,
    "siren": siren,
    "knocks": knocks,
}
