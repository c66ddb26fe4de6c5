"""Voice activity labels, by WebRTC's detector."""

import numpy as np
import webrtcvad

from data_modules.audio import SAMPLE_RATE

_FRAME = SAMPLE_RATE // 100
_STRICTEST = 3


def voiced_samples(speech: np.ndarray) -> np.ndarray:
    """One label for each sample of mono 16 kHz speech, whatever its level."""
    peak = max(float(np.abs(speech).max(initial=0)), 1e-12)
    pcm = np.pad(speech * (32767 / peak), (0, -len(speech) % _FRAME)).astype(np.int16)
    detector = webrtcvad.Vad(_STRICTEST)
    frames = [detector.is_speech(frame.tobytes(), SAMPLE_RATE) for frame in pcm.reshape(-1, _FRAME)]
    return np.repeat(np.array(frames, bool), _FRAME)[: len(speech)]
