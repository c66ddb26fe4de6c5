"""What the corpora of sound events share: their splits, lazy recordings and frames of labels."""

import zlib
from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from data_modules.arrays import load_array
from data_modules.corpora.folders import SPLITS, MissingCorpus
from data_modules.corpora.recording import AudioFiles, Corpus, Recording
from data_modules.errors import InputError, unknown
from data_modules.events import FRAMES_PER_S, Events
from data_modules.storage import file_stamp

_HELD_OUT_ONE_IN = 20


class Label(NamedTuple):
    """One source in one frame."""

    frame: int
    kind: int  # an index of `CLASSES`
    azimuth_deg: float
    elevation_deg: float


class LabelledFile(NamedTuple):
    """A recording whose files have not been opened."""

    name: str
    audio: Path
    label_files: tuple[Path, ...]
    labels: Callable[..., list[Label]]  # given the label files and the number of frames


def chosen_takes(
    corpus: str,
    splits: Sequence[str],
    known: Sequence[str],
    find: Callable[[str], list[LabelledFile]],
) -> list[LabelledFile]:
    """The takes of `splits`. `find` lists each `known` one; any other "val" comes from "train"."""
    offered = {*SPLITS, *known}
    for split in splits:
        if split not in offered:
            raise unknown(f"split of {corpus}", split, offered)
    if not splits:
        raise InputError(f"No split of {corpus} is chosen. Give some of: {', '.join(SPLITS)}.")
    takes = []
    for split in dict.fromkeys(splits):
        if "val" not in known and split in ("train", "val"):
            found = _divided(find("train"))[split]
        else:
            found = find(split)
        if not found:
            raise MissingCorpus(
                f"There are no {split} recordings of {corpus}. See `ssl-bench download {corpus}`."
            )
        takes += found
    return takes


def event_corpus(
    title: str,
    array: str,
    splits: Sequence[str],
    takes: list[LabelledFile],
    notes: Sequence[str] = (),
) -> Corpus:
    """No file is opened until its recording is asked for."""
    files = dict.fromkeys(path for take in takes for path in (take.audio, *take.label_files))
    identity = [[take.name for take in takes], [file_stamp(path) for path in files]]
    note = f"{title}: {len(takes)} recordings, from {' and '.join(splits)}."
    recording = partial(_recording, takes, load_array(array))
    return Corpus(len(takes), recording, identity, [note, *notes])


def wav_files(folder: Path, pattern: str = "[!.]*.wav") -> list[Path]:
    if not (paths := sorted(folder.glob(pattern), key=str)):
        raise InputError(f"There are no .wav files in '{folder}'. Unpack the corpus again.")
    return paths


def frame_centres_s(frames: int) -> np.ndarray:
    return (np.arange(frames) + 0.5) / FRAMES_PER_S


def _divided(training: list[LabelledFile]) -> dict[str, list[LabelledFile]]:
    """By the last part of the name, so that it does not matter what the folders are called."""
    hashes = [zlib.crc32(take.name.rsplit("/", 1)[-1].encode()) for take in training]
    held = {value for value in hashes if value % _HELD_OUT_ONE_IN == 0} or set(sorted(hashes)[:1])
    parts: dict[str, list[LabelledFile]] = {"train": [], "val": []}
    for take, value in zip(training, hashes, strict=True):
        parts["val" if value in held else "train"].append(take)
    return parts


def _recording(takes: list[LabelledFile], mics: np.ndarray, index: int) -> Recording:
    take = takes[index]
    audio = AudioFiles([take.audio], len(mics))
    return Recording(
        take.name,
        mics,
        audio.sample_rate,
        audio.blocks,
        partial(_events, take, audio.length * FRAMES_PER_S // audio.sample_rate),
        duration_s=audio.duration_s,
        excerpt=audio.excerpt,
    )


def _events(take: LabelledFile, frames: int) -> Events:
    labels = take.labels(*take.label_files, frames)
    slots = max(Counter(label.frame for label in labels).values(), default=1)
    classes, filled = np.full((slots, frames), -1), [0] * frames
    azimuth, elevation = np.full((2, slots, frames), np.nan)
    for frame, *source in labels:
        at = filled[frame], frame
        classes[at], azimuth[at], elevation[at] = source
        filled[frame] += 1
    return Events(classes, azimuth.round(9) % 360, elevation)
