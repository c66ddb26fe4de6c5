"""A stand-in for the Unet on SRP-PHAT maps (Schwartz et al., 2023), of the size in Table VI."""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import elu

from ssl_bench.features.srp import correlations, srp_tables
from ssl_bench.features.steering import direction_grid
from ssl_bench.models.base import AZIMUTH_BINS, Estimate, Geometry, StftModel
from ssl_bench.models.layers import CausalConv1d, FrameBatchNorm
from ssl_bench.state import State

_GRID = direction_grid(32, np.linspace(-90, 90, 16))
_BINS = slice(1, 257)


class Block(nn.Module):
    def __init__(self, inputs: int, outputs: int, dilation: int = 1) -> None:
        super().__init__()
        self.conv, self.norm = CausalConv1d(inputs, outputs, dilation), FrameBatchNorm(outputs)

    def forward(self, x: Tensor, state: State) -> Tensor:
        return elu(self.norm(self.conv(x, state)))


class UnetSrp(StftModel):
    """Convolutions along time, with the grid's 512 directions as features."""

    def __init__(self, width: int = 512) -> None:
        super().__init__()
        sizes = (len(_GRID), width, width, width)
        self.encoder = nn.ModuleList(Block(size, width, 2**i) for i, size in enumerate(sizes))
        self.decoder = nn.ModuleList(Block(size, width) for size in (width, 2 * width, 2 * width))
        self.heads = nn.ModuleList(nn.Linear(width, AZIMUTH_BINS, bias=False) for _ in range(3))

    def prepare(self, mics: Tensor) -> Geometry:
        return srp_tables(mics, _GRID, _BINS, self.timing)

    def from_spectra(self, spectra: Tensor, geometry: Geometry, state: State) -> Estimate:
        to_curve, to_map = geometry
        x = correlations(spectra, _BINS, to_curve) @ to_map
        skips = []
        for block in self.encoder:
            x = block(x, state)
            skips.append(x)
        logits = []
        for depth, (block, head) in enumerate(zip(self.decoder, self.heads, strict=True)):
            x = block(torch.cat([x, skips[-1 - depth]], -1) if depth else x, state)
            logits.append(head(x))
        return Estimate.from_logits(*logits)
