"""The loss of each task."""

from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, mse_loss, pad, smooth_l1_loss

from data_modules.example import Example
from ssl_bench.config.schema import Loss
from ssl_bench.labels import FrameLabels, beams, talker_beams
from ssl_bench.models import Estimate
from ssl_bench.models.ipdnet import TRACKS, diffuse_phases, direct_phases

_NOISE_WEIGHT = 0.2
_PULSE_BINS = 1.25


def spectrum_loss(
    estimate: Estimate,
    labels: FrameLabels,
    batch: Example,
    beamwidths_deg: Sequence[float],
    weights: Loss,
) -> Tensor:
    """Summed over the supervised outputs, which take the beamwidths from the last backwards."""
    # An output without a label gets a zero gradient, since DDP waits for every parameter's.
    terms = [0 * logits.float().sum() for logits in estimate.logits[: -len(beamwidths_deg)]]
    for logits, width in zip(estimate.logits[::-1], beamwidths_deg[::-1], strict=False):
        logits, target = logits.float(), talker_beams(labels, width).amax(1)
        if weights.bce:
            terms.append(weights.bce * binary_cross_entropy_with_logits(logits, target))
        if weights.mse:
            terms.append(weights.mse * mse_loss(logits.sigmoid(), target))
        if weights.softmax:
            noise_deg = torch.as_tensor(batch.noise_azimuth_deg).to(logits)
            terms.append(weights.softmax * _pointing(logits, target, labels, noise_deg, width))
    if weights.elevation and estimate.elevation_deg is not None:
        terms.append(weights.elevation * _elevation(estimate.elevation_deg.float(), labels))
    return torch.stack(terms).sum()


def delay_loss(outputs: Tensor, target: Tensor, weights: Loss) -> Tensor:
    """`outputs` are logits for each class of the target, or else curves that ignore classes."""
    heard = target.amax(-2)
    if outputs.shape != target.shape:
        bins = torch.arange(target.shape[-1], device=target.device)
        apart = bins[:, None] - bins
        pulses = (-apart.square() / (2 * _PULSE_BINS**2)).exp() * (apart.abs() <= 7)
        curves = (target @ pulses).amax(-2, keepdim=True).float()
        return mse_loss(outputs, curves.expand_as(outputs))
    loss = weights.bce * binary_cross_entropy_with_logits(outputs, target)
    if weights.softmax:
        shares = heard / heard.sum(-1, keepdim=True).clamp(min=1)
        pointing = -(shares * outputs.logsumexp(-2).log_softmax(-1)).sum(-1).mean()
        loss = loss + weights.softmax * pointing
    return loss


def phase_loss(tracks: Tensor, labels: FrameLabels, mics: Tensor) -> Tensor:
    """IPDnet's: in each frame, under the better assignment of two active talkers to tracks."""
    active = pad(labels.active.mT, (0, TRACKS))
    order = active.byte().argsort(dim=-1, descending=True, stable=True)[..., :TRACKS]
    vectors = pad(labels.vectors.transpose(1, 2), (0, 0, 0, TRACKS))
    direct = direct_phases(mics, vectors.take_along_dim(order[..., None], 2).flatten(1, 2))
    heard = active.take_along_dim(order, 2)[..., None]
    target = torch.where(heard, direct.view(tracks.shape), diffuse_phases(mics)[:, None, None])
    straight, swapped = ((tracks - each).square().mean((2, 3)) for each in (target, target.flip(2)))
    return torch.minimum(straight, swapped).mean()


def _pointing(
    logits: Tensor, target: Tensor, labels: FrameLabels, noise_deg: Tensor, width: float
) -> Tensor:
    """Cross-entropy over azimuth, which does not see the spectrum's height.

    Where nobody speaks in a whole scene, the shape points to the noise while the BCE keeps it
    low. So a sound that is not speech is no source, yet is found when the count is given.
    """
    weight = labels.active.any(1) + _NOISE_WEIGHT * noise_deg.isfinite()[:, None]
    target = target + beams(noise_deg, width).nan_to_num()[:, None]
    shares = target / (target.sum(-1, keepdim=True) + 1e-9)
    return -(weight * (shares * logits.log_softmax(-1)).sum(-1)).mean()


def _elevation(elevation_deg: Tensor, labels: FrameLabels) -> Tensor:
    """The error at each active talker's own azimuth, in tens of degrees."""
    bins = labels.azimuth_deg.round().long() % elevation_deg.shape[-1]
    found = elevation_deg.gather(-1, bins.mT).mT
    errors = smooth_l1_loss(found, labels.elevation_deg.nan_to_num(), reduction="none", beta=3)
    return (errors * (labels.active & labels.elevation_deg.isfinite())).sum(1).mean() / 10
