"""Labels on a model's frames, and the soft targets of GI-DOAEnet's eqs. 22-24."""

import math
from typing import NamedTuple

import torch
from torch import Tensor

from data_modules.example import DIRECTION_STEP, Truth
from ssl_bench.models.base import AZIMUTH_BINS
from ssl_bench.timing import Timing

_VOICED_SHARE = 2 / 3


class FrameLabels(NamedTuple):
    """Each is `[..., talkers, frames]`."""

    active: Tensor
    azimuth_deg: Tensor
    elevation_deg: Tensor


def frame_labels(truth: Truth, timing: Timing) -> FrameLabels:
    """A talker is active in a frame if two thirds of its window is voiced."""
    voiced = torch.as_tensor(truth.voiced)
    starts = torch.arange(timing.frames(voiced.shape[-1]), device=voiced.device) * timing.hop
    so_far = torch.nn.functional.pad(voiced.cumsum(-1, dtype=torch.int32), (1, 0))
    active = (
        so_far[..., starts + timing.window] - so_far[..., starts] >= _VOICED_SHARE * timing.window
    )
    middles = (starts + timing.window // 2) // DIRECTION_STEP
    return FrameLabels(
        active,
        torch.as_tensor(truth.azimuth_deg)[..., middles],
        torch.as_tensor(truth.elevation_deg)[..., middles],
    )


def beams(azimuth_deg: Tensor, beamwidth_deg: float) -> Tensor:
    """`[..., 360]`: 1 at each azimuth, and 3 dB down `beamwidth_deg` from it."""
    kappa = math.log(math.sqrt(2)) / (1 - math.cos(math.radians(beamwidth_deg)))
    apart = torch.arange(AZIMUTH_BINS, device=azimuth_deg.device) - azimuth_deg[..., None]
    return (kappa * (apart.deg2rad().cos() - 1)).clamp(min=-30).exp()


def talker_beams(labels: FrameLabels, beamwidth_deg: float) -> Tensor:
    """`[..., talkers, frames, 360]`. The soft label is their maximum over talkers."""
    return beams(labels.azimuth_deg, beamwidth_deg) * labels.active[..., None]
