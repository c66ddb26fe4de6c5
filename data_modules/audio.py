"""Reading and resampling audio. Audio is float32 `[channels, samples]`."""

from pathlib import Path

import numpy as np
import soundfile
import soxr

from data_modules.errors import InputError

SAMPLE_RATE = 16_000
"""The rate of all dry sources and scenes."""

AUDIO_SUFFIXES = {".wav", ".flac", ".ogg", ".mp3"}


def open_audio(path: Path) -> soundfile.SoundFile:
    if not path.is_file():
        raise InputError(f"There is no audio file '{path}'. Check the path.")
    try:
        return soundfile.SoundFile(path)
    except (soundfile.LibsndfileError, TypeError) as error:
        raise InputError(
            f"'{path}' is not readable audio ({error}). Convert it to WAV, FLAC or Ogg."
        ) from None


def read_block(file: soundfile.SoundFile, samples: int = -1) -> np.ndarray:
    """The next `samples` of an open file; fewer at its end."""
    try:
        return file.read(samples, dtype="float32", always_2d=True).T
    except soundfile.LibsndfileError as error:
        raise InputError(f"'{file.name}' is damaged ({error}). Copy or export it again.") from None


def read_audio(path: Path, sample_rate: int = SAMPLE_RATE) -> np.ndarray:
    """A whole file, at `sample_rate`."""
    with open_audio(path) as file:
        audio = read_block(file)
        if not np.isfinite(audio).all():
            raise InputError(f"'{path}' holds NaN or infinite samples. Export it again.")
        if file.samplerate != sample_rate:
            audio = soxr.resample(audio.T, file.samplerate, sample_rate).T
    return np.ascontiguousarray(audio)
