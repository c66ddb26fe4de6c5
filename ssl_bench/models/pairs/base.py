"""What a pair's network declares, and the paper's frames."""

from torch import Tensor, nn
from torch.nn.functional import pad

from ssl_bench.features.spectra import stft
from ssl_bench.timing import Timing

RATE = 24_000
FRAMES = 10  # in a clip
STEPS = 5  # of the STFT, in a frame

CLIP_TIMING = Timing(RATE, RATE // FRAMES, RATE // FRAMES, pads_end=True, block=FRAMES)
FRAME_TIMING = Timing(RATE, RATE // FRAMES, RATE // FRAMES)
STEP_TIMING = Timing(RATE, 960, 480)


class PairNetwork(nn.Module):
    """`[batch, channels, samples]` to `[batch, pairs, frames, features]`, all pairs at once."""

    timing = CLIP_TIMING
    features: int
    lags: int | None = None  # if the features are themselves curves over this many delays


def clips(audio: Tensor) -> Tensor:
    """`[batch, channels, samples]` to each whole second: `[batch * clips, channels, RATE]`."""
    seconds = audio.shape[-1] // RATE
    return audio[..., : seconds * RATE].unflatten(-1, (seconds, RATE)).transpose(1, 2).flatten(0, 1)


def clip_spectra(audio: Tensor) -> Tensor:
    """`[batch * clips, channels, 50, 481]`: a centred STFT of each clip, less its first frame."""
    return stft(pad(clips(audio), (0, STEP_TIMING.hop)), STEP_TIMING)


def joined(values: Tensor, batch: int) -> Tensor:
    """`[batch * clips, pairs, FRAMES, features]` to `[batch, pairs, frames, features]`."""
    return values.unflatten(0, (batch, -1)).transpose(1, 2).flatten(2, 3)
