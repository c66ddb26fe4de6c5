"""A model and one array as an ONNX graph with explicit state."""

import json
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor

from data_modules.errors import InputError
from data_modules.storage import atomic
from ssl_bench.decoding import mirror_bins
from ssl_bench.graphs import Session, named_outputs, trace
from ssl_bench.inference import Setup
from ssl_bench.localizer import Localizer
from ssl_bench.state import State

_TOLERANCE = 1e-3


def export_onnx(localizer: Localizer, mics: np.ndarray, path: Path, frames: int = 1) -> None:
    """The graph takes `frames` frames a call. It is written only if it agrees with the model."""
    model, timing = localizer.model, localizer.model.timing
    if frames < 1:
        raise InputError(f"A graph needs at least 1 frame a call, not {frames}.")
    if frames % timing.block:
        raise InputError(f"This model makes {timing.block} frames at once. Give that as --frames.")
    setup = localizer.setup(mics, "m")
    mirrored, in_front = map(torch.from_numpy, mirror_bins(setup.ambiguity))

    def call(audio: Tensor, state: State) -> dict[str, Tensor]:
        outputs = named_outputs(model(audio[None], setup.geometry, state))
        if setup.ambiguity.shape == "line":
            outputs.pop("elevation_deg", None)
        spectrum = outputs["spectrum"]
        return outputs | {"spectrum": torch.maximum(spectrum, spectrum[:, mirrored]) * in_front}

    program = trace(model, call, "audio", torch.zeros(len(setup.mics), timing.samples(frames)))
    program.model.metadata_props.update(
        sample_rate=str(timing.sample_rate),
        hop=str(timing.hop),
        frames=str(frames),
        threshold=str(model.threshold),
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
    session, past = Session(path), list[Any]()
    for first in range(0, calls * frames, frames):
        outputs, past = session.run(
            audio[:, first * timing.hop :][:, : timing.samples(frames)], past
        )
        error = np.abs(outputs["spectrum"] - expected[first : first + frames]).max()
        if not error < _TOLERANCE:
            raise RuntimeError(f"The exported graph differs from the model by {error:.2g}.")
