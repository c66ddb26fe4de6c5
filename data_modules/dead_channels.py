"""Finding dead channels as audio arrives, alike for any split into blocks."""

from typing import NamedTuple

import numpy as np

_TICK_S = 0.032  # channels are compared over fixed spans of this length
_FAR_BELOW = 10 ** (-30 / 20)
_FAINTEST = 4 / 32768  # a smaller swing may round to nothing in a live 16-bit channel
_RIPPLE = 1e-5  # of a constant, after resampling
_TICKS_TO_DIE = 4
_TICKS_TO_RETURN = 64


class Ticks(NamedTuple):
    ends: np.ndarray  # [ticks]: samples since the start of the stream
    doubtful: np.ndarray  # [ticks]: a channel is failing but not yet dead, or all are constant
    copied: np.ndarray  # [ticks]: all channels hold the same sound, sample for sample
    changes: list[tuple[int, tuple[int, ...]]]  # at this sample, these become the dead channels


class ChannelWatch:
    """A channel dies after 0.13 s far below the others, and returns after 2 s level with them."""

    def __init__(self, channels: int, sample_rate: float) -> None:
        self._size = round(_TICK_S * sample_rate)
        self._waiting = np.zeros((channels, 0), np.float32)
        self._strikes, self._calm = np.zeros((2, channels), int)
        self._done = 0
        self.dead: tuple[int, ...] = ()
        self.ever_dead: set[int] = set()

    def push(self, block: np.ndarray) -> Ticks | None:
        """The ticks that `[channels, samples]` completes, if any."""
        audio = np.concatenate([self._waiting, block], 1) if self._waiting.size else block
        count = audio.shape[1] // self._size
        self._waiting = audio[:, count * self._size :].copy()
        if not count:
            return None
        # A file's channels are interleaved, which makes the extremes many times slower to find.
        spans = audio if audio.strides[1] == audio.itemsize else np.ascontiguousarray(audio)
        spans = spans[:, : count * self._size].reshape(len(audio), count, -1)
        top = spans.max(2)
        swing = top - spans.min(2)
        swing[swing <= _RIPPLE * np.abs(top)] = 0
        ranked = np.sort(swing, 0)
        # The middle channel is the measure, since a knock or wind can make a few much louder.
        middle, loudest = ranked[len(ranked) // 2], ranked[-1]
        low = (swing < _FAR_BELOW * middle) & (middle > _FAINTEST)
        low |= (swing == 0) & (loudest > _FAINTEST)

        ends = self._size * np.arange(self._done + 1, self._done + count + 1)
        self._done += count
        copied = (ranked[0] == loudest) & (loudest > 0)
        if copied.any():
            copied &= (spans == spans[0]).all((0, 2))
        ticks = Ticks(ends, (loudest == 0) & top.any(0), copied, [])
        if low.any() or self._strikes.any():
            for tick in np.flatnonzero(loudest > _FAINTEST).tolist():
                self._judge(low[:, tick], tick, ticks)
        return ticks

    def _judge(self, low: np.ndarray, tick: int, ticks: Ticks) -> None:
        ticks.doubtful[tick] = (low & (self._strikes < _TICKS_TO_DIE)).any()
        self._calm = (self._calm + 1) * ~low
        self._strikes = (self._strikes + low) * (self._calm < _TICKS_TO_RETURN)
        if (dead := tuple(np.flatnonzero(self._strikes >= _TICKS_TO_DIE).tolist())) != self.dead:
            self.dead = dead
            self.ever_dead.update(dead)
            ticks.changes.append((int(ticks.ends[tick]), dead))
