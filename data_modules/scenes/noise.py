"""White noise, the same on every device."""

from functools import lru_cache

import numpy as np
import scipy.special
import torch
from torch import Tensor

_QUANTILES = scipy.special.ndtri((np.arange(2**16) + 0.5) / 2**16).astype(np.float32)
_BANK = 2**22
_MOST_CHANNELS = 64


def white(rng: np.random.Generator, samples: int) -> np.ndarray:
    """Gaussian noise from a table of quantiles, several times as fast as `standard_normal`."""
    return _QUANTILES.take(rng.integers(len(_QUANTILES), size=samples, dtype=np.uint16))


def sensor_starts(rng: np.random.Generator, channels: int) -> np.ndarray:
    """Where each channel begins in one long loop of noise: seconds apart, so unrelated."""
    places = rng.permutation(_MOST_CHANNELS)[:channels] * (_BANK // _MOST_CHANNELS)
    return (rng.integers(_BANK) + places) % _BANK


def sensor_noise(starts: Tensor, samples: int) -> Tensor:
    """`[..., samples]` of unit power, on the device of `starts`."""
    loops = 2 + samples // _BANK
    stretches = _bank(starts.device, loops).unfold(0, samples, 1)
    return stretches[starts]


@lru_cache(2)
def _bank(device: torch.device, loops: int) -> Tensor:
    return torch.from_numpy(np.tile(white(np.random.default_rng(0), _BANK), loops)).to(device)
