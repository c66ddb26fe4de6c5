"""A CRNN for one array (Baek, Yang and Chang, 2023)."""

import torch
from torch import Tensor, nn

from data_modules.arrays import ArrayLike, load_array
from ssl_bench.features.spectra import power
from ssl_bench.models.base import AZIMUTH_BINS, Estimate, Geometry, StftModel
from ssl_bench.models.layers import CausalImageBlock, FrameBatchNorm, recur
from ssl_bench.state import State


class Crnn(StftModel):
    order_invariant = False

    def __init__(
        self,
        array: ArrayLike = "respeaker_usb_4mic",
        filters: int = 64,
        width: int = 256,
        ceiling: float | None = None,
    ) -> None:
        """`ceiling` bounds the input ratios, whose rare huge values upset batch normalisation."""
        super().__init__()
        self.ceiling = ceiling
        self.fixed_array = load_array(array)
        sizes = (2 * (len(self.fixed_array) - 1), filters, filters, filters)
        self.convs = nn.ModuleList(CausalImageBlock(size, filters, nn.ELU()) for size in sizes)
        self.rnn = nn.GRU(16 * filters, width, num_layers=3)
        self.blocks = nn.ModuleList(
            nn.Sequential(nn.Linear(width, width), FrameBatchNorm(width), nn.ELU())
            for _ in range(3)
        )
        self.heads = nn.ModuleList(nn.Linear(width, AZIMUTH_BINS) for _ in range(3))

    def from_spectra(self, spectra: Tensor, geometry: Geometry, state: State) -> Estimate:
        parts = torch.view_as_real(spectra)
        # Each microphone over the first, whose modulus is floored.
        (a, b), (c, d) = parts[:, 1:].unbind(-1), parts[:, :1].unbind(-1)
        floored = power(parts[:, :1]).clamp(min=1e-14)
        if self.ceiling:
            floored = torch.maximum(floored, power(parts[:, 1:]) / self.ceiling**2).repeat(
                1, 2, 1, 1
            )
        x = torch.cat([a * c + b * d, b * c - a * d], 1) / floored
        x = x.permute(0, 2, 3, 1)
        for conv in self.convs:
            x = conv(x, state)
        x = recur(self.rnn, x.flatten(2), state)
        logits = []
        for block, head in zip(self.blocks, self.heads, strict=True):
            x = block(x)
            logits.append(head(x))
        return Estimate.from_logits(*logits)
