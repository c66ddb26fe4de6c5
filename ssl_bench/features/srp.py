"""SRP-PHAT maps."""

import math

import torch
from torch import Tensor

from data_modules.arrays.directions import SPEED_OF_SOUND
from ssl_bench.features.spectra import pair_indices, phat_cross_spectra
from ssl_bench.features.steering import wavenumbers
from ssl_bench.timing import Timing


def bins_between(band_hz: tuple[float, float], timing: Timing) -> slice:
    low, high = (hertz * timing.window / timing.sample_rate for hertz in band_hz)
    return slice(max(1, math.ceil(low)), min(math.floor(high), timing.window // 2) + 1)


def srp_tables(
    mics: Tensor, directions: Tensor, bins: slice, timing: Timing
) -> tuple[Tensor, Tensor]:
    """Two small matrices whose product is the whole steering matrix, to about 1e-4.

    A pair's correlation is smooth over the few lags that its spacing allows. So the first matrix
    takes a cross-spectrum to that curve's Chebyshev coefficients, and the second reads the curves
    at each direction's lags and averages them.
    """
    first, second = pair_indices(mics.device, mics.shape[1])
    offsets = (mics[:, first] - mics[:, second]).double()
    reach = float(offsets.norm(dim=-1).max())
    widest_phase = math.pi * timing.sample_rate * reach / SPEED_OF_SOUND
    order = torch.arange(math.ceil(widest_phase + 3.5 * widest_phase ** (1 / 3)) + 2).double()

    nodes = (order + 0.5) * math.pi / len(order)
    k = wavenumbers(torch.arange(bins.start, bins.stop).double(), timing)
    phase = k[:, None] * reach * nodes.cos()
    transform = (nodes[:, None] * order).cos() * (2 - (order == 0).double()) / len(order)
    to_curve = torch.cat([phase.cos(), phase.sin()]) @ transform / len(k)

    to_curve, order, directions = (
        t.to(mics, non_blocking=True) for t in (to_curve, order, directions)
    )
    angle = (offsets @ directions.double().T / reach).clamp(-1, 1).acos().to(mics)
    to_map = (order[:, None] * angle[:, :, None]).cos_().flatten(1, 2) / len(first)
    return to_curve, to_map


def correlations(spectra: Tensor, bins: slice, to_curve: Tensor, floor: float = 0.0) -> Tensor:
    """`[batch, frames, coefficients]`; times `to_map` it is the SRP-PHAT map, in [-1, 1]."""
    real, imaginary = phat_cross_spectra(spectra, bins, floor)
    for_real, for_imaginary = to_curve.chunk(2)
    return (real @ for_real + imaginary @ for_imaginary).transpose(1, 2).flatten(2)
