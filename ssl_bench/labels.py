"""Labels on a model's frames, and each task's targets."""

import math
from typing import Any, NamedTuple

import torch
from torch import Tensor

from data_modules.audio import SAMPLE_RATE
from data_modules.events import CLASSES, SELD_CLASSES
from data_modules.example import DIRECTION_STEP, Truth
from ssl_bench.models.base import AZIMUTH_BINS
from ssl_bench.timing import Timing


class FrameLabels(NamedTuple):
    """Each is `[..., talkers, frames]`."""

    active: Tensor
    azimuth_deg: Tensor
    elevation_deg: Tensor
    classes: Tensor

    @property
    def vectors(self) -> Tensor:
        """`[..., talkers, frames, 3]`. An unknown elevation counts as level."""
        azimuth, elevation = self.azimuth_deg.deg2rad(), self.elevation_deg.nan_to_num().deg2rad()
        level = elevation.cos()
        return torch.stack([level * azimuth.cos(), level * azimuth.sin(), elevation.sin()], -1)


def frame_labels(truth: Truth, timing: Timing, voiced_share: float = 2 / 3) -> FrameLabels:
    """A talker is active in a frame if `voiced_share` of its window is voiced."""
    voiced, rate = torch.as_tensor(truth.voiced), timing.sample_rate
    frames = torch.arange(
        timing.frames(voiced.shape[-1] * rate // SAMPLE_RATE), device=voiced.device
    )
    starts, window = (
        frames * (timing.hop * SAMPLE_RATE) // rate,
        timing.window * SAMPLE_RATE // rate,
    )
    so_far = torch.nn.functional.pad(voiced.cumsum(-1, dtype=torch.int32), (1, 0))
    active = so_far[..., starts + window] - so_far[..., starts] >= voiced_share * window
    middles = (starts + window // 2) // DIRECTION_STEP
    classes = torch.as_tensor(truth.classes)
    return FrameLabels(
        active,
        torch.as_tensor(truth.azimuth_deg)[..., middles],
        torch.as_tensor(truth.elevation_deg)[..., middles],
        classes.reshape(*active.shape[:-2], -1, 1).expand(active.shape),
    )


def beams(azimuth_deg: Tensor, beamwidth_deg: float) -> Tensor:
    """`[..., 360]`: 1 at each azimuth, and 3 dB down `beamwidth_deg` from it."""
    kappa = math.log(math.sqrt(2)) / (1 - math.cos(math.radians(beamwidth_deg)))
    apart = torch.arange(AZIMUTH_BINS, device=azimuth_deg.device) - azimuth_deg[..., None]
    return (kappa * (apart.deg2rad().cos() - 1)).clamp(min=-30).exp()


def talker_beams(labels: FrameLabels, beamwidth_deg: float) -> Tensor:
    """`[..., talkers, frames, 360]`. GI-DOAEnet's soft label is their maximum over talkers."""
    return beams(labels.azimuth_deg, beamwidth_deg) * labels.active[..., None]


def delay_labels(model: Any, mics: Tensor, labels: FrameLabels) -> Tensor:
    """`[batch, pairs, frames, classes, bins]` for a `PairTdoa`: 1 at each source's delay."""
    bins = model.delay_bins(mics, labels.vectors.flatten(1, 2).to(mics))
    bins = bins.unflatten(-1, labels.active.shape[1:]).mT
    places = labels.classes.mT[:, None] * model.bins + bins
    target = mics.new_zeros(*bins.shape[:3], len(CLASSES) * model.bins)
    active = labels.active.mT[:, None].expand(places.shape).to(mics)
    return target.scatter_reduce_(-1, places, active, "amax").unflatten(-1, (-1, model.bins))


def accdoa_labels(labels: FrameLabels) -> Tensor:
    """`[batch, frames, 3 * classes]`. Of a class heard twice at once, the first source counts."""
    classes = torch.arange(SELD_CLASSES, device=labels.active.device)
    heard = labels.active[..., None] & (labels.classes[..., None] == classes)
    first = heard & (heard.cumsum(1) == 1)
    return (labels.vectors[..., None] * first[..., None, :]).sum(1).flatten(-2)
