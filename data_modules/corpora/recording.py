"""Labelled audio that is read only when it is used."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from data_modules.audio import SAMPLE_RATE, open_audio, read_block, read_together, require_finite
from data_modules.errors import InputError
from data_modules.events import Events
from data_modules.example import DIRECTION_STEP, Truth
from data_modules.storage import file_stamp

_BLOCK_S = 8


class ClipTruth(NamedTuple):
    """The directions of the sources somewhere in a clip."""

    azimuth_deg: tuple[float, ...]
    elevation_deg: tuple[float, ...]  # NaN where unknown


@dataclass(frozen=True)
class Recording:
    """Directions are as they were, even where the array confuses them with their mirror image."""

    name: str
    mics: np.ndarray
    sample_rate: int
    blocks: Callable[[], Iterator[np.ndarray]]
    truth: Callable[[], Truth | ClipTruth | Events]
    facts: dict[str, float] = field(default_factory=dict)
    duration_s: float | None = None
    excerpt: Callable[[float, float], np.ndarray] | None = None  # as `AudioFiles.excerpt`


@dataclass(frozen=True)
class Corpus:
    """Recordings by number. Listing them checks that their files are there."""

    size: int
    recording: Callable[[int], Recording]
    identity: Any  # everything that decides the recordings, in plain containers
    notes: Sequence[str] = ()  # for any report on them


class AudioFiles:
    """One multichannel file, or one file for each channel."""

    def __init__(self, paths: list[Path], microphones: int) -> None:
        self.paths, layouts, channels = paths, set(), 0
        for path in paths:
            with open_audio(path) as file:
                layouts.add((file.samplerate, file.frames))
                channels += file.channels
        if len(layouts) > 1:
            raise InputError(
                f"'{paths[0]}' and its other channels differ in rate or length. Fetch them again."
            )
        if channels != microphones:
            raise InputError(
                f"'{paths[0]}' has {channels} channels and its array {microphones} microphones. "
                "Keep only the microphones' channels, or correct the array."
            )
        self.sample_rate, self.length = layouts.pop()
        self.samples = round(self.length * SAMPLE_RATE / self.sample_rate)  # at the labels' rate
        self.duration_s = self.length / self.sample_rate

    def blocks(self) -> Iterator[np.ndarray]:
        for block in read_together(self.paths, _BLOCK_S * self.sample_rate):
            require_finite(block, f"'{self.paths[0]}'")
            yield block

    def excerpt(self, start_s: float, duration_s: float) -> np.ndarray:
        """`[channels, samples]` at the file's own rate, by seeking. Past the end it is silent."""
        if not (start_s >= 0 and duration_s >= 0):
            raise InputError(
                f"Cannot read {duration_s} s from {start_s} s of '{self.paths[0]}'. "
                "Give a start and a duration of 0 or more."
            )
        start, samples = round(start_s * self.sample_rate), round(duration_s * self.sample_rate)
        parts = []
        for path in self.paths:
            with open_audio(path) as file:
                file.seek(min(start, self.length))
                parts.append(read_block(file, samples))
        block = np.concatenate(parts)
        require_finite(block, f"'{self.paths[0]}'")
        return np.ascontiguousarray(np.pad(block, ((0, 0), (0, samples - block.shape[1]))))

    @property
    def step_times_s(self) -> np.ndarray:
        """When a `Truth` of this audio gives its directions."""
        return np.arange(0, self.samples, DIRECTION_STEP) / SAMPLE_RATE


def listed(
    recordings: Sequence[Recording], files: Sequence[Path], settings: Any, notes: Sequence[str]
) -> Corpus:
    """A corpus whose identity follows its settings and any change to its files."""
    identity = [settings, [file_stamp(path) for path in files]]
    return Corpus(len(recordings), recordings.__getitem__, identity, notes)


def fitted(voiced: np.ndarray, samples: int) -> np.ndarray:
    """Labels cut, or padded with silence, to the audio's length."""
    return np.pad(voiced[:samples], (0, max(0, samples - len(voiced))))
