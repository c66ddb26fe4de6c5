"""The robust-TDoA features (An et al.): a learnable mel filter bank, then HiFTA-net."""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import pad, scaled_dot_product_attention

from ssl_bench.features.spectra import pair_indices
from ssl_bench.models.pairs.base import (
    FRAMES,
    RATE,
    STEP_TIMING,
    STEPS,
    PairNetwork,
    clip_spectra,
    joined,
)

_BANDS = 64
_PATCHES = 16
_BINS = STEP_TIMING.window // 2 + 1


def mel_bands() -> list[np.ndarray]:
    """The bins strictly under each of the mel scale's triangles, and Nyquist in the last."""
    edges_hz = 700 * ((1 + RATE / 2 / 700) ** np.linspace(0, 1, _BANDS + 2) - 1)
    edges_hz[-1] += 1
    hertz = np.linspace(0, RATE / 2, _BINS)
    limits = zip(edges_hz, edges_hz[2:], strict=False)
    return [np.flatnonzero((low < hertz) & (hertz < high)) for low, high in limits]


class MelFilterBank(nn.Module):
    """MLFB: for each band, a linear map of both microphones' real and imaginary parts, and ReLU."""

    _bins: Tensor
    _rows: Tensor

    def __init__(self, banks: int) -> None:
        super().__init__()
        bands = mel_bands()
        widths = np.array([len(band) for band in bands])
        bounds = torch.from_numpy((4 * widths) ** -0.5).float()  # as a linear layer would start
        spread = bounds.repeat_interleave(torch.from_numpy(widths))[:, None]
        self.weight = nn.Parameter((2 * torch.rand(widths.sum(), 4 * banks) - 1) * spread)
        self.bias = nn.Parameter((2 * torch.rand(_BANDS, banks) - 1) * bounds[:, None])
        # Bands are padded to one width, with a row of zeros, so that one product serves them all.
        used = np.arange(widths.max()) < widths[:, None]
        bins, rows = np.zeros(used.shape, int), np.full(used.shape, widths.sum())
        bins[used], rows[used] = np.concatenate(bands), np.arange(widths.sum())
        self.register_buffer("_bins", torch.from_numpy(bins), persistent=False)
        self.register_buffer("_rows", torch.from_numpy(rows), persistent=False)

    def forward(self, parts: Tensor) -> Tensor:
        """`[clips, channels, steps, bins, 2]` to `[clips, pairs, steps, bands, banks]`."""
        banks = self.bias.shape[1]
        weight = pad(self.weight, (0, 0, 0, 1))[self._rows].view(_BANDS, -1, 2 * banks)
        by_band = parts.flatten(0, 2).permute(1, 2, 0).contiguous()[self._bins].flatten(1, 2)
        # The map is linear, so each microphone's share is worked out once for all of its pairs.
        shares = (by_band.mT @ weight).transpose(0, 1).unflatten(0, parts.shape[:3])
        first, second = pair_indices(parts.device, parts.shape[1])
        as_first, as_second = shares[..., :banks] + self.bias, shares[..., banks:]
        return (as_first.index_select(1, first) + as_second.index_select(1, second)).relu()


class Transformer(nn.Module):
    """Attention and a feed-forward unit, both residual, over `[batch, tokens, width]`."""

    def __init__(self, width: int, heads: int, head_size: int, dropout: float) -> None:
        super().__init__()
        self.heads, self.head_size = heads, head_size
        self.norm = nn.LayerNorm(width)
        self.project = nn.Linear(width, 3 * heads * head_size, bias=False)
        self.merge, self.dropout = nn.Linear(heads * head_size, width), nn.Dropout(dropout)
        self.feed = nn.Sequential(
            nn.LayerNorm(width),
            nn.Linear(width, 4 * width),
            nn.GELU(),
            nn.Dropout(dropout),
            nn.Linear(4 * width, width),
        )

    def forward(self, x: Tensor) -> Tensor:
        x = x + self.dropout(self._attend(self.norm(x)))
        return x + self.feed(x)

    def _attend(self, x: Tensor) -> Tensor:
        width, scale = x.shape[-1], self.head_size**-0.5
        if self.head_size <= width:
            query, key, value = self.project(x).unflatten(-1, (3, self.heads, -1)).unbind(2)
            heard = scaled_dot_product_attention(*(t.transpose(1, 2) for t in (query, key, value)))
            return self.merge(heard.transpose(1, 2).flatten(2))
        # Heads wider than the tokens: multiplying their matrices first saves three quarters.
        query, key, value = self.project.weight.view(3, self.heads, -1, width)
        merge = self.merge.weight.view(width, self.heads, -1).transpose(0, 1)
        asked = (x @ (query.mT @ key * scale).transpose(0, 1).flatten(1)).view(len(x), -1, width)
        heard = ((asked @ x.mT).softmax(-1) @ x).view(*x.shape[:2], -1)
        return heard @ (merge @ value).mT.flatten(0, 1) + self.merge.bias


class Layer(nn.Module):
    """FA-net over each frame's patches; a bridge; TA-net over the clip's frames."""

    def __init__(self, patch_width: int, frame_width: int, *attention: int, dropout: float) -> None:
        super().__init__()
        heads, head_size = attention
        self.frequency = Transformer(patch_width, heads, head_size, dropout)
        self.norm = nn.LayerNorm(patch_width)
        self.bridge = nn.Linear(_PATCHES * patch_width, frame_width)
        self.time = Transformer(frame_width, heads, head_size, dropout)

    def forward(self, patches: Tensor, frames: Tensor) -> tuple[Tensor, Tensor]:
        patches = self.frequency(patches)
        bridged = self.bridge(self.norm(patches).flatten(1)).unflatten(0, (-1, FRAMES))
        return patches, self.time(frames + bridged)


class Hifta(PairNetwork):
    def __init__(
        self,
        depth: int = 5,
        mlfb: bool = True,
        banks: int = 16,
        patch_width: int = 64,
        frame_width: int = 512,
        heads: int = 4,
        head_size: int = 128,
        features: int = 128,
        dropout: float = 0.1,
    ) -> None:
        super().__init__()
        self.features = features
        self.filters = MelFilterBank(banks) if mlfb else None
        values = banks * _BANDS if mlfb else 4 * (_BINS - 1)
        self.embed = nn.Linear(values * STEPS // _PATCHES, patch_width)
        self.patch_places = nn.Parameter(torch.randn(_PATCHES, patch_width))
        self.frame_tokens = nn.Parameter(torch.randn(FRAMES, frame_width))
        self.frame_places = nn.Parameter(torch.randn(FRAMES, frame_width))
        self.layers = nn.ModuleList(
            Layer(patch_width, frame_width, heads, head_size, dropout=dropout) for _ in range(depth)
        )
        self.head = nn.Sequential(nn.LayerNorm(frame_width), nn.Linear(frame_width, features))

    def forward(self, audio: Tensor) -> Tensor:
        parts = torch.view_as_real(clip_spectra(audio))
        if self.filters:
            x = self.filters(parts)
        else:
            pairs = pair_indices(audio.device, audio.shape[1])
            x = torch.cat([parts[..., 1:, :].index_select(1, side) for side in pairs], -1)
        clips_and_pairs = x.shape[:2]
        x = x.reshape(clips_and_pairs.numel() * FRAMES, STEPS, _PATCHES, -1).transpose(1, 2)
        patches = self.embed(x.flatten(2)) + self.patch_places
        frames = (self.frame_tokens + self.frame_places).expand(clips_and_pairs.numel(), -1, -1)
        for layer in self.layers:
            patches, frames = layer(patches, frames)
        return joined(self.head(frames).unflatten(0, clips_and_pairs), len(audio))
