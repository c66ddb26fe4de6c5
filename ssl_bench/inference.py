"""The one inference path: blocks of samples in, frames out. A whole recording is a large block."""

from typing import Any, NamedTuple

import numpy as np
import torch

from data_modules.arrays import Ambiguity
from ssl_bench.decoding import fold_spectrum
from ssl_bench.engine import Engine
from ssl_bench.models import Geometry, SpectrumModel
from ssl_bench.models.base import AZIMUTH_BINS

_SAMPLES_AT_ONCE = 2**15  # bounds the memory, whatever the block
_FRAMES_AT_ONCE = 128


class Setup(NamedTuple):
    """An array, made ready for one model."""

    mics: np.ndarray
    geometry: Geometry
    ambiguity: Ambiguity
    device: torch.device
    engine: Engine

    @classmethod
    def of(cls, model: SpectrumModel, mics: np.ndarray, graphs: bool = False) -> "Setup":
        """`graphs` lets ONNX Runtime take over work that recurs."""
        model.check_array(mics)
        ambiguity = Ambiguity.of(mics)
        device = next(iter([*model.parameters(), *model.buffers(), torch.empty(0)])).device
        with torch.no_grad():
            geometry = model.prepare(torch.tensor(mics[None], dtype=torch.float32, device=device))
        return cls(mics, geometry, ambiguity, device, Engine(model, geometry, device, graphs))


class Frames(NamedTuple):
    times_s: np.ndarray  # [frames]
    spectrum: np.ndarray  # [frames, 360]
    audible: np.ndarray  # [frames]; false in digital silence
    elevation_deg: np.ndarray | None = None  # [frames, 360]
    accdoa: np.ndarray | None = None  # [frames, 3 * classes]
    delays: np.ndarray | None = None  # [frames, pairs, bins]


NO_FRAMES = Frames(np.zeros(0), np.zeros((0, AZIMUTH_BINS), np.float32), np.zeros(0, bool))


class FrameStream:
    """Runs a model, in evaluation mode, over audio at the model's own rate."""

    def __init__(self, model: SpectrumModel, setup: Setup) -> None:
        self._timing, self._setup = model.timing, setup
        most, block = min(_FRAMES_AT_ONCE, _SAMPLES_AT_ONCE // model.timing.hop), model.timing.block
        self._at_once = max(most // block, 1) * block
        self._waiting = np.zeros((len(setup.mics), 0), np.float32)
        self._past: list[Any] = []
        self._done = 0
        setup.engine.forget_stale_graphs()

    def push(self, block: np.ndarray, last: bool = False) -> Frames:
        """The frames that `[channels, samples]` completes."""
        timing = self._timing
        audio = np.concatenate([self._waiting, block], 1)
        begun = -(-audio.shape[1] // timing.hop)
        if last and timing.pads_end:
            audio = np.pad(audio, ((0, 0), (0, -audio.shape[1] % (timing.hop * timing.block))))
        made = timing.frames(audio.shape[1])
        self._waiting = audio[:, made * timing.hop :].copy()
        if not made:
            return NO_FRAMES
        pieces = []
        for first in range(0, made, self._at_once):
            frames = min(self._at_once, made - first)
            piece = audio[:, first * timing.hop :][:, : timing.samples(frames)]
            outputs, self._past = self._setup.engine.run(piece, self._past)
            pieces.append(outputs)

        count = min(made, begun)
        outputs = {key: np.concatenate([p[key] for p in pieces])[:count] for key in pieces[0]}
        outputs["spectrum"] = fold_spectrum(outputs["spectrum"], self._setup.ambiguity)
        heard = np.concatenate([[0], (audio != 0).any(0).cumsum()])
        ends = timing.ends(count)
        self._done += count
        return Frames(
            timing.times_s(count, self._done - count),
            audible=heard[ends] > heard[ends - timing.span],
            **outputs,
        )
