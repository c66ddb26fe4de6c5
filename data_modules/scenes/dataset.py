"""Numbered scenes: each a pure function of (seed, split, epoch, index)."""

from collections.abc import Sequence
from dataclasses import asdict
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from data_modules.acoustics.measured import read_group
from data_modules.arrays import load_array, spacings
from data_modules.arrays.random import VARIED_SPAN_M, paper_array, paper_span_m, varied_array
from data_modules.corpora.recording import Corpus, Recording
from data_modules.errors import InputError
from data_modules.example import Example
from data_modules.scenes.draw import draw_scene
from data_modules.scenes.render import render
from data_modules.scenes.scene import Scene, Simulated
from data_modules.scenes.settings import RANDOM_ARRAYS, SceneSettings
from data_modules.scenes.unmixed import Unmixed, parts_of
from data_modules.sources import SPLITS, Sources
from data_modules.sources.event_pools import event_pool
from data_modules.storage import data_root, file_stamp


class SceneSet:
    """An endless set of scenes from one split of the sources."""

    stands_in_for: str | None = None  # an absent corpus

    def __init__(
        self,
        settings: SceneSettings,
        sources: Sources,
        split: str,
        seed: int = 0,
        root: str | None = None,
    ) -> None:
        settings.check()
        if split == "train" and settings.validation_only:
            raise InputError("These scenes are for validation only. Train on another set.")
        self.split = split = "val" if settings.validation_only else split
        self.settings, self.sources = settings, sources
        sounds, self._events = sources.speech[split], ""
        if settings.sounds == "events":
            sounds, self._events = event_pool(sources, split, data_root(root))
        self._pools = sounds, sources.noise[split]
        self.channels, self.sample_rate = settings.channels, settings.sample_rate
        self._slots = max(1, *settings.talkers)
        self._key = (seed, SPLITS.index(split))
        self._groups = [read_group(group, data_root(root)) for group in settings.responses]
        self.fixed_array = None if settings.array in RANDOM_ARRAYS else load_array(settings.array)
        for index in range(len(settings.channels)):
            self.draw(index)  # impossible settings fail here, before any long work

    def identity(self) -> dict[str, Any]:
        """Everything that decides the scenes, in plain containers."""
        return {
            **asdict(self.settings),
            "array": self.settings.array if self.fixed_array is None else self.fixed_array.tolist(),
            "responses": [
                [
                    (file_stamp(e.audio), e.mics.tolist(), e.azimuth_deg, e.elevation_deg)
                    for e in group
                ]
                for group in self._groups
            ],
            "sources": self.sources.fingerprint,
            "events": self._events and self._pools[0].listing,
            "key": self._key,
        }

    def describe(self) -> str:
        return " with ".join(filter(None, [self.sources.describe(self.split), self._events]))

    @property
    def span_m(self) -> float:
        """How far apart two microphones can be."""
        if self._groups or self.fixed_array is not None:
            arrays = [group[0].mics for group in self._groups] or [self.draw(0).mics]
            return max(float(spacings(mics).max()) for mics in arrays)
        return (
            VARIED_SPAN_M if self.settings.array == "varied" else paper_span_m(max(self.channels))
        )

    def draw(self, index: int, epoch: int = 0, channels: int | None = None) -> Scene:
        """Unless `channels` is given, random arrays go through the channel counts in turn."""
        settings = self.settings
        rng = np.random.default_rng([*self._key, epoch, index])
        if self._groups:
            return draw_scene(rng, settings, *self._pools, self._groups[index % len(self._groups)])
        channels = channels or settings.channels[index % len(settings.channels)]
        if self.fixed_array is not None:
            mics = self.fixed_array
        elif settings.array == "varied":
            mics = varied_array(rng, channels)
        else:
            mics = paper_array(rng, channels)
            mics[:, 2] *= rng.random() >= settings.flat_share
        return draw_scene(rng, settings, *self._pools, mics)

    def as_corpus(self, size: int) -> Corpus:
        """The first `size` scenes, to be scored like recordings."""
        settings, notes = self.settings, [f"Scored on {self.describe()}."]
        if settings.responses:
            corpora = sorted({Path(group.manifest).parent.name for group in settings.responses})
            notes.append(f"Measured responses: {', '.join(corpora)}.")
        else:
            notes.append(f"Rooms are simulated by the {settings.backend} back end.")
        return Corpus(size, self._recording, [self.identity(), size], notes)

    def _recording(self, index: int) -> Recording:
        scene = self.draw(index)
        example = cache(lambda: render(scene, slots=1))
        facts = {"snr_db": scene.snr_db}
        if isinstance(scene.acoustics, Simulated):
            facts["rt60_s"] = scene.acoustics.room.rt60_s
        return Recording(
            str(index),
            scene.mics,
            self.sample_rate,
            lambda: iter([example().audio]),
            lambda: example().truth,
            facts,
        )

    def example(self, index: int, epoch: int = 0, channels: int | None = None) -> Example:
        return render(self.draw(index, epoch, channels), self._slots)

    def batch(self, indices: Sequence[int], epoch: int = 0, channels: int | None = None) -> Unmixed:
        return Unmixed.of([parts_of(self.draw(i, epoch, channels), self._slots) for i in indices])
