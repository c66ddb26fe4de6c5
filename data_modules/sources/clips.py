"""Dry clips, decoded on demand, and pools to draw them from."""

import zlib
from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path

import numpy as np

from data_modules.audio import SAMPLE_RATE, read_audio
from data_modules.corpora.dry import active_spans_s
from data_modules.errors import InputError
from data_modules.sources.events import GENERATED_EVENTS, loud_samples
from data_modules.sources.generated import GENERATORS
from data_modules.storage import sampled_checksum
from data_modules.vad import voiced_samples

CACHED_CLIPS = 2048


@dataclass(frozen=True)
class Clip:
    name: str
    group: str  # the speaker, or the class of a noise or an event
    path: Path | None = None  # None for a generated sound
    event: bool = False  # whether `group` is one of `events.CLASSES`

    def samples(self) -> np.ndarray:
        """Mono, 16 kHz, with a peak of 1."""
        return _decode(self)

    def voiced(self) -> np.ndarray:
        return _label(self)


@lru_cache(CACHED_CLIPS)
def _decode(clip: Clip) -> np.ndarray:
    if clip.path is None:
        generate = (GENERATED_EVENTS if clip.event else GENERATORS)[clip.group]
        samples = generate(np.random.default_rng(zlib.crc32(clip.name.encode())))
    else:
        samples = read_audio(clip.path).mean(0)
    if not samples.any():
        raise InputError(f"'{clip.path}' is empty or silent. Remove it from the sources.")
    return (samples / np.abs(samples).max()).astype(np.float32)


@lru_cache(CACHED_CLIPS)
def _label(clip: Clip) -> np.ndarray:
    samples = clip.samples()
    if clip.event and clip.path and (spans := active_spans_s(clip.path)) is not None:
        active = np.zeros(len(samples), bool)
        for start_s, end_s in spans:
            active[round(start_s * SAMPLE_RATE) : round(end_s * SAMPLE_RATE)] = True
        return active
    if not clip.event or clip.group == "speech":
        return voiced_samples(samples)
    return loud_samples(samples)


class Pool:
    """Clips by group. Groups are drawn evenly, or by the square root of their size."""

    def __init__(self, clips: list[Clip], even: bool = False) -> None:
        self.clips = clips
        self.groups: dict[str, list[Clip]] = {}
        for clip in clips:
            self.groups.setdefault(clip.group, []).append(clip)
        self._names = list(self.groups)
        self._weights = np.array([1 if even else len(g) ** 0.5 for g in self.groups.values()])

    @cached_property
    def listing(self) -> list[tuple[str, object]]:
        """Changes when a clip is added, removed or replaced, but not when the folder moves."""
        return [(clip.name, clip.path and sampled_checksum(clip.path)) for clip in self.clips]

    def draw_group(self, rng: np.random.Generator, avoid: Collection[str] = ()) -> str:
        """A group not in `avoid`, unless there is no other."""
        weights = self._weights * [name not in avoid for name in self._names]
        weights = weights if weights.any() else self._weights
        return self._names[rng.choice(len(weights), p=weights / weights.sum())]

    def draw_clip(self, rng: np.random.Generator, group: str) -> Clip:
        return self.groups[group][rng.integers(len(self.groups[group]))]
