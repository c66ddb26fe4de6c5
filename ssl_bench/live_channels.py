"""Running a model on just the channels that work, and marking the frames that hold no sound."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import soxr

from data_modules.arrays import Ambiguity
from data_modules.dead_channels import ChannelWatch
from data_modules.errors import InputError
from ssl_bench.inference import Frames, FrameStream, Setup
from ssl_bench.models import SpectrumModel
from ssl_bench.presence import Presence


class Stretch(NamedTuple):
    """Frames made from one set of microphones."""

    frames: Frames
    ambiguity: Ambiguity
    left_out: tuple[int, ...]


class LiveChannels:
    """When a channel dies or returns, the model starts afresh on the same grid of frames."""

    def __init__(
        self,
        model: SpectrumModel,
        setup: Setup,
        prepare: Callable[[np.ndarray], Setup] | None,
        sample_rate: float,
        strict: bool,
    ) -> None:
        """`strict` also marks mere noise, and one signal copied to all channels, as no sound.

        Without `prepare`, dead channels are only noted, and stay in.
        """
        self._model, self._whole, self._prepare, self._strict = model, setup, prepare, strict
        self._timing, channels = model.timing, len(setup.mics)
        self._resampler = None
        if sample_rate != (own_rate := model.timing.sample_rate):
            self._resampler = soxr.ResampleStream(sample_rate, own_rate, channels)
        self.watch = ChannelWatch(channels, own_rate)
        self._recent = np.zeros((channels, 0), np.float32)  # enough to start the next frames
        self._samples = self._frames = 0
        self._ends, self._trusted = np.zeros(1), np.ones(1, bool)  # of the ticks still needed
        self._copied_ticks = 0
        self._start(())

    @property
    def copies(self) -> bool:
        """Whether all channels have been identical for longer than chance allows."""
        return self._copied_ticks > 3

    def push(self, block: np.ndarray, last: bool) -> list[Stretch]:
        if self._resampler:
            block = self._resampler.resample_chunk(np.ascontiguousarray(block.T), last).T
        ticks, before, stretches = self.watch.push(block), self._samples, []
        for sample, dead in ticks.changes if ticks and self._prepare else ():
            stretches.append(self._run(block[:, self._samples - before : sample - before]))
            unfinished = self._samples - self._frames * self._timing.hop
            self._start(dead)
            self._feed(self._recent[:, self._recent.shape[1] - unfinished :], False)
        stretches.append(self._run(block[:, self._samples - before :], last))

        # A frame goes by the latest tick that ended no later than it did.
        if ticks:
            self._copied_ticks += int(ticks.copied.sum())
            trusted = ~(ticks.doubtful | ticks.copied & self._strict)
            self._ends = np.concatenate([self._ends, ticks.ends / self._timing.sample_rate])
            self._trusted = np.concatenate([self._trusted, trusted])
        for frames, _, _ in stretches:
            if len(frames.times_s):
                tick = self._ends.searchsorted(frames.times_s, "right") - 1
                frames.audible[:] &= self._trusted[tick]
                self._ends, self._trusted = self._ends[tick[-1] :], self._trusted[tick[-1] :]
        return stretches

    def _start(self, dead: tuple[int, ...]) -> None:
        self._left_out, self._setup, self.deaf = dead, self._whole, False
        self._live: slice | np.ndarray = slice(None)
        if dead and self._prepare:
            live = np.delete(np.arange(len(self._whole.mics)), dead)
            try:
                self._setup, self._live = self._prepare(self._whole.mics[live]), live
            except InputError:  # one microphone or a vertical line is left, or the model is fixed
                self.deaf = True
        self._stream = FrameStream(self._model, self._setup)
        gated = self._strict and not self._model.ignores_noise
        self._presence = Presence(self._timing, len(self._setup.mics)) if gated else None

    def _feed(self, audio: np.ndarray, last: bool) -> Frames:
        audio = audio[self._live]
        frames = self._stream.push(audio, last)
        if self._presence:
            heard = self._presence.push(audio)
            frames.audible[: len(heard)] &= heard
        return frames

    def _run(self, audio: np.ndarray, last: bool = False) -> Stretch:
        frames, span = self._feed(audio, last), self._timing.samples(self._timing.block)
        count = len(frames.times_s)
        if count:
            frames = frames._replace(times_s=self._timing.times_s(count, self._frames))
        if self.deaf:
            frames.audible[:] = False
        self._samples += audio.shape[1]
        self._frames += count
        self._recent = np.concatenate([self._recent, audio[:, -span:]], 1)[:, -span:]
        return Stretch(frames, self._setup.ambiguity, self._left_out)
