"""What the classical methods share: a grid of directions, averaging, and the spectrum."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor

from data_modules.arrays import Ambiguity
from data_modules.errors import InputError
from ssl_bench.features.running import running_means
from ssl_bench.features.srp import bins_between
from ssl_bench.features.steering import direction_grid, reported_side
from ssl_bench.models.base import AZIMUTH_BINS, Estimate, Geometry, StftModel
from ssl_bench.state import State
from ssl_bench.timing import Timing

_TILTED_TOP_DEG, _TILTED_RINGS = 84, 21


class GridSearch(StftModel):
    max_channels = 64
    side_lobe_share = 0.8
    ignores_noise = False
    _interpolation: Tensor

    def __init__(
        self,
        azimuths: int,
        elevations: int,
        max_elevation_deg: float,
        averaging_s: float,
        band_hz: Sequence[float],
        hop: int,
    ) -> None:
        super().__init__()
        self.timing = Timing(hop=hop)
        self.bins = bins_between((band_hz[0], band_hz[1]), self.timing)
        if min(azimuths, elevations, hop, self.bins.stop - self.bins.start) < 1 or averaging_s < 0:
            raise InputError(
                "The grid, hop and band_hz must not be empty, nor averaging_s negative."
            )
        self._azimuths = azimuths
        top_deg = max_elevation_deg if elevations > 1 else 0
        self._rings_deg = np.linspace(-top_deg, top_deg, elevations)
        self.span = averaging_s * self.timing.sample_rate / hop
        steps = (
            torch.arange(AZIMUTH_BINS) * azimuths / AZIMUTH_BINS - torch.arange(azimuths)[:, None]
        )
        apart = ((steps + azimuths / 2) % azimuths - azimuths / 2).abs()
        weights = (1 - apart).clamp(min=0)
        if azimuths >= 90:  # fine enough for Catmull-Rom's curve to place a peak between points
            far = (1 - apart) * (2 - apart) ** 2 / 2 * (apart < 2)
            weights = torch.where(apart < 1, (1.5 * apart - 2.5) * apart**2 + 1, far)
        self.register_buffer("_interpolation", weights, persistent=False)

    def prepare(self, mics: Tensor) -> Geometry:
        """The method's tables, then which directions lie on the reported side."""
        rings_deg = self._rings_for(Ambiguity.of(mics[0].cpu().numpy()))
        directions = direction_grid(self._azimuths, rings_deg)
        return *self.tables(mics, directions), reported_side(mics, directions)[:, None]

    def _rings_for(self, ambiguity: Ambiguity) -> np.ndarray:
        rings_deg = self._rings_deg
        if ambiguity.shape == "line":  # it hears a whole cone alike, so the horizon is enough
            return 0 * rings_deg
        tilted = ambiguity.shape == "plane" and not ambiguity.level and ambiguity.front_deg is None
        # A tilted plane mirrors a level talker to any height, where coarse rings would split it.
        if tilted and 0 < rings_deg[-1] < _TILTED_TOP_DEG:
            return np.linspace(rings_deg[0], _TILTED_TOP_DEG, max(_TILTED_RINGS, len(rings_deg)))
        return rings_deg

    def tables(self, mics: Tensor, directions: Tensor) -> Geometry:
        raise NotImplementedError

    def average(self, values: Tensor, state: State) -> Tensor:
        """Recursively, over the frames of `[..., frames, features]`."""
        return running_means(values, (self.span,), state).squeeze(-3) if self.span else values

    def estimate(self, scores: Tensor, shown: Tensor) -> Estimate:
        """From `[batch, frames, directions]` in [0, 1]: each azimuth's best, above the lowest."""
        best, best_shown = (
            x.unflatten(-1, (self._azimuths, -1)).amax(-1) for x in (scores, scores * shown)
        )
        return Estimate(
            ((best_shown - best.amin(-1, keepdim=True)).clamp(0, 1) @ self._interpolation).clamp(
                0, 1
            )
        )
