"""GI-DOAEnet (Baek, Chang and Cohen, 2025)."""

import math

import torch
from torch import Tensor, nn
from torch.nn.functional import elu

from data_modules.errors import unknown
from ssl_bench.features.spectra import stft
from ssl_bench.models.base import Estimate, Geometry, SpectrumModel
from ssl_bench.models.layers import (
    CausalConv1d,
    FrameBatchNorm,
    ResidualConvBlock,
    SpectrumMapping,
    layer_norm,
    recur,
)
from ssl_bench.state import State
from ssl_bench.timing import Timing

_ENCODINGS = ("PM", "FM")
_ALPHA, _BETA = 7, 4
_HEAD_SIZE = 8


def position_encoding(mics: Tensor, width: int, encoding: str) -> Tensor:
    """Eqs. 2-4: `[batch, channels, width]`."""
    x, y, z = mics[..., None].unbind(-2)
    level = torch.hypot(x, y)
    ramp = _BETA * torch.arange(width // 4, device=mics.device) / (width // 4)
    waves = []
    for angle in (torch.atan2(y, x), torch.atan2(level, z)):
        phase = 2 * math.pi * ramp + angle if encoding == "PM" else angle * ramp
        waves += [phase.cos(), phase.sin()]
    return _ALPHA * torch.hypot(level, z) * torch.cat(waves, -1)


def aggregate_channels(x: Tensor) -> Tensor:
    """CWSA, eqs. 16-19: `[batch, channels, frames, width]` to `[batch, frames, 2 * width]`."""
    weighted = x.softmax(1) * x
    total = weighted.sum(1, keepdim=True)
    variance = (weighted - total / x.shape[1]).square().sum(1) / (x.shape[1] - 1)
    # The root has no gradient at zero, where all channels agree.
    return torch.cat([total[:, 0], (variance + 1e-14).sqrt()], -1)


class DualPathBlock(nn.Module):
    """Attention over microphones, then a GRU over time."""

    def __init__(self, width: int, order_invariant: bool) -> None:
        super().__init__()
        self.order_invariant = order_invariant
        self.project, self.merge = nn.Linear(width, 3 * width), nn.Linear(width, width)
        self.attention_norm = layer_norm(width)
        self.rnn = nn.GRU(2 * width, width, num_layers=2)
        self.linear, self.rnn_norm = nn.Linear(width, width), layer_norm(width)
        nn.init.xavier_uniform_(self.project.weight)
        nn.init.zeros_(self.project.bias)
        nn.init.zeros_(self.merge.bias)

    def forward(self, x: Tensor, positions: Tensor, state: State) -> Tensor:
        projected = self.project(x + positions[:, :, None]).unflatten(-1, (3, -1, _HEAD_SIZE))
        query, key, value = projected.permute(3, 0, 2, 4, 1, 5).flatten(1, 2)
        heard = nn.functional.scaled_dot_product_attention(query, key, value)
        heard = self.merge(heard.transpose(1, 2).flatten(2))  # [batch * frames, channels, width]
        if not self.order_invariant:
            heard = heard.mT.reshape(heard.shape)
        x = x + self.attention_norm(heard).unflatten(0, (len(x), -1)).transpose(1, 2)
        over_time = recur(self.rnn, aggregate_channels(x), state)
        return x + self.rnn_norm(self.linear(elu(over_time)))[:, None]


class GIDOAEnet(SpectrumModel):
    timing = Timing(pads_end=True)

    def __init__(
        self, encoding: str = "PM", width: int = 128, blocks: int = 4, order_invariant: bool = False
    ) -> None:
        """By default this is the authors' released network, which depends on microphone order.

        Their attention's `[width, channels]` output is read as `[channels, width]`, which deals
        each microphone's features out among all of them. `order_invariant` follows eq. 14 instead.
        """
        super().__init__()
        if encoding not in _ENCODINGS:
            raise unknown("encoding", encoding, _ENCODINGS)
        self.encoding, self.width, self.order_invariant = encoding, width, order_invariant
        features = self.timing.window + 2
        self.input_norm = FrameBatchNorm(features)
        self.input_conv, self.conv_norm = CausalConv1d(features, width), FrameBatchNorm(width)
        self.extractor = nn.ModuleList(
            ResidualConvBlock(width, 2**i, FrameBatchNorm) for i in range(4)
        )
        self.dual_path = nn.ModuleList(DualPathBlock(width, order_invariant) for _ in range(blocks))
        self.mapping = SpectrumMapping(2 * width)

    def prepare(self, mics: Tensor) -> Geometry:
        return (position_encoding(mics, self.width, self.encoding),)

    def forward(self, audio: Tensor, geometry: Geometry, state: State) -> Estimate:
        parts = torch.view_as_real(stft(audio.flatten(0, 1), self.timing))
        x = self.input_norm(parts.mT.flatten(2))
        x = self.conv_norm(elu(self.input_conv(x, state)))
        for block in self.extractor:
            x = block(x, state)
        x = x.unflatten(0, audio.shape[:2])
        for block in self.dual_path:
            x = block(x, geometry[0], state)
        return Estimate.from_logits(*self.mapping(aggregate_channels(x), state))
