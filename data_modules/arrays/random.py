"""Random geometries, centred."""

import numpy as np
from scipy.spatial.transform import Rotation

from data_modules.arrays.directions import unit_vectors
from data_modules.arrays.geometry import rotate, spacings

VARIED_SPAN_M = 0.5


def paper_span_m(channels: int) -> float:
    """The most that eq. 25 lets R_max be."""
    return max(7, 9 + (channels - 4) / 2) / 100


def paper_array(rng: np.random.Generator, channels: int) -> np.ndarray:
    """A 3-D array whose spacings all lie between R_min and R_max of GI-DOAEnet's eq. 25."""
    fullness = (channels - 4) / 8
    while True:  # some pairs of limits leave no room for this many microphones
        closest = rng.uniform(max(1, 4 - 3 * fullness), 6) / 100
        farthest = rng.uniform(0.07, paper_span_m(channels))
        candidates = rng.uniform(-farthest / 2, farthest / 2, (400, 3))
        mics: list[np.ndarray] = []
        while len(candidates) and len(mics) < channels:
            mics.append(candidates[0])
            distance = np.linalg.norm(candidates - candidates[0], axis=1)
            candidates = candidates[(closest <= distance) & (distance <= farthest)]
        if len(mics) == channels:
            return np.array(mics) - np.mean(mics, axis=0)


def varied_array(rng: np.random.Generator, channels: int) -> np.ndarray:
    """A line, ring, flat scatter, sphere or cloud, 3 to 50 cm across and most often near 9."""
    shape = rng.choice(["line", "ring", "flat", "sphere", "cloud"], p=[0.13, 0.3, 0.12, 0.2, 0.25])
    if shape == "line" or channels == 2:
        steps = np.ones(channels) if rng.random() < 0.6 else rng.uniform(0.3, 1, channels)
        mics = np.cumsum(steps)[:, None] * np.array([1.0, 0, 0])
    elif shape == "ring" or channels == 3:
        hub = channels > 4 and rng.random() < 0.3
        mics = unit_vectors(np.linspace(0, 360, channels - hub, endpoint=False), 0)
        mics[:, 1] *= 1 if rng.random() < 0.7 else rng.uniform(0.5, 1)
        mics = np.pad(mics, ((0, int(hub)), (0, 0)))
    else:
        points = rng.uniform(-1, 1, (2 * channels, 3))
        if shape == "sphere":
            points /= np.linalg.norm(points, axis=1, keepdims=True)
        else:
            points *= [1, rng.uniform(0.5, 1), 0 if shape == "flat" else rng.uniform(0.3, 1)]
        mics = _spread_out(points, channels)

    mics = rotate(mics - mics.mean(0), rng.uniform(0, 360))
    if shape in ("ring", "flat") and channels > 2 and rng.random() < 0.15:
        tilt_deg = 90 if rng.random() < 0.6 else rng.uniform(0, 90)
        mics = Rotation.from_euler("xz", [tilt_deg, rng.uniform(0, 360)], degrees=True).apply(mics)
    smallest = max(0.03, 0.006 * channels)
    span = np.exp(rng.triangular(np.log(smallest), np.log(max(smallest, 0.08)), np.log(0.55)))
    return mics * min(span, VARIED_SPAN_M) / spacings(mics).max()


def _spread_out(points: np.ndarray, count: int) -> np.ndarray:
    """`count` of the points, each as far as possible from those chosen before."""
    apart = spacings(points)
    chosen = [0]
    while len(chosen) < count:
        chosen.append(int(apart[chosen].min(0).argmax()))
    return points[chosen]
