"""BeamVote's physics: each time-frequency patch's vote for each direction. Nothing is learned."""

import math
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from ssl_bench.features.constants import constant
from ssl_bench.features.running import running_means, with_past
from ssl_bench.features.spectra import covariance, power
from ssl_bench.features.steering import (
    baselines,
    direction_grid,
    pair_weights,
    reported_side,
    steering_table,
    wavenumbers,
)
from ssl_bench.state import State
from ssl_bench.timing import Timing

TIMING = Timing(hop=256)
AZIMUTHS = 36
ELEVATIONS_DEG = (-60, -40, -20, 0, 20, 40, 60)
BANDS = 48
PATCH_FEATURES = 24
SPECTRUM_BINS = 96  # up to 3 kHz, where a voice's harmonics show

# Three groups of 16 bands, narrow where harmonics are resolved, from 62 Hz to 7.5 kHz.
_FIRST_BIN = 2
_WIDTHS = (2, 4, 9)
_GROUP = BANDS // len(_WIDTHS)
_SPANS = (3.0, 15.0, 150.0)
_SHARPNESS = 8.0


class Votes(NamedTuple):
    linear: Tensor  # [batch * frames, bands, directions]: the steered power, about its mean
    sharp: Tensor  # the same shape: 1 at a patch's best direction, falling to 0 elsewhere
    sharp_scale: Tensor  # [batch * frames, bands, 1]: larger for a more decided vote
    patches: Tensor  # [batch, frames, bands, PATCH_FEATURES]; blind to level, order and rotation
    spectrum: Tensor  # [batch, frames, SPECTRUM_BINS]: log power about its long-term level


@constant
def _centre_bins() -> np.ndarray:
    widths = np.repeat(_WIDTHS, _GROUP)
    return _FIRST_BIN + widths.cumsum() - (widths + 1) / 2


@constant
def _grid(elevations_deg: tuple[int, ...], turn_deg: int) -> np.ndarray:
    return direction_grid(AZIMUTHS, elevations_deg, turn_deg).numpy()


def vote_tables(mics: Tensor) -> tuple[Tensor, ...]:
    """What `cast_votes` needs of `[batch, channels, 3]` arrays."""
    wavenumber = wavenumbers(_centre_bins(mics.device), TIMING)
    k = wavenumber[:, None, None]
    directions = _grid(mics.device, ELEVATIONS_DEG, 0)
    offsets, pairs = baselines(mics), pair_weights(mics)

    # Averaging the steering over each cell keeps a wide array's narrow lobes from falling between.
    along = _grid(mics.device, (0,) * len(ELEVATIONS_DEG), 90)
    upward = torch.linalg.cross(directions, along)
    along = along * directions[:, :2].norm(dim=1, keepdim=True)
    spread = (offsets @ along.T * math.radians(360 / AZIMUTHS)).square()
    spread += (offsets @ upward.T * math.radians(ELEVATIONS_DEG[1] - ELEVATIONS_DEG[0])).square()
    table = steering_table(mics, wavenumber, directions)
    table *= (k[..., None].square() * (spread / -24)).clamp_(min=-30).exp_()

    lengths = offsets.norm(dim=-1)
    sensitivity = (1 - torch.sinc(k * lengths / math.pi).square() @ pairs).clamp(min=1e-3)
    shown = reported_side(mics, directions)[:, None].float()
    mean = table @ (shown / shown.sum(-1, keepdim=True)).mT
    table.sub_(mean).mul_(shown * pairs[:, None]).mul_(sensitivity.rsqrt()[..., None, None])
    facts = [
        sensitivity,
        ((k * lengths) @ pairs).log() / 2,
        torch.full_like(sensitivity, math.log(mics.shape[1] / 6)),
        shown.mean((1, 2)).expand_as(sensitivity) * 2 - 1.5,
    ]
    return table, mean * pairs[:, None], pairs, torch.stack(facts, -1)[:, :, None]


@torch.no_grad()
def cast_votes(spectra: Tensor, tables: tuple[Tensor, ...], state: State) -> Votes:
    table, mean_steering, pairs, facts = tables
    parts = torch.view_as_real(spectra)
    parts = parts[..., _FIRST_BIN : _FIRST_BIN + _GROUP * sum(_WIDTHS), :]
    bin_power = power(parts).mean(1) + 1e-20
    # Bins 80 dB under the frame's mean hold only leakage or what a resampler left.
    floor = 1e-8 * bin_power.mean(-1, keepdim=True)
    bin_power = bin_power + floor
    coherence = _coherence(parts * bin_power.rsqrt().sqrt()[:, None, :, :, None], floor.sqrt())

    linear = coherence @ table  # [bands, batch, frames, directions]
    best = linear.amax(-1, keepdim=True)
    steepness = _SHARPNESS / math.log(2) * facts[..., :1].rsqrt()
    sharp = (linear - best).mul_(steepness).clamp_(min=-30 / math.log(2)).exp2_()
    sharp_scale = sharp.mean(-1, keepdim=True).rsqrt()

    linear = linear.flatten(1, 2).transpose(0, 1)
    overall = linear.sum(1, keepdim=True)
    agreement = linear @ (overall * (overall.square().sum(-1, keepdim=True) + 1e-6).rsqrt()).mT
    spatial = [
        2 * best,
        coherence @ mean_steering,
        sharp_scale.log() - 1,
        agreement.transpose(0, 1).reshape(best.shape) / 4,
        *_steadiness(coherence * pairs.sqrt(), state),
        facts.expand(-1, -1, best.shape[2], -1),
    ]
    levels, spectrum = _levels(bin_power, state)
    return Votes(
        linear,
        sharp.flatten(1, 2).transpose(0, 1),
        sharp_scale.flatten(1, 2).transpose(0, 1),
        torch.cat([torch.cat(spatial, -1).permute(1, 2, 0, 3), levels], -1),
        spectrum,
    )


def _by_band(values: Tensor, dim: int) -> list[Tensor]:
    """Each group's bins, with the bin axis `dim` divided into bands and their bins."""
    groups = values.split([_GROUP * width for width in _WIDTHS], dim)
    return [group.unflatten(dim, (_GROUP, -1)) for group in groups]


def _coherence(parts: Tensor, floor: Tensor) -> Tensor:
    """`[bands, batch, frames, channels²]`, each channel scaled to unit power in each band."""
    bands = []
    for group in _by_band(parts, 3):
        group = group.permute(3, 0, 2, 1, 4, 5).flatten(-2).contiguous()
        scale = (group.square().sum(-1) + floor).rsqrt()
        bands.append(covariance((group * scale[..., None]).unflatten(-1, (-1, 2))))
    return torch.cat(bands)


def _steadiness(coherence: Tensor, state: State) -> list[Tensor]:
    """How much a patch resembles itself, the one before, the band below and its running means."""

    def inner(a: Tensor, b: Tensor) -> Tensor:
        return (a * b).sum(-1, keepdim=True)

    before = with_past(coherence, 1, 2, state)[:, :, :-1]
    means = running_means(coherence, _SPANS, state)
    return [
        inner(coherence, coherence),
        inner(coherence, before),
        inner(coherence, coherence.roll(1, 0)),
        inner(coherence[:, :, None], means)[..., 0].mT,
        inner(means, means)[..., 0].mT,
    ]


def _levels(bin_power: Tensor, state: State) -> tuple[Tensor, Tensor]:
    """Each band's level against its own past and the frame's, and the low bins' levels."""
    band_power = torch.cat([group.mean(-1) for group in _by_band(bin_power, 2)], -1)
    log_power = band_power.log()
    # Digital silence must not drag the long-term level down, so it is given no weight.
    audible = (band_power.amax(-1, keepdim=True) > 1e-19).float()
    weighted = torch.cat([band_power * audible, log_power * audible, audible], -1)
    means = running_means(weighted, _SPANS, state) + 1e-30
    mean_power, mean_log = (means[..., :-1] / means[..., -1:]).split(BANDS, -1)
    usual = mean_log[:, -1].mean(-1, keepdim=True)
    contrasts = torch.cat(
        [
            (log_power[:, None] - mean_power.log()) / 2,
            (log_power[:, None] - mean_log[:, 1:]) / 3,
            (log_power - usual)[:, None] / 4,
            (log_power - log_power.mean(-1, keepdim=True))[:, None] / 4,
        ],
        1,
    )
    spectrum = (bin_power[..., :SPECTRUM_BINS].log() - usual) / 4
    return contrasts.clamp(-4, 4).permute(0, 2, 3, 1), spectrum.clamp(-4, 4)
