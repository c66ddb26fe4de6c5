"""What every model declares, and all that the rest of the code asks of it."""

from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from data_modules.errors import InputError
from ssl_bench.features.spectra import stft
from ssl_bench.state import State
from ssl_bench.timing import Timing

AZIMUTH_BINS = 360

Geometry = tuple[Tensor, ...]


class Estimate(NamedTuple):
    spectrum: Tensor  # [batch, frames, 360], in [0, 1]; bin k is k degrees
    logits: tuple[Tensor, ...] = ()  # of each supervised output, the spectrum's last
    elevation_deg: Tensor | None = None  # [batch, frames, 360]: of a source at that azimuth
    accdoa: Tensor | None = None  # [batch, frames, 3 * classes]: all x, then all y, then all z
    delays: Tensor | None = None  # [batch, pairs, frames, bins]: a score for each delay

    @classmethod
    def from_logits(cls, *logits: Tensor, elevation_deg: Tensor | None = None) -> "Estimate":
        return cls(logits[-1].float().sigmoid(), logits, elevation_deg)

    @classmethod
    def from_accdoa(cls, accdoa: Tensor) -> "Estimate":
        """Each class's vector gives the spectrum a narrow peak, as high as the vector is long."""
        x, y, z = accdoa[..., None].chunk(3, -2)
        level = (x * x + y * y + 1e-12).sqrt()
        azimuths = torch.arange(AZIMUTH_BINS, device=accdoa.device) * (torch.pi / 180)
        cosine = (x * azimuths.cos() + y * azimuths.sin()) / level
        peaks = (level * level + z * z).sqrt().clamp(max=1) * (100 * (cosine - 1)).clamp(
            -30, 0
        ).exp()
        spectrum, loudest = peaks.max(-2)
        elevation_deg = torch.atan2(z, level)[..., 0].gather(-1, loudest) * (180 / torch.pi)
        return cls(spectrum, (accdoa,), elevation_deg, accdoa)


class SpectrumModel(nn.Module):
    """A map from multichannel audio to a spatial spectrum: causal, unless `timing` has blocks."""

    task = "spectrum"  # what it is trained on; or "phases", "delays", "events"
    timing = Timing()
    fixed_array: np.ndarray | None = None  # the one centred geometry that it accepts, if so
    max_channels = 32
    order_invariant = True  # reordering channels and coordinates together changes nothing
    # When the number of sources is not given, a peak counts if it is this high,
    threshold = 0.5
    side_lobe_share = 0.0  # and more than this share of its frame's highest.
    graph_is_faster = False  # in ONNX Runtime, even on long blocks; single frames always are
    needs_spare_channel = False  # it finds only fewer sources than there are microphones
    ignores_noise = True  # if not, peaks count only while `presence.Presence` hears a sound

    def prepare(self, mics: Tensor) -> Geometry:
        """Work that depends only on the `[batch, channels, 3]` arrays and on no parameter."""
        return (mics,)

    def forward(self, audio: Tensor, geometry: Geometry, state: State) -> Estimate:
        """An estimate for each whole frame of `[batch, channels, samples]`."""
        raise NotImplementedError

    def starting_weights(self, earlier: "SpectrumModel") -> dict[str, Any]:
        """The state to start from, when training goes on from another model."""
        return earlier.state_dict()

    def check_array(self, mics: np.ndarray) -> None:
        """Refuse centred positions that this model cannot work with."""
        name = type(self).__name__
        if len(mics) > self.max_channels:
            raise InputError(
                f"{name} takes at most {self.max_channels} microphones, not {len(mics)}. "
                "Choose some of the channels, and give only their coordinates."
            )
        fixed = self.fixed_array
        if fixed is not None and (
            fixed.shape != mics.shape or np.linalg.norm(fixed - mics, axis=1).max() > 0.001
        ):
            raise InputError(
                f"This {name} was built for one other array, of {len(fixed)} microphones. "
                "Use that array, or a model for any array, such as beamvote."
            )


class StftModel(SpectrumModel):
    """A model that hears nothing but the STFT of its own `timing`."""

    def forward(self, audio: Tensor, geometry: Geometry, state: State) -> Estimate:
        return self.from_spectra(stft(audio, self.timing), geometry, state)

    def from_spectra(self, spectra: Tensor, geometry: Geometry, state: State) -> Estimate:
        """From complex `[batch, channels, frames, bins]`."""
        raise NotImplementedError
