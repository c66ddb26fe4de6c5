"""Causal running means."""

import torch
from torch import Tensor

from ssl_bench.state import State

_CHUNK = 32  # the cost a frame grows with the chunk's length, and the overhead shrinks


def running_means(values: Tensor, spans: tuple[float, ...], state: State) -> Tensor:
    """`[..., frames, features]` to `[..., spans, frames, features]`.

    A frame `lag` ago weighs exp(-lag / span), and the weights so far sum to one.
    """
    frames, count = values.shape[-2], len(spans)
    rates = -1 / torch.tensor(spans, device=values.device)[:, None, None]
    steps = torch.arange(frames, device=values.device)[:, None]
    lags = steps[:_CHUNK] - steps[:_CHUNK].T
    kernel = (rates * lags.clamp(min=0)).exp() * (lags >= 0)
    fading = (rates * (steps + 1)).exp()

    mean = state.recall(values, *values.shape[:-2], count, 1, values.shape[-1])
    weight = state.recall(values, count, 1, 1)
    pieces = []
    for chunk in values.split(_CHUNK, -2):
        size = chunk.shape[-2]
        recent, carried = kernel[:, :size, :size], fading[:, :size] * weight
        total = recent.sum(-1, keepdim=True) + carried
        fresh = ((recent / total).flatten(0, 1) @ chunk).unflatten(-2, (count, size))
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
