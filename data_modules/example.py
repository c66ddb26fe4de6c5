"""A labelled clip, as every data set delivers it."""

from typing import NamedTuple

import numpy as np

DIRECTION_STEP = 128
"""Samples between successive entries of an example's directions."""


class Truth(NamedTuple):
    """Who speaks when, and from where. The fields are as in `Example`."""

    voiced: np.ndarray
    azimuth_deg: np.ndarray
    elevation_deg: np.ndarray


class Example(NamedTuple):
    """Directions lie on the side that the array can resolve (see `arrays.Ambiguity`).

    A loader stacks each field into a tensor with a leading batch axis.
    """

    audio: np.ndarray  # [channels, samples] at 16 kHz
    mics: np.ndarray  # [channels, 3], centred
    voiced: np.ndarray  # [talkers, samples], bool; all false for an absent talker
    azimuth_deg: np.ndarray  # [talkers, steps]
    elevation_deg: np.ndarray  # [talkers, steps]; NaN where unknown
    noise_azimuth_deg: float = np.nan  # of the directional noise, where it is dominant

    @property
    def truth(self) -> Truth:
        return Truth(self.voiced, self.azimuth_deg, self.elevation_deg)
