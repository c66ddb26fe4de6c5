"""Candidate directions, and the phases that a plane wave from each gives."""

import math

import numpy as np
import torch
from numpy.typing import ArrayLike
from torch import Tensor

from data_modules.arrays import Ambiguity, unit_vectors
from data_modules.arrays.directions import SPEED_OF_SOUND
from ssl_bench.timing import Timing


def direction_grid(azimuths: int, elevations_deg: ArrayLike, turn_deg: float = 0.0) -> Tensor:
    """`[azimuths * elevations, 3]` unit vectors, the elevation changing fastest."""
    azimuth_deg = np.arange(azimuths)[:, None] * 360 / azimuths + turn_deg
    return torch.from_numpy(unit_vectors(azimuth_deg, elevations_deg)).float().flatten(0, 1)


def wavenumbers(bins: Tensor, timing: Timing) -> Tensor:
    return bins * (2 * math.pi * timing.sample_rate / timing.window / SPEED_OF_SOUND)


def baselines(mics: Tensor) -> Tensor:
    """`[..., channels², 3]`: m_i - m_j, in the order of `spectra.covariance`."""
    return (mics[..., :, None, :] - mics[..., None, :, :]).flatten(-3, -2)


def steering_table(mics: Tensor, wavenumber: Tensor, directions: Tensor) -> Tensor:
    """`[bands, batch, channels², directions]`. A covariance times it is its steered power."""
    phase = wavenumber[:, None, None, None] * (baselines(mics) @ directions.T)
    return phase.sub_(math.pi / 4).cos_().mul_(math.sqrt(2))


def pair_weights(mics: Tensor) -> Tensor:
    """`[channels²]` weights that average a covariance over pairs of different microphones."""
    channels = mics.shape[-2]
    return (1 - torch.eye(channels, device=mics.device)).flatten() / (channels * (channels - 1))


def reported_side(mics: Tensor, directions: Tensor) -> Tensor:
    """`[batch, directions]`: false for the mirror images that a flat array or a line hears."""
    vectors = directions.cpu().numpy()
    shown = [Ambiguity.of(one).shows(vectors) for one in mics.cpu().numpy()]
    return torch.from_numpy(np.array(shown)).to(mics.device, non_blocking=True)
