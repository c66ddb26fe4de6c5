"""Labelled sound events, in the frames of 0.1 s that the pair-training paper uses."""

from typing import NamedTuple

import numpy as np

FRAMES_PER_S = 10

CLASSES = (
    *("alarm", "baby", "crash", "dog", "scream", "speech", "footsteps", "knock", "phone", "piano"),
    *("throat", "cough", "door", "drawer", "keyboard", "keys", "laughter", "page"),
)
SPEECH = CLASSES.index("speech")
SELD_CLASSES = 10
"""Event localization and detection tells the first ten apart."""


class Events(NamedTuple):
    """Each is `[slots, frames]`. A frame's sources fill its first slots, in the corpus's order."""

    classes: np.ndarray  # indices of `CLASSES`; -1 in an empty slot
    azimuth_deg: np.ndarray
    elevation_deg: np.ndarray  # NaN where unknown
