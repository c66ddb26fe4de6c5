"""RSL2019: one static loudspeaker, recorded by a ReSpeaker."""

import re
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from data_modules.arrays import load_array
from data_modules.audio import read_audio
from data_modules.corpora.folders import MissingCorpus, find_part
from data_modules.corpora.recording import AudioFiles, Corpus, Recording, fitted, listed
from data_modules.errors import InputError
from data_modules.example import Truth
from data_modules.vad import voiced_samples

_NAME = re.compile(r"RSL_\d+_(\d+)_.*", re.IGNORECASE)


class Orientation(NamedTuple):
    """Where the channels lie, in the labels' frame. The corpus does not say."""

    first_deg: int  # of channel 0
    sense: int  # 1 if the others follow counter-clockwise, -1 if clockwise

    def to_preset(self, label_deg: float) -> float:
        """In the frame of `respeaker_usb_4mic`, whose channel k lies at 180 + 90 k degrees."""
        return (180 + self.sense * (label_deg - self.first_deg)) % 360


ORIENTATIONS = {
    f"{first}{name}": Orientation(first, sense)
    for name, sense in (("ccw", 1), ("cw", -1))
    for first in (45, 135, 225, 315)
}


def speech_files(root: Path, split: str) -> list[tuple[Path, int]]:
    """Each file of "dev" or "eval" with its label, without the noise and sweep recordings."""
    top = find_part(root, "rsl2019", "eval" if split == "eval" else "")
    files = []
    for path in sorted(top.rglob("[!.]*")):
        other_split = "eval" in [part.lower() for part in path.relative_to(top).parts]
        if (
            path.suffix.lower() != ".wav"
            or other_split
            or path.stem.upper().endswith(("NOISE", "TSP"))
        ):
            continue
        if not (match := _NAME.fullmatch(path.stem)):
            raise InputError(
                f"'{path}' is not named RSL_<distance>_<azimuth>_... Rename or remove it."
            )
        files.append((path, int(match[1])))
    if not files:
        raise MissingCorpus(f"'{top}' has no {split} recordings. See `ssl-bench download rsl2019`.")
    return files


def read_rsl2019(files: list[tuple[Path, int]], orientation: str, note: str) -> Corpus:
    mics = load_array("respeaker_usb_4mic")
    recordings = []
    for path, label in files:
        audio = AudioFiles([path], len(mics))
        truth = partial(_truth, audio, ORIENTATIONS[orientation].to_preset(label))
        recordings.append(Recording(path.name, mics, audio.sample_rate, audio.blocks, truth))
    return listed(recordings, [path for path, _ in files], orientation, [note])


def _truth(audio: AudioFiles, azimuth_deg: float) -> Truth:
    voiced = fitted(voiced_samples(read_audio(audio.paths[0])[0]), audio.samples)
    azimuths = np.full((1, len(audio.step_times_s)), azimuth_deg)
    return Truth(voiced[None], azimuths, azimuths * np.nan)
