"""Neural-SRP (Grinstein et al., 2024), made causal and given GI-DOAEnet's mapping blocks."""

import torch
from torch import Tensor, nn

from ssl_bench.features.spectra import gcc_phat, pair_indices
from ssl_bench.models.base import Estimate, Geometry, StftModel
from ssl_bench.models.layers import CausalImageBlock, SpectrumMapping, recur
from ssl_bench.state import State


class NeuralSrp(StftModel):
    order_invariant = False  # a pair's network is not symmetric in its two microphones

    def __init__(self, width: int = 128, lags: int = 32) -> None:
        super().__init__()
        self.lags = lags
        self.convs = nn.ModuleList(
            CausalImageBlock(n, width, nn.PReLU()) for n in (1, width, width)
        )
        self.rnn = nn.GRU(width * (lags // 8), width, num_layers=2)
        self.fuse = nn.Sequential(
            nn.Linear(width + 6, width), nn.PReLU(), nn.Linear(width, width), nn.PReLU()
        )
        self.mapping = SpectrumMapping(width)

    def prepare(self, mics: Tensor) -> Geometry:
        """Each pair's coordinates, in centimetres."""
        first, second = pair_indices(mics.device, mics.shape[1])
        return (100 * torch.cat([mics[:, first], mics[:, second]], -1).flatten(0, 1)[:, None],)

    def from_spectra(self, spectra: Tensor, geometry: Geometry, state: State) -> Estimate:
        x = gcc_phat(spectra, self.lags).abs().flatten(0, 1)[..., None]
        for conv in self.convs:
            x = conv(x, state)
        x = recur(self.rnn, x.flatten(2), state).tanh()
        x = self.fuse(torch.cat([x, geometry[0].expand(-1, x.shape[1], -1)], -1))
        return Estimate.from_logits(*self.mapping(x.unflatten(0, (len(spectra), -1)).sum(1), state))
