"""Direct paths and wall reflections, by the image source method."""

from functools import cache

import numba
import numpy as np

from data_modules.acoustics.room import Room
from data_modules.arrays.directions import SPEED_OF_SOUND
from data_modules.audio import SAMPLE_RATE

LEAD = 64
"""Samples that precede time zero in every response, so that no pulse is cut short."""

_SAMPLES_PER_METRE = SAMPLE_RATE / SPEED_OF_SOUND
_PHASES = 256
_LONG_TAPS = 2 * LEAD  # gpuRIR's 8 ms
_SHORT_TAPS = 32
_EARLY_M = 10.0  # images this much farther than the source are dense: short pulses do for them


def direct_paths(source: np.ndarray, mics: np.ndarray, samples: int) -> np.ndarray:
    """`[channels, LEAD + samples]`: the response of free space."""
    return _render(source[None], np.ones(1), mics, samples, _LONG_TAPS)


def reflections(
    room: Room, source: np.ndarray, mics: np.ndarray, samples: int, sign: int
) -> np.ndarray:
    """`[channels, LEAD + samples]`: every reflection, each wall multiplying by `sign`."""
    centre = mics.mean(0)
    reach = samples / _SAMPLES_PER_METRE + np.linalg.norm(mics - centre, axis=1).max()
    images, gains = _find_images(
        np.array(room.size_m, np.float64), source, centre, reach, sign * room.reflection
    )
    early = np.square(images - centre).sum(1) < (np.linalg.norm(source - centre) + _EARLY_M) ** 2
    response = _render(images[early], gains[early], mics, samples, _LONG_TAPS)
    return response + _render(images[~early], gains[~early], mics, samples, _SHORT_TAPS)


def moving_direct_sound(signal: np.ndarray, path: np.ndarray, mics: np.ndarray) -> np.ndarray:
    """`[channels, samples]` heard in free space from a source that follows `path`.

    The `[points, 3]` of the path are evenly spaced in time, from the first sample to the last.
    """
    distances = np.linalg.norm(path[None] - mics[:, None], axis=-1)
    before = _SHORT_TAPS + int(distances.max() * _SAMPLES_PER_METRE)
    padded = np.pad(signal, (before, _SHORT_TAPS))
    return _read_delayed(padded, before, len(signal), distances, _pulses(_SHORT_TAPS))


@cache
def _pulses(taps: int) -> np.ndarray:
    """Row p is a Hann-windowed sinc centred on tap `taps / 2 - 1 + p / _PHASES`."""
    time = np.arange(taps) - (taps // 2 - 1) - np.arange(_PHASES + 1)[:, None] / _PHASES
    return (np.sinc(time) * np.cos(np.pi * time / taps) ** 2).astype(np.float32)


def _render(
    images: np.ndarray, gains: np.ndarray, mics: np.ndarray, samples: int, taps: int
) -> np.ndarray:
    return _add_pulses(images, gains, np.ascontiguousarray(mics), samples, _pulses(taps))


@numba.njit(cache=True)
def _find_images(
    size: np.ndarray, source: np.ndarray, centre: np.ndarray, reach: float, reflection: float
) -> tuple[np.ndarray, np.ndarray]:
    """The images within `reach` of `centre`, the source itself left out, and their gains."""
    orders = (reach / size).astype(np.int64) + 1
    powers = reflection ** np.arange(orders.sum() + 1)
    images = np.empty((np.prod(2 * orders + 1), 3))
    gains = np.empty(len(images))
    count = 0
    for i in range(-orders[0], orders[0] + 1):
        x = (i + 1) * size[0] - source[0] if i % 2 else i * size[0] + source[0]
        for j in range(-orders[1], orders[1] + 1):
            y = (j + 1) * size[1] - source[1] if j % 2 else j * size[1] + source[1]
            left = reach**2 - (x - centre[0]) ** 2 - (y - centre[1]) ** 2
            for k in range(-orders[2], orders[2] + 1):
                z = (k + 1) * size[2] - source[2] if k % 2 else k * size[2] + source[2]
                walls = abs(i) + abs(j) + abs(k)
                if walls and (z - centre[2]) ** 2 < left:
                    images[count, 0], images[count, 1], images[count, 2] = x, y, z
                    gains[count] = powers[walls]
                    count += 1
    return images[:count], gains[:count]


@numba.njit(cache=True, fastmath=True, error_model="numpy")
def _add_pulses(
    images: np.ndarray, gains: np.ndarray, mics: np.ndarray, samples: int, pulses: np.ndarray
) -> np.ndarray:
    taps = pulses.shape[1]
    response = np.zeros((len(mics), LEAD + samples + taps), np.float32)
    for image in range(len(images)):
        x, y, z = images[image, 0], images[image, 1], images[image, 2]
        for mic in range(len(mics)):
            metres = np.sqrt(
                (x - mics[mic, 0]) ** 2 + (y - mics[mic, 1]) ** 2 + (z - mics[mic, 2]) ** 2
            )
            delay = metres * _SAMPLES_PER_METRE
            whole = int(delay)
            if whole < samples:
                gain = np.float32(gains[image] / (4 * np.pi * metres))
                # Unsigned indices spare numba the check for negative ones, so the loop vectorises.
                phase = np.uint64((delay - whole) * _PHASES + 0.5)
                first = np.uint64(LEAD + whole - taps // 2 + 1)
                for tap in range(np.uint64(taps)):
                    response[mic, first + tap] += gain * pulses[phase, tap]
    return response[:, : LEAD + samples]


@numba.njit(cache=True, fastmath=True, error_model="numpy")
def _read_delayed(
    padded: np.ndarray, before: int, samples: int, distances: np.ndarray, pulses: np.ndarray
) -> np.ndarray:
    taps = pulses.shape[1]
    heard = np.empty((len(distances), samples), np.float32)
    pace = (distances.shape[1] - 1) / samples
    for mic in range(len(distances)):
        for sample in range(samples):
            point = int(sample * pace)
            step = distances[mic, point + 1] - distances[mic, point]
            metres = distances[mic, point] + (sample * pace - point) * step
            emitted = before + sample - metres * _SAMPLES_PER_METRE
            phase = np.uint64((emitted - int(emitted)) * _PHASES + 0.5)
            first = np.uint64(int(emitted) - taps // 2 + 1)
            total = np.float32(0)
            for tap in range(np.uint64(taps)):
                total += padded[first + tap] * pulses[phase, tap]
            heard[mic, sample] = total / (4 * np.pi * metres)
    return heard
