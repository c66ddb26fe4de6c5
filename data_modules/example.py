"""A labelled clip, as every data set delivers it."""

from typing import NamedTuple

import numpy as np

from data_modules.audio import SAMPLE_RATE
from data_modules.events import FRAMES_PER_S, SPEECH, Events

DIRECTION_STEP = 128
"""Samples between successive entries of an example's directions."""

_EVENT_FRAME = SAMPLE_RATE // FRAMES_PER_S


class Truth(NamedTuple):
    """Who speaks when, and from where. The fields are as in `Example`."""

    voiced: np.ndarray
    azimuth_deg: np.ndarray
    elevation_deg: np.ndarray
    classes: np.ndarray | int = SPEECH

    @classmethod
    def of(cls, events: Events) -> "Truth":
        """A row for each class, and more for a class that is heard several times at once."""
        classes, frames = events.classes, events.classes.shape[1]
        ranks = np.array([(classes[:slot] == row).sum(0) for slot, row in enumerate(classes)])
        slot, frame = np.nonzero(classes >= 0)
        keys = np.stack([classes[slot, frame], ranks[slot, frame]], 1)
        tracks, row = np.unique(keys, axis=0, return_inverse=True)
        active, azimuth, elevation = np.zeros((3, max(len(tracks), 1), frames), np.float32)
        active[row, frame] = 1
        azimuth[row, frame] = events.azimuth_deg[slot, frame]
        elevation[row, frame] = events.elevation_deg[slot, frame]
        steps = np.arange(0, frames * _EVENT_FRAME, DIRECTION_STEP) // _EVENT_FRAME
        return cls(
            np.repeat(active > 0, _EVENT_FRAME, 1),
            azimuth[:, steps],
            elevation[:, steps],
            tracks[:, 0] if len(tracks) else np.array([SPEECH]),
        )

    def events(self) -> Events:
        """A source is active in a frame of which it fills half."""
        talkers, frames = len(self.voiced), self.voiced.shape[1] // _EVENT_FRAME
        framed = self.voiced[:, : frames * _EVENT_FRAME].reshape(talkers, frames, _EVENT_FRAME)
        active = framed.mean(-1) >= 0.5
        middles = (np.arange(frames) * _EVENT_FRAME + _EVENT_FRAME // 2) // DIRECTION_STEP
        fields = (
            np.where(active, np.reshape(self.classes, (-1, 1)), -1),
            self.azimuth_deg[:, middles],
            self.elevation_deg[:, middles],
        )
        order = np.argsort(~active, 0, kind="stable")
        return Events(*(np.take_along_axis(field, order, 0) for field in fields))


class Example(NamedTuple):
    """Directions lie on the side that the array can resolve (see `arrays.Ambiguity`).

    Labels count samples at 16 kHz, whatever the audio's rate. In a batch each field is a tensor
    with one more leading axis.
    """

    audio: np.ndarray  # [channels, samples]
    mics: np.ndarray  # [channels, 3], centred
    voiced: np.ndarray  # [talkers, samples], bool; all false for an absent talker
    azimuth_deg: np.ndarray  # [talkers, steps]
    elevation_deg: np.ndarray  # [talkers, steps]; NaN where unknown
    noise_azimuth_deg: float = np.nan  # of the directional noise, where it is dominant
    classes: np.ndarray | int = SPEECH  # [talkers]: indices of `events.CLASSES`

    @property
    def truth(self) -> Truth:
        return Truth(self.voiced, self.azimuth_deg, self.elevation_deg, self.classes)
