"""SELDnet (Adavanne et al., 2018), with the features and sizes of the DCASE2021 baseline."""

import torch
from torch import Tensor, nn
from torch.nn.functional import pad

from data_modules.arrays import ArrayLike, load_array
from data_modules.events import SELD_CLASSES
from ssl_bench.features.spectra import gcc_phat, power, stft
from ssl_bench.models.base import Estimate, Geometry, SpectrumModel
from ssl_bench.models.pairs.base import CLIP_TIMING, RATE, STEP_TIMING, STEPS, clips
from ssl_bench.state import State

_FFT = 1024
_BANDS = 64
_DROPOUT = 0.05


class Seldnet(SpectrumModel):
    task = "events"
    timing = CLIP_TIMING
    order_invariant = False
    _mel: Tensor

    def __init__(
        self, array: ArrayLike = "respeaker_micpairtrain", filters: int = 64, width: int = 128
    ) -> None:
        from librosa.filters import mel

        super().__init__()
        self.fixed_array = load_array(array)
        bank = torch.from_numpy(mel(sr=RATE, n_fft=_FFT, n_mels=_BANDS).T.copy())
        self.register_buffer("_mel", bank, persistent=False)
        channels, self.convs = len(self.fixed_array), nn.Sequential()
        maps = (channels * (channels + 1) // 2, filters, filters)
        for inputs, pool in zip(maps, ((STEPS, 4), (1, 4), (1, 2)), strict=True):
            conv, norm = nn.Conv2d(inputs, filters, 3, padding=1), nn.BatchNorm2d(filters)
            self.convs.extend([conv, norm, nn.ReLU(), nn.MaxPool2d(pool), nn.Dropout(_DROPOUT)])
        self.rnns = nn.ModuleList(
            nn.GRU(inputs, width, batch_first=True, bidirectional=True)
            for inputs in (2 * filters, width)
        )
        self.head = nn.Sequential(
            nn.Linear(width, width), nn.Dropout(_DROPOUT), nn.Linear(width, 3 * SELD_CLASSES)
        )

    def forward(self, audio: Tensor, geometry: Geometry, state: State) -> Estimate:
        spectra = stft(pad(clips(audio), (STEP_TIMING.hop, 0)), STEP_TIMING, _FFT)
        levels = 10 * (power(torch.view_as_real(spectra)) @ self._mel).clamp(min=1e-10).log10()
        x = self.convs(torch.cat([levels, gcc_phat(spectra, _BANDS, sign=-1)], 1))
        x = x.transpose(1, 2).flatten(2)
        for rnn in self.rnns:
            forwards, backwards = rnn(x)[0].chunk(2, -1)
            x = forwards * backwards
        accdoa = self.head(x).float().tanh()
        return Estimate.from_accdoa(accdoa.reshape(len(audio), -1, accdoa.shape[-1]))
