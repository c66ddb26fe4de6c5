"""Short-time spectra, and what pairs of microphones make of them."""

import torch
from torch import Tensor

from ssl_bench.timing import Timing


def stft(audio: Tensor, timing: Timing) -> Tensor:
    """Complex `[..., frames, bins]`: periodic Hann, not centred, unscaled."""
    phase = torch.arange(timing.window, device=audio.device) * (2 * torch.pi / timing.window)
    frames = audio.float().unfold(-1, timing.window, timing.hop)
    return torch.fft.rfft(frames * (0.5 - 0.5 * phase.cos()))


def power(parts: Tensor) -> Tensor:
    """The squared modulus of `[..., 2]` real and imaginary parts."""
    squares = parts.square()
    return squares[..., 0] + squares[..., 1]


def whiten(parts: Tensor) -> Tensor:
    """The phase transform of `[..., 2]`: unit modulus, but zero where there is no signal."""
    return parts * (power(parts) + 1e-20).rsqrt()[..., None]


def phat_cross_spectra(spectra: Tensor, bins: slice) -> tuple[Tensor, Tensor]:
    """Both parts of X_i conj(X_j) at unit modulus, for i < j: `[batch, pairs, frames, bins]`."""
    first, second = torch.triu_indices(spectra.shape[1], spectra.shape[1], 1, device=spectra.device)
    unit = whiten(torch.view_as_real(spectra)[..., bins, :]).movedim(-1, 0).contiguous()
    (a, b), (c, d) = unit.index_select(2, first), unit.index_select(2, second)
    return torch.addcmul(a * c, b, d), torch.addcmul(b * c, a, d, value=-1)


def covariance(parts: Tensor) -> Tensor:
    """`[..., channels, bins, 2]` spectra to their covariance over those bins, `[..., channels²]`.

    A Hermitian matrix is stored as its real plus its imaginary part. That loses nothing, keeps
    inner products, and lets one real matrix product steer it (see `steering.steering_table`).
    """
    flat = parts.flatten(-2)
    size = flat.shape[-1]
    turn = torch.tensor([[1.0, -1.0], [1.0, 1.0]], device=flat.device)
    mixer = (torch.eye(size // 2, device=flat.device)[:, None, :, None] * turn[:, None]).view(
        size, size
    )
    return (flat @ mixer @ flat.transpose(-1, -2)).flatten(-2)


def gcc_phat(spectra: Tensor, lags: int, timing: Timing) -> Tensor:
    """`[batch, pairs, frames, lags]`, zero lag mid-way: only those lags of the inverse FFT."""
    real, imaginary = phat_cross_spectra(spectra, slice(None))
    bins = torch.arange(real.shape[-1], device=real.device)[:, None]
    phase = (
        bins * (torch.arange(lags, device=real.device) - lags // 2) * (2 * torch.pi / timing.window)
    )
    weight = (1 + (2 * bins % timing.window > 0)) / timing.window
    return real @ (weight * phase.cos()) - imaginary @ (weight * phase.sin())
