"""DeepGCC (Vera-Diaz et al., 2021): an encoder and decoder that clean each GCC-PHAT curve."""

from itertools import pairwise

from torch import Tensor, nn

from data_modules.errors import InputError
from ssl_bench.features.spectra import gcc_phat
from ssl_bench.models.pairs.base import FRAMES, STEPS, PairNetwork, clip_spectra, joined

_MAPS = (1, 2, 8, 32, 128)


class DeepGcc(PairNetwork):
    def __init__(self, lags: int = 128) -> None:
        super().__init__()
        if lags < 16 or lags % 16:
            raise InputError(f"DeepGCC halves its lags four times, so {lags} must divide by 16.")
        self.lags, self.features = lags, STEPS * lags
        self.layers = nn.Sequential()
        for inputs, outputs in pairwise((*_MAPS, *_MAPS[-2::-1])):
            resize = nn.MaxPool1d(2) if outputs > inputs else nn.Upsample(scale_factor=2)
            conv = nn.Conv1d(inputs, outputs, 5, padding=2)
            self.layers.extend([conv, resize, nn.BatchNorm1d(outputs), nn.ReLU()])

    def forward(self, audio: Tensor) -> Tensor:
        curves = gcc_phat(clip_spectra(audio), self.features // STEPS, sign=-1)
        cleaned = self.layers(curves.flatten(0, 2)[:, None])
        return joined(cleaned.view(*curves.shape[:2], FRAMES, -1), len(audio))
