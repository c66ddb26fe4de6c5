"""Reading and resampling audio. Audio is float32 `[channels, samples]`."""

from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path

import numpy as np
import soundfile
import soxr

from data_modules.errors import InputError, unknown

SAMPLE_RATE = 16_000
"""The rate of all dry sources and scenes."""

RATES_HZ = (4_000, 384_000)
"""The rates at which users' audio is taken."""

MAX_CHANNELS = 1024
"""In a file or a stream, microphones or not. It is also libsndfile's limit."""

AUDIO_SUFFIXES = {".wav", ".flac", ".ogg", ".mp3"}
_RAW_FORMATS = {"s16le": "PCM_16", "s24le": "PCM_24", "s32le": "PCM_32", "f32le": "FLOAT"}


def open_audio(path: Path) -> soundfile.SoundFile:
    if not path.is_file():
        raise InputError(f"There is no audio file '{path}'. Check the path.")
    try:
        return soundfile.SoundFile(path)
    except (soundfile.LibsndfileError, TypeError) as error:
        raise InputError(
            f"'{path}' is not readable audio ({error}). Convert it to WAV, FLAC or Ogg."
        ) from None


def open_pipe(descriptor: int, raw: tuple[int, str, int] | None) -> soundfile.SoundFile:
    """WAV, or raw PCM of the given rate, format and number of channels."""
    layout: dict[str, str | int] = {}
    if raw:
        rate, name, channels = raw
        require_rate(rate)
        if not 1 <= channels <= MAX_CHANNELS:
            raise InputError(f"--input-channels is {channels}. Give 1 to {MAX_CHANNELS}.")
        if (key := name.lower().replace("_", "")) not in _RAW_FORMATS:
            raise unknown("format", name, _RAW_FORMATS)
        layout = {"format": "RAW", "subtype": _RAW_FORMATS[key], "endian": "LITTLE"}
        layout |= {"samplerate": rate, "channels": channels}
    try:
        return soundfile.SoundFile(descriptor, closefd=False, **layout)
    except soundfile.LibsndfileError as error:
        raise InputError(
            f"The input cannot be read ({error.error_string}). Send WAV, or raw PCM with its "
            "--rate, --format and --input-channels."
        ) from None


def read_block(file: soundfile.SoundFile, samples: int = -1) -> np.ndarray:
    """The next `samples` of an open file; fewer at its end."""
    try:
        return file.read(samples, dtype="float32", always_2d=True).T
    except soundfile.LibsndfileError as error:
        raise InputError(f"'{file.name}' is damaged ({error}). Copy or export it again.") from None


def read_blocks(file: soundfile.SoundFile, samples: int) -> Iterator[np.ndarray]:
    """An open file in blocks; the last is short, and may be empty."""
    while (block := read_block(file, samples)).shape[1] == samples:
        yield block
    yield block


def read_together(paths: list[Path], samples: int) -> Iterator[np.ndarray]:
    """The channels of files of one length, in blocks."""
    with ExitStack() as stack:
        files = [stack.enter_context(open_audio(path)) for path in paths]
        for parts in zip(*(read_blocks(file, samples) for file in files), strict=True):
            if len({part.shape[1] for part in parts}) > 1:
                raise InputError("One of the files ends early. Copy or export them again.")
            yield parts[0] if len(parts) == 1 else np.concatenate(parts)


def require_rate(sample_rate: float) -> None:
    if not RATES_HZ[0] <= sample_rate <= RATES_HZ[1]:
        raise InputError(
            f"The sample rate is {sample_rate}. Give {RATES_HZ[0]} to {RATES_HZ[1]} Hz."
        )


def require_finite(audio: np.ndarray, what: str) -> None:
    if not np.isfinite(audio).all():
        raise InputError(f"{what} holds NaN or infinite samples. Export it again.")


def read_audio(path: Path, sample_rate: int = SAMPLE_RATE) -> np.ndarray:
    """A whole file, at `sample_rate`."""
    with open_audio(path) as file:
        audio = read_block(file)
        require_finite(audio, f"'{path}'")
        if file.samplerate != sample_rate:
            audio = soxr.resample(audio.T, file.samplerate, sample_rate).T
    return np.ascontiguousarray(audio)
