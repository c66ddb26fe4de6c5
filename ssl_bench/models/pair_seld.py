"""Event localization and detection (SELD) with one array, from the features of its pairs."""

from torch import Tensor

from data_modules.events import SELD_CLASSES
from ssl_bench.models.base import Estimate, Geometry
from ssl_bench.models.pairs.fitted import FittedToArray
from ssl_bench.state import State


class PairSeld(FittedToArray):
    task = "events"
    outputs = 3 * SELD_CLASSES

    def forward(self, audio: Tensor, geometry: Geometry, state: State) -> Estimate:
        return Estimate.from_accdoa(self.output(audio).float().tanh())
