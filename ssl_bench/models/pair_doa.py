"""Speaker localization (MSLD) with one array, from the features of its pairs."""

from torch import Tensor

from ssl_bench.models.base import AZIMUTH_BINS, Estimate, Geometry
from ssl_bench.models.pairs.fitted import FittedToArray
from ssl_bench.state import State


class PairDoa(FittedToArray):
    outputs = AZIMUTH_BINS
    threshold = 0.45

    def forward(self, audio: Tensor, geometry: Geometry, state: State) -> Estimate:
        return Estimate.from_logits(self.output(audio))
