"""The one inference path: blocks of samples in, frames out. A whole recording is a large block."""

from typing import NamedTuple

import numpy as np
import soxr
import torch

from data_modules.arrays import Ambiguity
from ssl_bench.decoding import fold_spectrum
from ssl_bench.models import Geometry, SpectrumModel
from ssl_bench.models.base import AZIMUTH_BINS
from ssl_bench.state import State

_FRAMES_AT_ONCE = 128  # bounds the memory, whatever the block


class Setup(NamedTuple):
    """An array, made ready for one model."""

    mics: np.ndarray
    geometry: Geometry
    ambiguity: Ambiguity
    device: torch.device

    @classmethod
    def of(cls, model: SpectrumModel, mics: np.ndarray) -> "Setup":
        model.check_array(mics)
        ambiguity = Ambiguity.of(mics)
        device = next(iter([*model.parameters(), *model.buffers(), torch.empty(0)])).device
        with torch.no_grad():
            geometry = model.prepare(torch.tensor(mics[None], dtype=torch.float32, device=device))
        return cls(mics, geometry, ambiguity, device)


class Frames(NamedTuple):
    times_s: np.ndarray  # [frames]
    spectrum: np.ndarray  # [frames, 360]
    elevation_deg: np.ndarray | None  # [frames, 360]
    audible: np.ndarray  # [frames]; false in digital silence


class FrameStream:
    """Runs a model, in evaluation mode, over audio at any rate."""

    def __init__(self, model: SpectrumModel, setup: Setup, sample_rate: float) -> None:
        self._model, self._setup, self._resampler = model, setup, None
        if sample_rate != (own_rate := model.timing.sample_rate):
            self._resampler = soxr.ResampleStream(sample_rate, own_rate, len(setup.mics))
        self._waiting = np.zeros((len(setup.mics), 0), np.float32)
        self._past: list[torch.Tensor] = []
        self._done = 0

    def push(self, block: np.ndarray, last: bool = False) -> Frames:
        """The frames that `[channels, samples]` completes."""
        timing = self._model.timing
        if self._resampler:
            block = self._resampler.resample_chunk(np.ascontiguousarray(block.T), last).T
        audio = np.concatenate([self._waiting, block], 1)
        if last and timing.pads_end:
            audio = np.pad(audio, ((0, 0), (0, -audio.shape[1] % timing.hop)))
        count = timing.frames(audio.shape[1])
        spectrum = np.empty((count, AZIMUTH_BINS), np.float32)
        audible, elevations = np.empty(count, bool), []
        for first in range(0, count, _FRAMES_AT_ONCE):
            frames = min(_FRAMES_AT_ONCE, count - first)
            piece = torch.from_numpy(audio[:, first * timing.hop :][:, : timing.samples(frames)])
            state = State(self._past)
            with torch.inference_mode(), torch.backends.cudnn.flags(True, allow_tf32=False):
                estimate = self._model(
                    piece[None].to(self._setup.device), self._setup.geometry, state
                )
            self._past = state.kept
            spectrum[first : first + frames] = estimate.spectrum[0].cpu()
            audible[first : first + frames] = piece.any(0).unfold(0, timing.span, timing.hop).any(1)
            if estimate.elevation_deg is not None:
                elevations.append(estimate.elevation_deg[0].cpu().numpy())

        self._waiting = audio[:, count * timing.hop :].copy()
        self._done += count
        return Frames(
            timing.times_s(count, self._done - count),
            fold_spectrum(spectrum, self._setup.ambiguity),
            np.concatenate(elevations) if elevations else None,
            audible,
        )
