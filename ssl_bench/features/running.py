"""Causal running means."""

import numpy as np
import torch
from torch import Tensor

from ssl_bench.features.constants import constant
from ssl_bench.state import State

_CHUNK = 32  # the cost a frame grows with the chunk's length, and the overhead shrinks


@constant
def _decay(spans: tuple[float, ...], frames: int) -> np.ndarray:
    """`[spans, frames, 1 + frames]`: the weight, at each frame, of the past and of each frame."""
    lags = np.arange(frames)[:, None] - np.arange(-1, frames)
    return np.exp(-lags.clip(0) / np.array(spans)[:, None, None]) * (lags >= 0)


def running_means(values: Tensor, spans: tuple[float, ...], state: State) -> Tensor:
    """`[..., frames, features]` to `[..., spans, frames, features]`.

    A frame `lag` ago weighs exp(-lag / span), and the weights so far sum to one.
    """
    mean = state.recall(values, *values.shape[:-2], len(spans), 1, values.shape[-1])
    weight = state.recall(values, len(spans), 1, 1)
    pieces = []
    for chunk in values.split(_CHUNK, -2):
        size = chunk.shape[-2]
        fading, recent = _decay(values.device, spans, size).split([1, size], -1)
        carried = fading * weight
        total = recent.sum(-1, keepdim=True) + carried
        fresh = ((recent / total).flatten(0, 1) @ chunk).unflatten(-2, (len(spans), size))
        pieces.append(torch.addcmul(fresh, carried / total, mean))
        mean, weight = pieces[-1][..., -1:, :], total[:, -1:]
    state.keep(mean, weight)
    return torch.cat(pieces, -2) if len(pieces) > 1 else pieces[0]


def with_past(values: Tensor, frames: int, dim: int, state: State) -> Tensor:
    """`values` preceded along `dim` by the `frames` that came before, zeros at first."""
    shape = list(values.shape)
    shape[dim] = frames
    joined = torch.cat([state.recall(values, *shape), values], dim)
    state.keep(joined.narrow(dim, values.shape[dim], frames))
    return joined
