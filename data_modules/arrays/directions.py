"""Azimuth runs counter-clockwise from +x; elevation is up from the horizontal plane."""

import numpy as np
from numpy.typing import ArrayLike

SPEED_OF_SOUND = 343.0


def unit_vectors(azimuth_deg: ArrayLike, elevation_deg: ArrayLike) -> np.ndarray:
    """`[..., 3]`, the arguments broadcast together."""
    azimuth, elevation = np.broadcast_arrays(np.radians(azimuth_deg), np.radians(elevation_deg))
    level = np.cos(elevation)
    return np.stack([level * np.cos(azimuth), level * np.sin(azimuth), np.sin(elevation)], -1)


def angles_deg(vectors: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Azimuth in [0, 360) and elevation of `[..., 3]` vectors of any length."""
    x, y, z = np.moveaxis(vectors, -1, 0)
    azimuth = np.degrees(np.arctan2(y, x)).round(9) % 360  # rounding keeps -1e-17 from being 360
    return azimuth, np.degrees(np.arctan2(z, np.hypot(x, y)))


def circular_distance_deg(a: ArrayLike, b: ArrayLike) -> np.ndarray:
    return np.abs((np.subtract(a, b) + 180) % 360 - 180)
