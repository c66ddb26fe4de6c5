"""A source's dry signal, from its excerpts."""

import numpy as np

from data_modules.acoustics.builtin import tilt
from data_modules.scenes.scene import Excerpt


def dry_signal(excerpts: list[Excerpt], samples: int) -> np.ndarray:
    signal = np.zeros(samples, np.float32)
    for excerpt in excerpts:
        clip = excerpt.clip.samples()
        span, at = _locate(excerpt, len(clip))
        if isinstance(at, slice):
            piece = clip[at]
        else:
            whole = at.astype(np.int32)
            piece = clip.take(whole)
            piece += (at - whole).astype(np.float32) * (clip.take(whole + 1, mode="clip") - piece)
        signal[span] = tilt(piece, excerpt.treble_db) if excerpt.treble_db else piece
    return signal


def voice_activity(excerpts: list[Excerpt], samples: int) -> np.ndarray:
    voiced = np.zeros(samples, bool)
    for excerpt in excerpts:
        labels = excerpt.clip.voiced()
        span, at = _locate(excerpt, len(labels))
        voiced[span] = labels[at] if isinstance(at, slice) else labels.take(at.astype(np.int32))
    return voiced


def _locate(excerpt: Excerpt, available: int) -> tuple[slice, slice | np.ndarray]:
    """The scene's samples that the excerpt fills, and their places in the clip.

    A long clip is trimmed and a short one padded, both at `excerpt.position`.
    """
    playable = int((available - 1) / excerpt.speed) + 1
    length = min(excerpt.length, playable)
    start = excerpt.start + int(excerpt.position * (excerpt.length - length))
    skipped = int(excerpt.position * (playable - length))
    span, end = slice(start, start + length), skipped + length
    if excerpt.speed == 1:
        return span, slice(skipped, end)
    return span, np.arange(skipped, end, dtype=np.float64) * excerpt.speed
