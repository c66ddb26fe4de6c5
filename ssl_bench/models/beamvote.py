"""BeamVote: given the physics, learn which patches to trust and how to add up their votes."""

import warnings

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import silu, softplus

from data_modules.arrays import spacings
from data_modules.errors import InputError
from ssl_bench.features import votes
from ssl_bench.features.running import running_means
from ssl_bench.models.base import AZIMUTH_BINS, Estimate, Geometry, StftModel
from ssl_bench.models.layers import recur
from ssl_bench.state import State

_BANDS_JOINED = 4
_BAND_CONTEXT = 6
_MAP_SPANS = (5.0, 25.0, 150.0)
_RING_CHANNELS = 16


class Trust(nn.Module):
    """Weights for each patch's votes, from the patch and from a memory of the whole spectrum."""

    def __init__(self, width: int, memory: int, weights: int) -> None:
        super().__init__()
        self.embed = nn.Linear(votes.PATCH_FEATURES, width, bias=False)
        self.band = nn.Parameter(0.1 * torch.randn(votes.BANDS, width))
        self.reduce = nn.Linear(_BANDS_JOINED * width, 12)
        summary = 12 * votes.BANDS // _BANDS_JOINED + votes.SPECTRUM_BINS
        self.gather = nn.Sequential(nn.Linear(summary, memory), nn.SiLU(), nn.LayerNorm(memory))
        self.rnn = nn.LSTM(memory, memory)
        self.context = nn.Linear(memory, votes.BANDS * _BAND_CONTEXT)
        self.mix = nn.Linear(width + _BAND_CONTEXT, width)
        self.weigh = nn.Linear(width, weights)

    def forward(self, cast: votes.Votes, state: State) -> tuple[Tensor, Tensor]:
        """`[batch * frames, bands, weights]`, and the frames' `[batch, frames, memory]`."""
        x = silu(self.embed(cast.patches) + self.band)
        joined = self.reduce(x.unflatten(2, (-1, _BANDS_JOINED)).flatten(3)).flatten(2)
        frame = self.gather(torch.cat([joined, cast.spectrum], -1))
        frame = 0.5 * frame + 2 * recur(self.rnn, frame, state)
        context = self.context(frame).unflatten(-1, (votes.BANDS, -1))
        x = x + silu(self.mix(torch.cat([x, context], -1)))
        return softplus(2 * self.weigh(x) - 1).flatten(0, 1), frame


class RingConv(nn.Conv2d):
    """Over each cell and its two neighbours round the circle: `[batch, frames, cells, width]`."""

    def __init__(self, width: int) -> None:
        super().__init__(width, width, (1, 3))

    def forward(self, x: Tensor) -> Tensor:
        ring = torch.cat([x[:, :, -1:], x, x[:, :, :1]], 2)
        return super().forward(ring.permute(0, 3, 1, 2)).permute(0, 2, 3, 1)


class RingBlock(nn.Module):
    """Each cell hears its neighbours fully, and the whole circle through a few channels."""

    def __init__(self, cells: int, width: int) -> None:
        super().__init__()
        self.norm, self.near = nn.LayerNorm(width), RingConv(width)
        self.narrow = nn.Linear(width, _RING_CHANNELS)
        self.ring = nn.Parameter(torch.randn(_RING_CHANNELS, cells) / cells)
        self.widen = nn.Linear(2 * _RING_CHANNELS, width, bias=False)

    def forward(self, x: Tensor) -> Tensor:
        y = self.norm(x)
        few = silu(self.narrow(y))
        cell = torch.arange(x.shape[2], device=x.device)
        circulant = self.ring[:, (cell[:, None] - cell) % len(cell)]
        around = few.flatten(0, 1).permute(2, 0, 1).contiguous() @ circulant
        far = [around.permute(1, 2, 0).view(few.shape), few.amax(2, keepdim=True).expand_as(few)]
        return x + silu(self.near(y) + self.widen(torch.cat(far, -1)))


class BeamVote(StftModel):
    """Coordinates enter only through steering, and weights are shared round the circle."""

    timing = votes.TIMING
    threshold = 0.3
    side_lobe_share = 0.6

    def __init__(
        self, cells: int = 18, width: int = 64, maps: int = 4, trust: int = 32, memory: int = 128
    ) -> None:
        """`cells` divide the circle; `maps` weighted sums are made of each kind of vote."""
        super().__init__()
        if cells < 3 or votes.AZIMUTHS % cells:
            raise InputError(f"cells is {cells}. Give a divisor of {votes.AZIMUTHS}, from 3.")
        self.cells, self.maps = cells, maps
        directions = votes.AZIMUTHS // cells * len(votes.ELEVATIONS_DEG)
        self.trust = Trust(trust, memory, 2 * maps)
        self.read_maps = nn.Linear(2 * maps * directions, width)
        self.read_means = nn.Linear(2 * len(_MAP_SPANS) * directions, width, bias=False)
        self.read_frame = nn.Linear(memory, width, bias=False)
        self.before = RingBlock(cells, width)
        self.norm, self.rnn = nn.LayerNorm(width), nn.LSTM(width, width)
        self.after = RingBlock(cells, width)
        self.last = RingConv(width)
        self.head = nn.Linear(width, (AZIMUTH_BINS + votes.AZIMUTHS) // cells)

    def check_array(self, mics: np.ndarray) -> None:
        super().check_array(mics)
        if not 0.025 <= (span_m := spacings(mics).max()) <= 0.55:
            warnings.warn(
                "BeamVote is trained for arrays 3 to 50 cm across, "
                f"and this one is {100 * span_m:.0f} cm. "
                "Check the unit, or compare with srp-phat.",
                stacklevel=2,
            )

    def prepare(self, mics: Tensor) -> Geometry:
        return votes.vote_tables(mics)

    def from_spectra(self, spectra: Tensor, geometry: Geometry, state: State) -> Estimate:
        with torch.autocast(spectra.device.type, enabled=False):
            cast = votes.cast_votes(spectra, geometry, state)
        weights, frame = self.trust(cast, state)
        x = self._read(cast, weights, frame.shape[:2], state) + self.read_frame(frame)[:, :, None]
        x = self.before(x)
        tracks = recur(self.rnn, self.norm(x).transpose(1, 2).flatten(0, 1), state)
        x = self.after(x + 2 * tracks.unflatten(0, (len(x), -1)).transpose(1, 2))
        out = self.head(silu(self.last(x))).unflatten(-1, (votes.AZIMUTHS // self.cells, -1))

        # Each candidate azimuth speaks for the ten bins round it, and gives them one elevation.
        bins = AZIMUTH_BINS // votes.AZIMUTHS
        logits = out[..., :bins].flatten(2).roll(-bins // 2, -1) - 3
        elevation = out[..., bins:].expand(-1, -1, -1, -1, bins).flatten(2).roll(-bins // 2, -1)
        return Estimate.from_logits(logits, elevation_deg=(30 * elevation).clamp(-90, 90))

    def _read(self, cast: votes.Votes, weights: Tensor, size: torch.Size, state: State) -> Tensor:
        """Add up the weighted votes, and give each cell its share and that share's history."""
        linear_weights, sharp_weights = weights.split(self.maps, -1)
        linear = (linear_weights / 4).mT @ cast.linear
        sharp = (sharp_weights * cast.sharp_scale / 12).mT @ cast.sharp
        maps = torch.stack([linear, sharp - sharp.mean(-1, keepdim=True)], 2).unflatten(0, size)

        with torch.autocast(maps.device.type, enabled=False):
            means = running_means(maps[:, :, 0].flatten(2).float(), _MAP_SPANS, state)
        means = means.unflatten(-1, (2, -1))
        means = means * (means.square().mean(-1, keepdim=True) + 1e-3).rsqrt()
        means = means.unflatten(-1, (self.cells, -1)).permute(0, 2, 4, 1, 3, 5).flatten(3)
        maps = maps * (1 + maps.abs()).rsqrt()
        maps = maps.unflatten(-1, (self.cells, -1)).permute(0, 1, 4, 2, 3, 5).flatten(3)
        return self.read_maps(maps) + self.read_means(means)
