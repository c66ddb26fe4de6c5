"""A small method of one's own: a GRU that cleans up SRP-PHAT maps."""

from torch import Tensor, nn

from ssl_bench.features.spectra import stft
from ssl_bench.features.srp import correlations, srp_tables
from ssl_bench.features.steering import direction_grid
from ssl_bench.models import Estimate, Geometry, SpectrumModel
from ssl_bench.models.layers import recur
from ssl_bench.state import State
from ssl_bench.timing import Timing

GRID = direction_grid(36, [-40, 0, 40])
BINS = slice(4, 240)


class MapGru(SpectrumModel):
    timing = Timing(window=512, hop=256)

    def __init__(self, width: int = 64) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(len(GRID))
        self.rnn = nn.GRU(len(GRID), width)
        self.head = nn.Linear(width, 360)

    def prepare(self, mics: Tensor) -> Geometry:
        return srp_tables(mics, GRID, BINS, self.timing)

    def forward(self, audio: Tensor, geometry: Geometry, state: State) -> Estimate:
        to_curve, to_map = geometry
        maps = correlations(stft(audio, self.timing), BINS, to_curve) @ to_map
        return Estimate.from_logits(self.head(recur(self.rnn, self.norm(maps), state)))
