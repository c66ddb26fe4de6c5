"""When frames happen. A frame's time is the end of the audio that it has seen."""

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Timing:
    sample_rate: int = 16_000
    window: int = 512
    hop: int = 128
    look_ahead: int = 0  # samples after its window that a frame also needs
    pads_end: bool = False  # whether zeros complete the last hop, or block, of a recording
    block: int = 1  # frames that are made together, each hearing the audio of them all

    @property
    def span(self) -> int:
        """The samples that one frame needs."""
        return self.window + self.look_ahead

    def frames(self, samples: int) -> int:
        """How many frames `samples` complete."""
        return max(0, (samples - self.span) // self.hop + 1) // self.block * self.block

    @property
    def block_s(self) -> float:
        """How far ahead of its window's start a frame may hear, if frames come in blocks."""
        return (self.block > 1) * self.block * self.hop / self.sample_rate

    def samples(self, frames: int) -> int:
        """How many samples `frames` need."""
        return self.span + (frames - 1) * self.hop

    def ends(self, frames: int, first: int = 0) -> np.ndarray:
        """The sample count at which each frame is complete."""
        return self.span + self.hop * np.arange(first, first + frames)

    def times_s(self, frames: int, first: int = 0) -> np.ndarray:
        return self.ends(frames, first) / self.sample_rate


def latest_frames(times_s: np.ndarray, wanted_s: np.ndarray) -> np.ndarray:
    """For each wanted time, the last frame made by then; -1 before the first."""
    return np.searchsorted(times_s, wanted_s + 1e-9, side="right") - 1
