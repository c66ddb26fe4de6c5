"""Using a model."""

import os
import warnings
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache, partial
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np

from data_modules.arrays import ArrayLike, circular_distance_deg, load_array, load_layout
from data_modules.channels import Selection
from data_modules.errors import InputError, unknown
from data_modules.takes import Take
from ssl_bench.inference import Setup
from ssl_bench.models import SpectrumModel, build_model, model_names
from ssl_bench.models.base import AZIMUTH_BINS
from ssl_bench.saved import find_weights, open_weights, shipped_names
from ssl_bench.streaming import Result, Stream, as_audio, joined

CLASSICAL = ("music", "srp-phat")

_BLOCK_S = 8
_BROADSIDE_DEG = 5


class Localizer:
    def __init__(self, model: SpectrumModel, graphs: bool = False) -> None:
        self.model, self._graphs = model.float().eval(), graphs
        self._prepared = lru_cache(maxsize=2)(self._prepare)

    def stream(
        self,
        sample_rate: float,
        array: ArrayLike,
        *,
        channels: Sequence[int] | None = None,
        sources: int | None = None,
        rotation_deg: float = 0.0,
        unit: str | None = None,
    ) -> Stream:
        """Start on audio that arrives in blocks.

        Args:
            array: `[microphones, 3]` positions in metres, a preset's name or a geometry file.
            channels: the audio's channel for each microphone, from 0; by default those of the
                geometry file's channel map, or else all, in order.
            sources: how many there are, if known.
            rotation_deg: how far the array is turned counter-clockwise; added to every azimuth.
            unit: "m", "cm" or "mm", if the array does not say; by default metres, if plausible.
        """
        layout = load_layout(array, unit)
        return Stream(
            self.model,
            self._prepared(layout.positions.tobytes()),
            partial(self.setup, unit="m"),
            sample_rate,
            Selection(len(layout.positions), channels, layout.channels),
            sources,
            rotation_deg,
        )

    def localize(
        self,
        audio: Any,
        sample_rate: float | None = None,
        array: ArrayLike | None = None,
        **options: Any,
    ) -> Result:
        """Localize `[channels, samples]` at `sample_rate`; see `stream` for the options.

        `audio` may also be a file, or a list of mono files that hold one channel each.
        """
        if array is None:
            raise InputError("Give the array: positions, a preset's name or a geometry file.")
        files = audio if isinstance(audio, list | tuple) and audio else [audio]
        if not all(isinstance(file, str | os.PathLike) for file in files):
            if sample_rate is None:
                raise InputError("Give the sample_rate of the audio, in hertz.")
            stream = self.stream(sample_rate, array, **options)
            return _whole(stream, _blocks(as_audio(audio), round(_BLOCK_S * sample_rate)))
        take = Take([Path(file) for file in files])
        if sample_rate not in (None, take.sample_rate):
            raise InputError(
                f"{take} is at {take.sample_rate} Hz, not {sample_rate}. Give no sample_rate."
            )
        try:
            stream = self.stream(take.sample_rate, array, **options)
            result = _whole(stream, take.blocks(_BLOCK_S))
        except InputError as error:
            raise InputError(f"{take}: {error}") from None
        if take.stereo_vorbis and (front_deg := stream.front_deg) is not None:
            for source in result.sources:
                if circular_distance_deg(front_deg, source.azimuth_deg) < _BROADSIDE_DEG:
                    warnings.warn(
                        f"The source at {source.azimuth_deg:.0f} degrees may be false: {take} is "
                        "stereo Vorbis, which can move sound to broadside. Record to WAV or FLAC.",
                        stacklevel=2,
                    )
        return result

    def setup(self, array: ArrayLike, unit: str | None = None) -> Setup:
        """The array, checked and made ready for the model; remembered for the next call."""
        return self._prepared(load_array(array, unit).tobytes())

    def _prepare(self, mics: bytes) -> Setup:
        return Setup.of(self.model, np.frombuffer(mics).reshape(-1, 3), self._graphs)


def ready_names() -> list[str]:
    """The models that need no training."""
    return [*shipped_names(), *CLASSICAL]


def load(
    model: str | os.PathLike[str] = "beamvote",
    *,
    encoding: str | None = None,
    model_class: str | Sequence[str] | None = None,
    device: str = "cpu",
    graphs: bool = True,
) -> Localizer:
    """Open a shipped or classical model by name, a checkpoint, or a finished run's folder.

    Args:
        encoding: "PM" or "FM", for a renamed checkpoint of GI-DOAEnet's authors.
        model_class: the dotted path of your own class, if the checkpoint needs one.
        graphs: whether work that recurs, such as a live stream, moves to ONNX Runtime. Its graph
            is built once, by a second process, and kept in your cache folder.
    """
    name, ready = os.fspath(model), ready_names()
    if name in CLASSICAL:
        return Localizer(build_model(name, {}).to(device), graphs)
    if name not in ready and not Path(name).exists() and Path(name).stem == name:
        if name.startswith(tuple(model_names())):
            raise InputError(
                f"No weights are shipped for '{name}'. Train it with `ssl-bench train` and give "
                f"the run's folder, or use one of: {', '.join(ready)}."
            )
        raise unknown("model", name, ready)
    classes = [model_class] if isinstance(model_class, str) else model_class or []
    return Localizer(open_weights(find_weights(name), classes, encoding).to(device), graphs)


def _blocks(audio: np.ndarray, size: int) -> Iterator[np.ndarray]:
    return (audio[:, start : start + size] for start in range(0, max(audio.shape[1], 1), size))


def _whole(stream: Stream, blocks: Iterable[np.ndarray]) -> Result:
    results = []
    spectrum = bytearray()  # which grows in place, where joining pieces would double it
    for block in chain(blocks, [None]):
        result = stream.flush() if block is None else stream.push(block)
        spectrum += result.spectrum.astype(np.float32, copy=False).tobytes()
        results.append(replace(result, spectrum=np.empty(0)))
    sources = results[-1].sources
    kept = {source.id for source in sources}
    return Result(
        np.concatenate([result.times_s for result in results]),
        np.frombuffer(spectrum, np.float32).reshape(-1, AZIMUTH_BINS),
        sources,
        [sighting for result in results for sighting in result.sightings if sighting.id in kept],
        results[-1].ambiguity,
        results[-1].dead_channels,
        joined([result.accdoa for result in results]),
    )
