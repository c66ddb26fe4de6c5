"""Short-time spectra, and what pairs of microphones make of them."""

import numpy as np
import torch
from torch import Tensor

from ssl_bench.features.constants import constant
from ssl_bench.timing import Timing


@constant
def _window(size: int, level: float) -> np.ndarray:
    return level - (1 - level) * np.cos(np.arange(size) * (2 * np.pi / size))


def stft(audio: Tensor, timing: Timing, size: int | None = None, hamming: bool = False) -> Tensor:
    """Complex `[..., frames, bins]`: a periodic Hann window, not centred, unscaled."""
    frames = audio.float().unfold(-1, timing.window, timing.hop)
    window = _window(audio.device, timing.window, 0.54 if hamming else 0.5)
    return torch.fft.rfft(frames * window, size)


@constant
def pair_indices(channels: int) -> np.ndarray:
    """`[2, pairs]`: each i < j, in lexicographic order."""
    return np.array(np.triu_indices(channels, 1))


def power(parts: Tensor) -> Tensor:
    """The squared modulus of `[..., 2]` real and imaginary parts."""
    squares = parts.square()
    return squares[..., 0] + squares[..., 1]


def phat_cross_spectra(spectra: Tensor, bins: slice, floor: float = 0.0) -> tuple[Tensor, Tensor]:
    """Both parts of X_i conj(X_j) at unit modulus, for i < j: `[batch, pairs, frames, bins]`.

    They are zero where there is no signal, and fade under `floor` times the frame's mean power.
    With a floor, they also fade under the rounding errors that a DC offset leaves in every bin.
    """
    first, second = pair_indices(spectra.device, spectra.shape[1])
    whole = torch.view_as_real(spectra)
    parts = whole[..., bins, :].movedim(-1, 0).contiguous()
    level = torch.addcmul(parts[0].square(), parts[1], parts[1])
    least: Tensor | float = 1e-20
    if floor:
        least = floor * level.mean(-1, keepdim=True) + 1e-12 * whole[..., :1, 0].square() + least
    unit = parts * (level + least).rsqrt()
    (a, b), (c, d) = unit.index_select(2, first), unit.index_select(2, second)
    return torch.addcmul(a * c, b, d), torch.addcmul(b * c, a, d, value=-1)


@constant
def _turn(bins: int) -> np.ndarray:
    return np.kron(np.eye(bins), [[1.0, -1.0], [1.0, 1.0]])


def covariance(parts: Tensor) -> Tensor:
    """`[..., channels, bins, 2]` spectra to their covariance over those bins, `[..., channels²]`.

    A Hermitian matrix is stored as its real plus its imaginary part. That loses nothing, keeps
    inner products, and lets one real matrix product steer it (see `steering.steering_table`).
    """
    flat = parts.flatten(-2)
    return (flat @ _turn(flat.device, parts.shape[-2]) @ flat.transpose(-1, -2)).flatten(-2)


@constant
def _to_lags(size: int, lags: int) -> np.ndarray:
    bins = np.arange(size // 2 + 1)[:, None]
    phase = bins * (np.arange(lags) - lags // 2) * (2 * np.pi / size)
    return np.stack([np.cos(phase), -np.sin(phase)]) * (1 + (2 * bins % size > 0)) / size


def lags_of(real: Tensor, imaginary: Tensor, lags: int, sign: int = 1) -> Tensor:
    """Only these lags of the inverse FFT, zero lag mid-way. `sign=-1` conjugates the spectra."""
    for_real, for_imaginary = _to_lags(real.device, 2 * real.shape[-1] - 2, lags)
    return torch.add(real @ for_real, imaginary @ for_imaginary, alpha=sign)


def gcc_phat(spectra: Tensor, lags: int, sign: int = 1) -> Tensor:
    """`[batch, pairs, frames, lags]`. With `sign=-1`, a positive lag means that j hears later."""
    return lags_of(*phat_cross_spectra(spectra, slice(None)), lags, sign)
