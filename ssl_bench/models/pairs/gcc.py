"""GCC-PHAT of each frame of 0.1 s, plain (He et al., 2018) or masked."""

import torch
from torch import Tensor, nn

from ssl_bench.features.spectra import (
    gcc_phat,
    lags_of,
    pair_indices,
    phat_cross_spectra,
    power,
    stft,
)
from ssl_bench.models.pairs.base import FRAME_TIMING, PairNetwork


class Gcc(PairNetwork):
    timing = FRAME_TIMING

    def __init__(self, lags: int = 51) -> None:
        super().__init__()
        self.lags = self.features = lags

    def forward(self, audio: Tensor) -> Tensor:
        return gcc_phat(stft(audio, self.timing, hamming=True), self.features, sign=-1)


class MaskedGcc(Gcc):
    """A stand-in for GCC-PHAT-SM (Wang et al., 2021), whose layers are not published."""

    def __init__(self, lags: int = 51, width: int = 16) -> None:
        super().__init__(lags)
        first, second, last = (
            nn.Conv1d(inputs, outputs, 9, padding=4)
            for inputs, outputs in ((1, width), (width, width), (width, 1))
        )
        self.mask = nn.Sequential(first, nn.ReLU(), second, nn.ReLU(), last, nn.Sigmoid())

    def forward(self, audio: Tensor) -> Tensor:
        spectra = stft(audio, self.timing, hamming=True)
        level = (power(torch.view_as_real(spectra)) + 1e-12).log() / 2
        masks = self.mask(level.flatten(0, 2)[:, None]).view(level.shape)
        first, second = pair_indices(audio.device, audio.shape[1])
        weight = masks[:, first] * masks[:, second]
        real, imaginary = phat_cross_spectra(spectra, slice(None))
        return lags_of(weight * real, weight * imaginary, self.features, sign=-1)
