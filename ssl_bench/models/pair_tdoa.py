"""Step 1: each pair's time differences of arrival, whatever the array."""

from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from data_modules.arrays import spacings
from data_modules.arrays.directions import SPEED_OF_SOUND
from data_modules.errors import InputError
from data_modules.events import CLASSES, SPEECH
from ssl_bench.features.spectra import pair_indices
from ssl_bench.features.steering import direction_grid
from ssl_bench.models.base import AZIMUTH_BINS, Estimate, Geometry, SpectrumModel
from ssl_bench.models.pairs import build_network
from ssl_bench.models.pairs.base import RATE
from ssl_bench.state import State

_REACH = 45  # degrees, to each side of a plateau's centre


class PairTdoa(SpectrumModel):
    """Its spectrum needs no step 2: each azimuth's mean score for speech at the delays it gives."""

    task = "delays"
    order_invariant = False
    threshold = 0.2
    side_lobe_share = 0.8

    def __init__(self, network: dict[str, Any] | None = None, bins: int = 21) -> None:
        """`bins` are one sample wide. A network that gives curves has its own `lags` instead."""
        super().__init__()
        self.network = build_network(network)
        self.timing, self.bins = self.network.timing, self.network.lags or bins
        self.head = (
            None if self.network.lags else nn.Linear(self.network.features, len(CLASSES) * bins)
        )
        if self.head:
            nn.init.constant_(self.head.bias, -5)  # nearly every label is 0

    def check_array(self, mics: np.ndarray) -> None:
        super().check_array(mics)
        span_m = spacings(mics).max()
        if (needed := 2 * round(span_m * RATE / SPEED_OF_SOUND) + 1) > self.bins:
            option = "network.lags" if self.network.lags else "bins"
            raise InputError(
                f"Two microphones are {100 * span_m:.1f} cm apart, too far for {self.bins} delay "
                f"bins. Train with model.options.{option}={needed} or more."
            )

    def delay_bins(self, mics: Tensor, directions: Tensor) -> Tensor:
        """`[batch, pairs, n]` of `[..., n, 3]` unit vectors. Above the middle, j hears later."""
        first, second = pair_indices(mics.device, mics.shape[1])
        nearer_m = ((mics[:, first] - mics[:, second])[:, :, None] * directions[:, None]).sum(-1)
        return (nearer_m * (RATE / SPEED_OF_SOUND)).round().long() + self.bins // 2

    def prepare(self, mics: Tensor) -> Geometry:
        """Each azimuth's bins. Neighbours share them, so a slight hump marks a plateau's centre."""
        bins = self.delay_bins(
            mics, direction_grid(AZIMUTH_BINS, [0]).to(mics, non_blocking=True)[None]
        )
        around = torch.cat([bins[..., -_REACH:], bins, bins[..., :_REACH]], -1)
        same = (around.unfold(-1, 2 * _REACH + 1, 1) == bins[..., None]).all(1)
        apart = torch.arange(-_REACH, _REACH + 1, device=mics.device).abs()
        hump = (same * (_REACH - apart)).sum(-1) / _REACH**2
        return bins[:, :, None], 0.99 + 0.01 * hump[:, None]

    def outputs(self, audio: Tensor) -> Tensor:
        """`[batch, pairs, frames, rows, bins]`: logits by class, or a curve for each STFT step."""
        features = self.network(audio)
        return (self.head(features) if self.head else features).unflatten(-1, (-1, self.bins))

    def scores(self, outputs: Tensor, speech_only: bool = False) -> Tensor:
        """`[batch, pairs, frames, bins]`."""
        if not self.head:
            return outputs.float().mean(-2)
        return (outputs[..., SPEECH, :] if speech_only else outputs.amax(-2)).float().sigmoid()

    def forward(self, audio: Tensor, geometry: Geometry, state: State) -> Estimate:
        (bins, hump), outputs = geometry, self.outputs(audio)
        scores = self.scores(outputs, speech_only=True)
        steered = scores.gather(-1, bins.expand(-1, -1, scores.shape[2], -1)).mean(1)
        return Estimate(steered.clamp(0, 1) * hump, (outputs,), delays=self.scores(outputs))
