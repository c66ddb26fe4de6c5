"""GI-DOAEnet (Baek, Chang and Cohen, 2025)."""

import math
from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn.functional import elu

from data_modules.errors import unknown
from ssl_bench.models.base import Estimate, Geometry, StftModel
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

_ENCODINGS = (
    "PM",
    "FM",
    "none",
    "add-cartesian",
    "add-spherical",
    "linear-cartesian",
    "linear-spherical",
)
_ALPHA, _BETA = 7, 4
_HEAD_SIZE = 8


def _softmax(x: Tensor, dim: int) -> Tensor:
    if not torch.compiler.is_exporting():
        return x.softmax(dim, dtype=x.dtype)
    # ONNX Runtime's own would move this short axis last, and then take it row by row.
    raised = (x - x.amax(dim, keepdim=True)).exp()
    return raised / raised.sum(dim, keepdim=True)


class PositionEncoding(nn.Module):
    """Eqs. 2-4, or one of section V-B's alternatives: `[batch, channels, 3]` to `width`."""

    def __init__(self, kind: str, width: int) -> None:
        super().__init__()
        if kind not in _ENCODINGS:
            raise unknown("encoding", kind, _ENCODINGS)
        self.kind, self.width = kind, width
        self.linear = nn.Linear(3, width) if kind.startswith("linear") else None

    def forward(self, mics: Tensor) -> Tensor:
        x, y, z = mics[..., None].unbind(-2)
        level = (x * x + y * y).sqrt()
        distance, angles = (
            mics.norm(dim=-1, keepdim=True),
            (torch.atan2(y, x), torch.atan2(level, z)),
        )
        if self.kind in ("PM", "FM"):
            ramp = _BETA * torch.arange(self.width // 4, device=mics.device) / (self.width // 4)
            phases = [2 * math.pi * ramp + a if self.kind == "PM" else a * ramp for a in angles]
            return (
                _ALPHA
                * distance
                * torch.cat([f(p) for p in phases for f in (torch.cos, torch.sin)], -1)
            )
        values = torch.cat([distance, *angles], -1) if self.kind.endswith("spherical") else mics
        if self.linear:
            return self.linear(values)
        return nn.functional.pad(values, (0, self.width - 3)) * (self.kind != "none")


@dataclass(frozen=True)
class ChannelAggregation:
    """CWSA, eqs. 16-19: `[batch, channels, frames, width]` to `[batch, frames, parts * width]`."""

    softmax: bool
    deviation: bool

    @property
    def parts(self) -> int:
        return 1 + self.deviation

    def __call__(self, x: Tensor) -> Tensor:
        weighted = _softmax(x, 1) * x if self.softmax else x
        total = weighted.sum(1)
        if not self.deviation:
            return total
        variance = (weighted - total[:, None] / x.shape[1]).square().sum(1) / (x.shape[1] - 1)
        # The root has no gradient at zero, where all channels agree.
        return torch.cat([total, (variance + 1e-14).sqrt()], -1)


class DualPathBlock(nn.Module):
    """Attention over microphones, then a GRU over time."""

    worth_compiling = True

    def __init__(self, width: int, aggregate: ChannelAggregation, order_invariant: bool) -> None:
        super().__init__()
        self.aggregate = aggregate
        self.order_invariant = order_invariant
        self.project, self.merge = nn.Linear(width, 3 * width), nn.Linear(width, width)
        self.attention_norm = layer_norm(width)
        self.rnn = nn.GRU(aggregate.parts * width, width, num_layers=2)
        self.linear, self.rnn_norm = nn.Linear(width, width), layer_norm(width)
        nn.init.xavier_uniform_(self.project.weight)
        nn.init.zeros_(self.project.bias)
        nn.init.zeros_(self.merge.bias)

    def forward(self, x: Tensor, positions: Tensor, state: State) -> Tensor:
        x = x + self.attention_norm(self._attend(x + positions[:, :, None]))
        over_time = recur(self.rnn, self.aggregate(x), state)
        return x + self.rnn_norm(self.linear(elu(over_time)))[:, None]

    def _attend(self, x: Tensor) -> Tensor:
        """A few microphones make tiny matrices, so the frames go last, as the axis of vectors."""
        batch, channels, frames, width = x.shape
        columns = x.transpose(0, 1).flatten(0, 2).T
        projected = torch.addmm(self.project.bias[:, None], self.project.weight, columns)
        query, key, value = projected.view(3, -1, _HEAD_SIZE, channels, batch * frames)
        products = (query * _HEAD_SIZE**-0.5)[:, :, :, None] * key[:, :, None]
        weights = _softmax(products.sum(1, keepdim=True, dtype=key.dtype), 3)
        heard = (weights * value[:, :, None]).sum(3, dtype=key.dtype).view(width, -1)
        if self.order_invariant:
            return self.merge(heard.T).view(channels, batch, frames, width).transpose(0, 1)
        merged = torch.addmm(self.merge.bias[:, None], self.merge.weight, heard)
        return merged.view(channels, width, batch, frames).permute(2, 0, 3, 1)


class GIDOAEnet(StftModel):
    timing = Timing(pads_end=True)
    graph_is_faster = True

    def __init__(
        self,
        encoding: str = "PM",
        width: int = 128,
        blocks: int = 4,
        order_invariant: bool = False,
        polar_input: bool = False,
        cwsa_softmax: bool = True,
        cwsa_deviation: bool = True,
    ) -> None:
        """By default this is the authors' released network, which depends on microphone order.

        Their attention's `[width, channels]` output is read as `[channels, width]`, which deals
        each microphone's features out among all of them. `order_invariant` follows eq. 14 instead.
        """
        super().__init__()
        self.order_invariant, self.polar_input = order_invariant, polar_input
        self.encoding = PositionEncoding(encoding, width)
        self.aggregate = ChannelAggregation(cwsa_softmax, cwsa_deviation)
        features = self.timing.window + 2
        self.input_norm = FrameBatchNorm(features)
        self.input_conv, self.conv_norm = CausalConv1d(features, width), FrameBatchNorm(width)
        self.extractor = nn.ModuleList(
            ResidualConvBlock(width, 2**i, FrameBatchNorm) for i in range(4)
        )
        self.dual_path = nn.ModuleList(
            DualPathBlock(width, self.aggregate, order_invariant) for _ in range(blocks)
        )
        self.mapping = SpectrumMapping(self.aggregate.parts * width)

    def from_spectra(self, spectra: Tensor, geometry: Geometry, state: State) -> Estimate:
        parts = (
            [spectra.abs(), spectra.angle()]
            if self.polar_input
            else torch.view_as_real(spectra).unbind(-1)
        )
        x = self.input_norm(torch.cat(parts, -1).flatten(0, 1))
        x = self.conv_norm(elu(self.input_conv(x, state)))
        for block in self.extractor:
            x = block(x, state)
        x, positions = x.unflatten(0, spectra.shape[:2]), self.encoding(geometry[0])
        for block in self.dual_path:
            x = block(x, positions, state)
        return Estimate.from_logits(*self.mapping(self.aggregate(x), state))
