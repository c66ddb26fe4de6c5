"""A model and one array as an ONNX graph with explicit state."""

import json
import logging
import warnings
from pathlib import Path

import numpy as np
import onnxruntime
import torch
from torch import Tensor, nn

from data_modules.errors import InputError
from data_modules.storage import atomic
from ssl_bench.decoding import mirror_bins
from ssl_bench.inference import Setup
from ssl_bench.localizer import Localizer
from ssl_bench.models import SpectrumModel
from ssl_bench.state import State

_TOLERANCE = 1e-3


class _Step(nn.Module):
    """(audio, *state) to (spectrum, [elevation_deg], *state), with the array built in."""

    def __init__(self, model: SpectrumModel, setup: Setup) -> None:
        super().__init__()
        self.model, self.geometry = model, setup.geometry
        self.mirror = [torch.from_numpy(part) for part in mirror_bins(setup.ambiguity)]
        self.has_elevation = setup.ambiguity.shape != "line"

    def run(
        self, audio: Tensor, past: tuple[Tensor, ...]
    ) -> tuple[dict[str, Tensor], list[Tensor]]:
        state = State(past)
        estimate = self.model(audio[None], self.geometry, state)
        spectrum, (mirrored, in_front) = estimate.spectrum[0], self.mirror
        outputs = {"spectrum": torch.maximum(spectrum, spectrum[:, mirrored]) * in_front}
        if estimate.elevation_deg is not None and self.has_elevation:
            outputs["elevation_deg"] = estimate.elevation_deg[0]
        return outputs, state.kept

    def forward(self, audio: Tensor, *past: Tensor) -> tuple[Tensor, ...]:
        outputs, kept = self.run(audio, past)
        return *outputs.values(), *kept


def export_onnx(localizer: Localizer, mics: np.ndarray, path: Path, frames: int = 1) -> None:
    """The graph takes `frames` frames a call. It is written only if it agrees with the model."""
    if frames < 1:
        raise InputError(f"A graph needs at least 1 frame a call, not {frames}.")
    setup, timing = localizer.setup(mics, "m"), localizer.model.timing
    step = _Step(localizer.model, setup).eval()
    audio = torch.zeros(len(setup.mics), timing.samples(frames))
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)
    with torch.no_grad(), warnings.catch_warnings(action="ignore"):
        outputs, kept = step.run(audio, ())
        names = [f"state_{number}" for number in range(len(kept))]
        program = torch.onnx.export(
            step,
            (audio, *(torch.zeros(tensor.shape) for tensor in kept)),
            input_names=["audio", *names],
            output_names=[*outputs, *(f"next_{name}" for name in names)],
            verbose=False,
        )
    assert program is not None
    for node in program.model.graph:
        node.metadata_props.clear()  # stack traces, with this machine's paths
    program.model.metadata_props.update(
        sample_rate=str(timing.sample_rate),
        hop=str(timing.hop),
        frames=str(frames),
        threshold=str(localizer.model.threshold),
        positions_m=json.dumps(setup.mics.round(6).tolist()),
        ambiguity=setup.ambiguity.note or "",
    )
    with atomic(path) as scratch:
        program.save(scratch, external_data=False)
        _verify(localizer, setup, scratch, frames)


def _verify(localizer: Localizer, setup: Setup, path: Path, frames: int) -> None:
    timing, calls = localizer.model.timing, 3
    noise = np.random.default_rng(0).normal(
        0, 0.1, (len(setup.mics), timing.samples(calls * frames))
    )
    audio = (noise + noise[0]).astype(np.float32)
    expected = localizer.localize(audio, timing.sample_rate, setup.mics, unit="m").spectrum
    session = onnxruntime.InferenceSession(path, providers=["CPUExecutionProvider"])
    state = {entry.name: np.zeros(entry.shape, np.float32) for entry in session.get_inputs()[1:]}
    for first in range(0, calls * frames, frames):
        piece = audio[:, first * timing.hop :][:, : timing.samples(frames)]
        spectrum, *kept = session.run(
            ["spectrum", *(f"next_{name}" for name in state)], {"audio": piece, **state}
        )
        state = dict(zip(state, kept, strict=True))
        if not (error := np.abs(spectrum - expected[first : first + frames]).max()) < _TOLERANCE:
            raise RuntimeError(f"The exported graph differs from the model by {error:.2g}.")
