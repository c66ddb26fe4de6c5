"""MUSIC (Schmidt, 1986), with one source in each band and every band's spectrum normalised."""

from collections.abc import Sequence

import torch
from torch import Tensor

from data_modules.errors import InputError
from ssl_bench.features.spectra import covariance, power
from ssl_bench.features.steering import steering_table, wavenumbers
from ssl_bench.models.base import Estimate, Geometry
from ssl_bench.models.classical import GridSearch
from ssl_bench.state import State

_SQUARINGS = 4
_BANDS_AT_ONCE = 8  # keeps the maps in the processor's cache


class Music(GridSearch):
    """The defaults are the tuned setting."""

    threshold = 0.15
    max_channels = 32
    needs_spare_channel = True

    def __init__(
        self,
        azimuths: int = 120,
        elevations: int = 7,
        max_elevation_deg: float = 54,
        averaging_s: float = 0.3,
        band_hz: Sequence[float] = (200, 6200),
        hop: int = 256,
        bins_per_band: int = 4,
        floor: float = 0.02,
    ) -> None:
        """`floor` is added to the share of a steering vector that lies in the noise subspace."""
        super().__init__(azimuths, elevations, max_elevation_deg, averaging_s, band_hz, hop)
        if not 1 <= bins_per_band <= self.bins.stop - self.bins.start or floor <= 0:
            raise InputError("bins_per_band must fit into band_hz, and floor must be positive.")
        bands = (self.bins.stop - self.bins.start) // bins_per_band
        self.bins = slice(self.bins.start, self.bins.start + bands * bins_per_band)
        self.bins_per_band, self.floor = bins_per_band, floor

    def tables(self, mics: Tensor, directions: Tensor) -> Geometry:
        bins = torch.arange(self.bins.start, self.bins.stop).to(mics)
        k = wavenumbers(bins.view(-1, self.bins_per_band).mean(1), self.timing)
        return (steering_table(mics, k, directions.to(mics)).div_(-mics.shape[1]),)

    def from_spectra(self, spectra: Tensor, geometry: Geometry, state: State) -> Estimate:
        steering, shown = geometry
        parts = torch.view_as_real(spectra)[..., self.bins, :]
        # Every frame and bin weighs the same, but the microphones keep their relative levels.
        parts = parts * (power(parts).sum(1, keepdim=True) + 1e-20).rsqrt()[..., None]
        bands = parts.unflatten(3, (-1, self.bins_per_band)).permute(3, 0, 2, 1, 4, 5)
        signal = self.average(covariance(bands), state)
        if self.span or self.bins_per_band > 1:  # a single snapshot is its own projector
            signal = _principal_projector(signal.unflatten(-1, (spectra.shape[1], -1))).flatten(-2)

        total = signal.new_zeros(())
        for some, table in zip(
            signal.split(_BANDS_AT_ONCE), steering.split(_BANDS_AT_ONCE), strict=True
        ):
            noise = (some @ table).add_(1 + self.floor)
            total = total + (noise.amin(-1, keepdim=True) / noise).sum(0)
        return self.estimate(total / len(signal), shown)


def _principal_projector(matrix: Tensor) -> Tensor:
    """By repeated squaring: cheaper than an eigendecomposition, and steady when eigenvalues tie.

    The Hermitian matrices are stored as in `spectra.covariance`.
    """
    hermitian = torch.complex(matrix + matrix.mT, matrix - matrix.mT)
    for _ in range(_SQUARINGS):
        parts = torch.view_as_real(hermitian @ hermitian)
        trace = parts[..., 0].diagonal(0, -2, -1).sum(-1)[..., None, None, None]
        hermitian = torch.view_as_complex(parts / (trace + 1e-12))
    return hermitian.real + hermitian.imag
