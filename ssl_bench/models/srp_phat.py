"""Steered response power with the phase transform (DiBiase, 2000)."""

from collections.abc import Sequence

from torch import Tensor

from ssl_bench.features.srp import correlations, srp_tables
from ssl_bench.models.base import Estimate, Geometry
from ssl_bench.models.classical import GridSearch
from ssl_bench.state import State

_LEAKAGE = 1e-7  # whitened, the empty band of 8 kHz audio would pull peaks towards zero delay


class SrpPhat(GridSearch):
    """The defaults are the tuned setting."""

    threshold = 0.04

    def __init__(
        self,
        azimuths: int = 180,
        elevations: int = 9,
        max_elevation_deg: float = 60,
        averaging_s: float = 0.3,
        band_hz: Sequence[float] = (100, 7600),
        hop: int = 256,
    ) -> None:
        super().__init__(azimuths, elevations, max_elevation_deg, averaging_s, band_hz, hop)

    def tables(self, mics: Tensor, directions: Tensor) -> Geometry:
        return srp_tables(mics, directions, self.bins, self.timing)

    def from_spectra(self, spectra: Tensor, geometry: Geometry, state: State) -> Estimate:
        to_curve, to_map, shown = geometry
        curves = correlations(spectra, self.bins, to_curve, _LEAKAGE)
        return self.estimate(self.average(curves, state) @ to_map / 2 + 0.5, shown)
