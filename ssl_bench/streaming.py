"""Localizing audio as it arrives."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import torch

from data_modules.arrays import Ambiguity, rotate
from data_modules.audio import require_finite, require_rate
from data_modules.channels import Selection, named
from data_modules.errors import InputError
from ssl_bench.detections import Event, heard_events
from ssl_bench.inference import Frames, Setup
from ssl_bench.live_channels import LiveChannels
from ssl_bench.models import SpectrumModel
from ssl_bench.tracking import Sighting, Source, Tracker

MAX_SOURCES = 12


@dataclass(frozen=True)
class Result:
    times_s: np.ndarray  # [frames]: the end of the audio that each frame has seen
    spectrum: np.ndarray  # [frames, 360], in [0, 1]; bin k is k degrees
    sources: list[Source]
    sightings: list[Sighting]  # the sources' directions frame by frame
    ambiguity: str | None  # what the array cannot tell apart, and the side that is reported
    dead_channels: tuple[int, ...] = ()  # the audio's channels that were left out
    accdoa: np.ndarray | None = None  # [frames, 3 * classes], from a model of sound events

    @property
    def events(self) -> list[Event]:
        """Each stretch in which a class is heard, if the model tells classes apart."""
        return [] if self.accdoa is None else heard_events(self.times_s, self.accdoa)


class Stream:
    """Made by `Localizer.stream`. The results do not depend on how the audio is cut into blocks."""

    def __init__(
        self,
        model: SpectrumModel,
        setup: Setup,
        prepare: Callable[[np.ndarray], Setup],
        sample_rate: float,
        selection: Selection,
        sources: int | None,
        rotation_deg: float,
    ) -> None:
        """`prepare` makes part of the array ready, should a channel die."""
        require_rate(sample_rate)
        if sources is not None and not 1 <= sources <= MAX_SOURCES:
            raise InputError(
                f"The number of sources is {sources}. Give 1 to {MAX_SOURCES}, or none."
            )
        if sources and model.needs_spare_channel and sources >= len(setup.mics):
            raise InputError(
                f"With {len(setup.mics)} microphones this model finds at most "
                f"{len(setup.mics) - 1} sources, not {sources}. Ask for fewer, or use beamvote."
            )
        if not np.isfinite(rotation_deg):
            raise InputError(f"The rotation is {rotation_deg}. Give degrees.")
        self._selection, self._count, self._turn = selection, sources, round(rotation_deg)
        self._frames = LiveChannels(model, setup, prepare, sample_rate, strict=sources is None)
        self._tracker, self._fixed = Tracker(model), model.fixed_array is not None
        ambiguity = self._turned(setup.ambiguity)
        self._whole_array = self.ambiguity = ambiguity.note
        self.front_deg = ambiguity.front_deg
        self._left_out: tuple[int, ...] = ()  # microphones, now
        self._dead: tuple[int, ...] = ()  # channels, ever
        self._lost: dict[str, None] = {}  # each ambiguity that dead channels have brought
        self._ended = False

    def push(self, block: Any) -> Result:
        """The frames that `[channels, samples]` completes, and the sources heard in them."""
        audio = self._selection.take(as_audio(block))
        require_finite(audio, "The audio")
        return self._advance(audio, last=False)

    def flush(self) -> Result:
        """End the stream. The result has the last frames, and every source of the whole stream."""
        result = self._advance(np.zeros((self._selection.microphones, 0), np.float32), last=True)
        if self._frames.deaf and not result.sources:
            raise InputError(
                f"There is no signal on {named(self._dead)}, and the rest cannot give a "
                "direction. Check the wiring, the gain and --channels."
            )
        if self._frames.copies and not self._count:
            warnings.warn(
                "All channels hold the same samples, which give no direction. Record each "
                "microphone's raw channel. For a noise-free simulation, give --sources.",
                stacklevel=2,
            )
        return replace(result, ambiguity=" ".join(self._lost) or self._whole_array)

    def _advance(self, audio: np.ndarray, last: bool) -> Result:
        if self._ended:
            raise InputError("This stream was flushed. Start another with localizer.stream().")
        self._ended = last
        times, spectra, vectors, sightings = [], [], [], []
        for frames, ambiguity, left_out in self._frames.push(audio, last):
            if left_out != self._left_out:
                self._report(left_out, ambiguity)
            if len(frames.times_s):
                frames = self._oriented(frames, ambiguity)
                sightings += self._tracker.update(frames)
            times.append(frames.times_s)
            spectra.append(frames.spectrum)
            vectors.append(frames.accdoa)

        heard = {sighting.id for sighting in sightings}
        if last:
            sources = self._tracker.sources(self._count)
        elif self._count and heard:
            sources = [s for s in self._tracker.sources(self._count) if s.id in heard]
        else:
            sources = [self._tracker.source(id) for id in sorted(heard)]
        times_s, spectrum = (x[0] if len(x) == 1 else np.concatenate(x) for x in (times, spectra))
        return Result(
            times_s, spectrum, sources, sightings, self.ambiguity, self._dead, joined(vectors)
        )

    def _oriented(self, frames: Frames, ambiguity: Ambiguity) -> Frames:
        if ambiguity.shape == "line":
            frames = frames._replace(elevation_deg=None)
        elif frames.elevation_deg is not None and ambiguity.level:
            frames = frames._replace(elevation_deg=frames.elevation_deg.clip(0))
        if frames.accdoa is not None:
            heard = frames.accdoa.reshape(len(frames.accdoa), 3, -1) * frames.audible[:, None, None]
            turned = rotate(ambiguity.fold(heard.swapaxes(1, 2)), self._turn)
            frames = frames._replace(accdoa=turned.swapaxes(1, 2).reshape(frames.accdoa.shape))
        if self._turn:
            elevation = frames.elevation_deg
            frames = frames._replace(
                spectrum=np.roll(frames.spectrum, self._turn, 1),
                elevation_deg=None if elevation is None else np.roll(elevation, self._turn, 1),
            )
        return frames

    def _turned(self, ambiguity: Ambiguity) -> Ambiguity:
        return replace(ambiguity, normal=rotate(ambiguity.normal, self._turn))

    def _report(self, left_out: tuple[int, ...], ambiguity: Ambiguity) -> None:
        channels = self._selection.numbers(left_out)
        if self._fixed:
            raise InputError(
                f"There is no signal on {named(channels)}, and this model needs every microphone. "
                "Check the wiring, or use a model for any array, such as beamvote."
            )
        self._left_out, self.ambiguity, consequence = left_out, self._turned(ambiguity).note, ""
        if self.ambiguity != self._whole_array:
            self.ambiguity = f"Without {named(channels)}: {self.ambiguity or 'no ambiguity.'}"
            self._lost[self.ambiguity], consequence = None, f" {self.ambiguity}"
        if new := sorted(set(channels) - set(self._dead)):
            self._dead = tuple(sorted([*self._dead, *new]))
            warnings.warn(
                f"Left out {named(new)} (counted from 0): silent, constant or far below the "
                f"others. Check the wiring and --channels.{consequence}",
                stacklevel=4,
            )


def joined(pieces: list[np.ndarray | None]) -> np.ndarray | None:
    present = [piece for piece in pieces if piece is not None]
    return np.concatenate(present) if present else None


def as_audio(samples: Any) -> np.ndarray:
    """Float32 `[channels, samples]`. Integers are taken as PCM of their type's full scale."""
    audio = np.asarray(samples.detach().cpu() if isinstance(samples, torch.Tensor) else samples)
    if audio.ndim != 2 or audio.dtype.kind not in "fiu":
        raise InputError(
            f"Audio must be real numbers of shape [channels, samples], "
            f"not {audio.dtype} {list(audio.shape)}."
        )
    if audio.dtype.kind == "f":
        return audio.astype(np.float32, copy=False)
    full_scale = 2.0 ** (8 * audio.dtype.itemsize - 1)
    return audio.astype(np.float32) / np.float32(full_scale) - np.float32(audio.dtype.kind == "u")
