"""RealMAN: one static or moving loudspeaker, with a file for each of 32 microphones."""

import csv
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import numpy as np

from data_modules.arrays import load_array
from data_modules.audio import read_audio
from data_modules.corpora.folders import find_part, required
from data_modules.corpora.recording import AudioFiles, Corpus, Recording, fitted, listed
from data_modules.errors import InputError
from data_modules.example import Truth
from data_modules.storage import read_text
from data_modules.vad import voiced_samples

_LABEL_RATE_HZ = 10
_MISSING_BELOW = -100


def read_realman(root: Path, splits: Sequence[str], channels: Sequence[int]) -> Corpus:
    """Scenes are archived separately, so absent ones are counted in a note, and are no error."""
    if not set(channels) <= set(range(32)):
        raise InputError(f"RealMAN's channels are 0 to 31, not {list(channels)}.")
    mics = load_array(load_array("realman32")[list(channels)])
    recordings, files, absent = [], [], 0
    for split in splits:
        top = find_part(root, "realman", split)
        for motion in ("static", "moving"):
            table = required(top / f"{split}_{motion}_source_location.csv")
            files.append(table)
            for line, row in enumerate(csv.DictReader(read_text(table).splitlines()), 2):
                (kind, scene, *rest), angles = _parse(row, f"'{table}', line {line}")
                if not (top / kind / scene).is_dir():
                    absent += 1
                    continue
                path = top.joinpath(kind, scene, *rest)
                audio = AudioFiles(
                    [required(path.with_stem(f"{path.stem}_CH{n}")) for n in channels], len(mics)
                )
                direct_path = required(top.joinpath("dp_speech", scene, *rest))
                truth = partial(_truth, audio, direct_path, *angles)
                recordings.append(
                    Recording(path.stem, mics, audio.sample_rate, audio.blocks, truth)
                )
                files += [*audio.paths, direct_path]
    if not recordings:
        raise InputError(
            f"None of the scenes listed in '{files[0]}' is there. Unpack some beside it."
        )
    note = (
        f"RealMAN: {len(recordings)} recordings of channels {list(channels)}, "
        f"from {' and '.join(splits)}"
    )
    note += f"; {absent} more are listed, in scenes that are absent." if absent else "."
    return listed(recordings, files, list(channels), [note])


def _parse(row: dict[str, str], where: str) -> tuple[list[str], list[np.ndarray]]:
    """The file's path below its split, and its azimuths and elevations."""
    try:
        parts = row["filename"].replace("\\", "/").split("/")[-5:]
        angles = [
            np.array(row[name].split(","), float) for name in ("angle(\N{DEGREE SIGN})", "ele")
        ]
        if len(parts) < 5:
            raise ValueError(row["filename"])
    except (KeyError, ValueError, AttributeError) as error:
        raise InputError(
            f"{where} cannot be read ({error}). Use the October 2024 release or later."
        ) from None
    return parts, angles


def _truth(
    audio: AudioFiles, direct_path: Path, azimuths: np.ndarray, elevations: np.ndarray
) -> Truth:
    def over_time(values: np.ndarray) -> np.ndarray:
        return np.interp(audio.step_times_s, np.arange(len(values)) / _LABEL_RATE_HZ, values)

    voiced = fitted(voiced_samples(read_audio(direct_path)[0]), audio.samples)
    azimuth = over_time(np.unwrap(azimuths, period=360)) % 360
    elevation = over_time(np.where(elevations < _MISSING_BELOW, np.nan, elevations))
    return Truth(voiced[None], azimuth[None], elevation[None])
