"""IPDnet for variable arrays (Wang, Yang and Li, 2024): each source's direct-path phases."""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import avg_pool2d

from data_modules.arrays.directions import SPEED_OF_SOUND
from ssl_bench.features.constants import constant
from ssl_bench.features.running import running_means, with_past
from ssl_bench.features.spectra import power, stft
from ssl_bench.features.steering import direction_grid, reported_side
from ssl_bench.models.base import AZIMUTH_BINS, Estimate, Geometry, SpectrumModel
from ssl_bench.models.layers import recur
from ssl_bench.state import State
from ssl_bench.timing import Timing

TRACKS = 2

_STEP = Timing(hop=256)
_POOLS = (3, 4)
_STEPS = _POOLS[0] * _POOLS[1]
_BINS = 256
_LEVEL_STEPS = 140.0
_AZIMUTHS = 120
_ELEVATIONS_DEG = (-60, -40, -20, 0, 20, 40, 60)


@constant
def _wavenumbers() -> np.ndarray:
    return np.arange(1, _BINS + 1) * (2 * np.pi * _STEP.sample_rate / _STEP.window / SPEED_OF_SOUND)


@constant
def _interpolation() -> np.ndarray:
    """From the grid's azimuths to whole degrees, by the Fourier series."""
    return (
        np.fft.irfft(np.fft.rfft(np.eye(_AZIMUTHS))[:, :-1], AZIMUTH_BINS)
        * AZIMUTH_BINS
        / _AZIMUTHS
    )


def direct_phases(mics: Tensor, directions: Tensor) -> Tensor:
    """`[batch, n, pairs * bins * 2]` of `[batch, n, 3]`: microphone 0 against each other one."""
    nearer_m = (directions[:, :, None] * (mics[:, None, :1] - mics[:, None, 1:])).sum(-1)
    phase = nearer_m[..., None] * _wavenumbers(mics.device)
    return torch.stack([phase.cos(), phase.sin()], -1).flatten(2)


def diffuse_phases(mics: Tensor) -> Tensor:
    """`[batch, pairs * bins * 2]`: what a track holds while it has no source."""
    spacing_m = (mics[:, :1] - mics[:, 1:]).norm(dim=-1, keepdim=True)
    real = torch.special.bessel_j0(spacing_m * _wavenumbers(mics.device))
    return torch.stack([real, 0 * real], -1).flatten(1)


class Mix(nn.Module):
    """Joins a pair's features, their mean over the pairs, and the pair's input."""

    def __init__(self, width: int, dropout: float) -> None:
        super().__init__()
        self.dropout = nn.Dropout(dropout)
        self.layers = nn.Sequential(nn.Linear(2 * width + 4, width), nn.PReLU())

    def forward(self, x: Tensor, inputs: Tensor) -> Tensor:
        x = self.dropout(x)
        return self.layers(torch.cat([x, x.mean(1, keepdim=True).expand_as(x), inputs], -1))


class Block(nn.Module):
    """Along frequency and then along time, on `[batch, pairs, steps, bins, features]`."""

    def __init__(self, inputs: int, width: int, dropout: float) -> None:
        super().__init__()
        self.full_band = nn.LSTM(inputs, width // 2, batch_first=True, bidirectional=True)
        self.narrow_band = nn.LSTM(width, width)
        self.first_mix, self.second_mix = Mix(width, dropout), Mix(width, dropout)

    def forward(self, x: Tensor, inputs: Tensor, state: State) -> Tensor:
        x = self.first_mix(self.full_band(x.flatten(0, 2))[0].unflatten(0, x.shape[:3]), inputs)
        by_bin = x.transpose(2, 3)
        x = recur(self.narrow_band, by_bin.flatten(0, 2), state).unflatten(0, by_bin.shape[:3])
        return self.second_mix(x.transpose(2, 3), inputs)


class IpdNet(SpectrumModel):
    """It sees no coordinates. The spectrum is each direction's match with the better track."""

    task = "phases"
    timing = Timing(window=_STEP.samples(_STEPS), hop=_STEPS * _STEP.hop)
    order_invariant = False
    side_lobe_share = 0.9

    def __init__(self, width: int = 128, dropout: float = 0.2) -> None:
        super().__init__()
        self.blocks = nn.ModuleList(Block(inputs, width, dropout) for inputs in (4, width))
        self.convs = nn.ModuleList(
            nn.Conv2d(width, outputs, 3, padding=(0, 1), bias=False)
            for outputs in (width, width, 2 * TRACKS)
        )

    def prepare(self, mics: Tensor) -> Geometry:
        """Each direction's phases over their number, or zero for mirror images."""
        grid = direction_grid(_AZIMUTHS, _ELEVATIONS_DEG).to(mics)
        table = direct_phases(mics, grid[None])
        table *= reported_side(mics, grid)[..., None] / (table.shape[-1] / 2)
        return (table.mT,)

    def forward(self, audio: Tensor, geometry: Geometry, state: State) -> Estimate:
        audio = audio[..., : self.timing.samples(self.timing.frames(audio.shape[-1]))]
        parts = torch.view_as_real(stft(audio, _STEP))[..., 1:, :]
        with torch.autocast(audio.device.type, enabled=False):
            level = running_means(
                power(parts).sqrt().mean((1, 3))[..., None], (_LEVEL_STEPS,), state
            )
        parts = parts / (level[..., None] + 1e-6)
        x = inputs = torch.cat([parts[:, :1].expand_as(parts[:, 1:]), parts[:, 1:]], -1)
        for block in self.blocks:
            x = block(x, inputs, state)
        x = x.flatten(0, 1).permute(0, 3, 1, 2)
        for conv, pool in zip(self.convs, (*_POOLS, None), strict=True):
            x = conv(with_past(x, 2, 2, state))
            x = avg_pool2d(x.relu(), (pool, 1)) if pool else x.float().tanh()
        x = x.unflatten(0, (len(audio), -1)).unflatten(2, (TRACKS, 2))
        tracks = x.permute(0, 4, 2, 1, 5, 3).flatten(3)  # [batch, frames, tracks, phases]
        matches = (tracks.flatten(1, 2) @ geometry[0]).unflatten(1, (-1, TRACKS)).amax(2)
        best = matches.unflatten(-1, (_AZIMUTHS, -1)).amax(-1)
        return Estimate((best @ _interpolation(audio.device)).float().clamp(0, 1), (tracks,))
