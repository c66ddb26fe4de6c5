"""Localizing audio as it arrives."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import torch

from data_modules.arrays import rotate
from data_modules.audio import require_finite
from data_modules.errors import InputError
from ssl_bench.inference import FrameStream, Setup
from ssl_bench.models import SpectrumModel
from ssl_bench.tracking import Sighting, Source, Tracker

RATES_HZ = (4_000, 384_000)
MAX_SOURCES = 12


@dataclass(frozen=True)
class Result:
    times_s: np.ndarray  # [frames]: the end of the audio that each frame has seen
    spectrum: np.ndarray  # [frames, 360], in [0, 1]; bin k is k degrees
    sources: list[Source]
    sightings: list[Sighting]  # the sources' directions frame by frame
    ambiguity: str | None  # what the array cannot tell apart, and the side that is reported


class Stream:
    """Made by `Localizer.stream`. The results do not depend on how the audio is cut into blocks."""

    def __init__(
        self,
        model: SpectrumModel,
        setup: Setup,
        sample_rate: float,
        channels: Sequence[int] | None,
        sources: int | None,
        rotation_deg: float,
    ) -> None:
        self._microphones = len(setup.mics)
        if not RATES_HZ[0] <= sample_rate <= RATES_HZ[1]:
            raise InputError(
                f"The sample rate is {sample_rate}. Give {RATES_HZ[0]} to {RATES_HZ[1]} Hz."
            )
        if sources is not None and not 1 <= sources <= MAX_SOURCES:
            raise InputError(
                f"The number of sources is {sources}. Give 1 to {MAX_SOURCES}, or none."
            )
        if not np.isfinite(rotation_deg):
            raise InputError(f"The rotation is {rotation_deg}. Give degrees.")
        self._channels = None if channels is None else list(channels)
        if channels is not None and not len(set(channels)) == len(channels) == self._microphones:
            raise InputError(
                f"The channels {self._channels} do not fit an array of {self._microphones} "
                "microphones. Choose one different channel for each, in the array's order."
            )
        self._count, self._turn = sources, round(rotation_deg)
        self._frames, self._tracker = FrameStream(model, setup, sample_rate), Tracker(model)
        self._ambiguity = replace(
            setup.ambiguity, normal=rotate(setup.ambiguity.normal, self._turn)
        )
        self.ambiguity = self._ambiguity.note
        self._ended = False

    def push(self, block: Any) -> Result:
        """The frames that `[channels, samples]` completes, and the sources heard in them."""
        return self._advance(self._checked(block), last=False)

    def flush(self) -> Result:
        """End the stream. The result has the last frames, and every source of the whole stream."""
        return self._advance(np.zeros((self._microphones, 0), np.float32), last=True)

    def _advance(self, audio: np.ndarray, last: bool) -> Result:
        if self._ended:
            raise InputError("This stream was flushed. Start another with localizer.stream().")
        self._ended = last
        frames = self._frames.push(audio, last)
        if self._ambiguity.shape == "line":
            frames = frames._replace(elevation_deg=None)
        elif frames.elevation_deg is not None and self._ambiguity.level:
            frames = frames._replace(elevation_deg=frames.elevation_deg.clip(0))
        if self._turn:
            elevation = frames.elevation_deg
            frames = frames._replace(
                spectrum=np.roll(frames.spectrum, self._turn, 1),
                elevation_deg=None if elevation is None else np.roll(elevation, self._turn, 1),
            )

        sightings = self._tracker.update(frames) if len(frames.times_s) else []
        heard = {sighting.id for sighting in sightings}
        if last:
            sources = self._tracker.sources(self._count)
        elif self._count and heard:
            sources = [s for s in self._tracker.sources(self._count) if s.id in heard]
        else:
            sources = [self._tracker.source(id) for id in sorted(heard)]
        return Result(frames.times_s, frames.spectrum, sources, sightings, self.ambiguity)

    def _checked(self, block: Any) -> np.ndarray:
        audio = as_audio(block)
        wanted, found = self._microphones, len(audio)
        if self._channels is not None:
            if min(self._channels) < 0 or max(self._channels) >= found:
                raise InputError(
                    f"The audio has {found} channels, numbered 0 to {found - 1}, so channels "
                    f"{self._channels} cannot be taken. Correct --channels."
                )
            audio = audio[self._channels]
        elif found != wanted:
            if audio.shape[1] == wanted:
                remedy = "If it is [samples, channels], transpose it."
            elif found > wanted:
                remedy = (
                    f"Say which are the microphones, counting from 0, as in --channels 1-{wanted}."
                )
            else:
                remedy = "Record the raw channel of every microphone, or give the right array."
            raise InputError(
                f"The audio has {found} channels and the array {wanted} microphones. {remedy}"
            )
        require_finite(audio, "The audio")
        return audio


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
