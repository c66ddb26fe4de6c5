"""Clips of one second from a recorded corpus, to train on."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np
import soxr
from torch.utils.data import default_collate

from data_modules.arrays import Ambiguity
from data_modules.corpora.recording import Corpus
from data_modules.errors import InputError
from data_modules.events import FRAMES_PER_S, SPEECH, Events
from data_modules.example import Example, Truth


class ClipSet:
    """Numbered clips, drawn evenly from the corpus's whole seconds, like scenes from a seed."""

    def __init__(
        self, name: str, corpus: Corpus, sample_rate: int, subset: int | None, seed: int
    ) -> None:
        """With `subset`, each clip has that many of the microphones, drawn anew."""
        self.name, self._corpus, self.sample_rate, self._seed = name, corpus, sample_rate, seed
        seconds = [int(corpus.recording(index).duration_s or 0) for index in range(corpus.size)]
        self._ends = np.cumsum(seconds)
        if not sum(seconds):
            raise InputError(f"{name} has no recording of a whole second. Fetch it again.")
        self.mics = corpus.recording(0).mics
        if subset is not None and not 2 <= subset <= len(self.mics):
            raise InputError(f"The subset of {name} is {subset}. Give 2 to {len(self.mics)}.")
        self.channels = [subset or len(self.mics)]

    def identity(self) -> list[Any]:
        return [self._corpus.identity, self.sample_rate, self.channels, self._seed]

    def describe(self) -> str:
        return f"{self.name} ({self._ends[-1]:,} recorded seconds)"

    def batch(self, indices: Sequence[int], epoch: int = 0, channels: int | None = None) -> Example:
        examples = [self.example(index, epoch) for index in indices]
        slots = max(len(example.voiced) for example in examples)
        return default_collate([_with_slots(example, slots) for example in examples])

    def example(self, index: int, epoch: int = 0) -> Example:
        rng = np.random.default_rng([self._seed, epoch, index])
        clip = rng.integers(self._ends[-1])
        number = int(np.searchsorted(self._ends, clip, side="right"))
        second = int(clip - (self._ends[number - 1] if number else 0))
        recording = self._corpus.recording(number)
        kept = np.sort(rng.permutation(len(recording.mics))[: self.channels[0]])
        assert recording.excerpt is not None
        audio = recording.excerpt(second, 1)[kept]
        if recording.sample_rate != self.sample_rate:
            audio = soxr.resample(audio.T, recording.sample_rate, self.sample_rate).T
        frames = slice(second * FRAMES_PER_S, (second + 1) * FRAMES_PER_S)
        truth = Truth.of(Events(*(field[:, frames] for field in _events(self, number))))
        mics = recording.mics[kept] - recording.mics[kept].mean(0)
        ambiguity = Ambiguity.of(recording.mics)
        azimuth, elevation = ambiguity.fold_angles(truth.azimuth_deg, truth.elevation_deg)
        return Example(
            np.ascontiguousarray(audio),
            mics.astype(np.float32),
            truth.voiced,
            azimuth.astype(np.float32),
            elevation.astype(np.float32),
            classes=truth.classes,
        )


@lru_cache(1024)
def _events(clips: ClipSet, number: int) -> Events:
    events = clips._corpus.recording(number).truth()
    assert isinstance(events, Events)
    return events


def _with_slots(example: Example, slots: int) -> Example:
    more = (0, slots - len(example.voiced))
    voiced, azimuth, elevation = (np.pad(field, (more, (0, 0))) for field in example.truth[:3])
    classes = np.pad(example.classes, more, constant_values=SPEECH).astype(np.int64)
    return example._replace(
        voiced=voiced, azimuth_deg=azimuth, elevation_deg=elevation, classes=classes
    )
