"""From a vector for each class and frame to a list of sound events."""

from typing import NamedTuple

import numpy as np

from data_modules.arrays import angles_deg
from data_modules.events import CLASSES, FRAMES_PER_S

ACTIVE_LENGTH = 0.5
"""A class is heard while its vector is longer."""


class Event(NamedTuple):
    label: str
    azimuth_deg: float
    elevation_deg: float
    start_s: float
    end_s: float


def heard_events(times_s: np.ndarray, accdoa: np.ndarray) -> list[Event]:
    """In order of their starts, each with its mean direction."""
    events = []
    for label, vectors in zip(CLASSES, np.stack(np.split(accdoa.T, 3), -1), strict=False):
        active = np.linalg.norm(vectors, axis=1) > ACTIVE_LENGTH
        for first, end in np.flatnonzero(np.diff(active, prepend=False, append=False)).reshape(
            -1, 2
        ):
            azimuth, elevation = map(float, angles_deg(vectors[first:end].sum(0)))
            start_s, end_s = float(times_s[first] - 1 / FRAMES_PER_S), float(times_s[end - 1])
            events.append(Event(label, azimuth, elevation, start_s, end_s))
    return sorted(events, key=lambda event: event.start_s)
