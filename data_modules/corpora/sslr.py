"""Idiap's SSLR: loudspeakers and people, recorded by the robot Pepper."""

import os
import zipfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache, lru_cache, partial
from pathlib import Path, PurePosixPath
from typing import Any

import numpy as np

from data_modules.arrays import angles_deg, presets
from data_modules.corpora.folders import find_part, required
from data_modules.corpora.labelled import (
    Label,
    LabelledFile,
    chosen_takes,
    event_corpus,
    frame_centres_s,
    wav_files,
)
from data_modules.corpora.pickles import read_pickle
from data_modules.corpora.recording import Corpus
from data_modules.errors import InputError
from data_modules.events import FRAMES_PER_S, SPEECH
from data_modules.storage import file_stamp

_FOLDERS = {
    "train": ("lsp_train_106", "lsp_train_301"),
    "test": ("lsp_test_106", "lsp_test_library"),
    "human": ("human",),
}
_PHONES_PER_S = 100
_SILENT_PHONE = 1
_SPEECH_TYPE = 1
_HOP_S = 4096 / 48_000  # of `gt_frame`, whose frames are two hops long
_HUMAN_NOTE = (
    "In SSLR's human recordings, each frame takes the talkers of the nearest frame that the corpus "
    "labels. Sounds other than speech are left unlabelled."
)


def read_sslr(root: Path, splits: Sequence[str]) -> Corpus:
    """The splits are "train", "val" (held out of it), "test" and "human"."""
    takes = chosen_takes("sslr", splits, list(_FOLDERS), partial(_takes, root))
    return event_corpus("SSLR", "pepper", splits, takes, [_HUMAN_NOTE] * ("human" in splits))


def _takes(root: Path, split: str) -> list[LabelledFile]:
    takes = []
    for part in _FOLDERS[split]:
        folder = find_part(root, "sslr", part)
        labels: Callable[..., list[Label]]
        if split == "human":
            pattern, labels, shared = "gt_frame/{}.w8192_o4096.gtf.pkl", _people, []
        else:
            pattern, labels = "gt_file/{}.gt.pkl", _loudspeakers
            shared = [required(find_part(root, "sslr", "misc") / "phone_alignment.npz")]
        for path in wav_files(folder / "audio"):
            files = (required(folder / pattern.format(path.stem)), *shared)
            takes.append(LabelledFile(f"{part}/{path.stem}", path, files, labels))
    return takes


def _loudspeakers(path: Path, alignments: Path, frames: int) -> list[Label]:
    labels, steps = [], np.arange(frames * _PHONES_PER_S // FRAMES_PER_S)
    with _understood(path):
        for location, source, start_s, end_s, _, _ in read_pickle(path)[3]:
            start, end = round(start_s * _PHONES_PER_S), round(end_s * _PHONES_PER_S)
            phones = _phones(alignments, PurePosixPath(source).stem)[: end - start]
            spoken = np.isin(steps, start + np.flatnonzero(phones != _SILENT_PHONE))
            share = spoken.reshape(frames, _PHONES_PER_S // FRAMES_PER_S).mean(1)
            direction = _direction(location)
            labels += [Label(int(at), SPEECH, *direction) for at in np.flatnonzero(share >= 0.5)]
    return labels


def _people(path: Path, frames: int) -> list[Label]:
    with _understood(path):
        stored = read_pickle(path)
        if not stored:
            return []
        centres_s = np.array([number + 1 for number, _ in stored]) * _HOP_S
        nearest = [abs(centres_s - time_s).argmin() for time_s in frame_centres_s(frames)]
        return [
            Label(frame, SPEECH, *_direction(location))
            for frame, at in enumerate(nearest)
            for location, kind, _ in stored[at][1]
            if kind == _SPEECH_TYPE
        ]


def _direction(location: Any) -> tuple[float, float]:
    position = np.array(location, float).reshape(3)
    if not np.isfinite(position).all():
        raise ValueError(f"a source is at {location}")
    azimuth, elevation = angles_deg(position - _centroid())
    return float(azimuth), float(elevation)


@cache
def _centroid() -> np.ndarray:
    """It lies 2.3 mm in front of the corpus's origin."""
    return np.mean(presets()["pepper"]["positions_m"], 0)


def _phones(path: Path, source: str) -> np.ndarray:
    try:
        return _archive(path, file_stamp(path), os.getpid())[source]
    except (KeyError, ValueError, EOFError, OSError, zipfile.BadZipFile) as error:
        raise InputError(
            f"'{path}' gives no alignment of '{source}' ({error}). Unpack the corpus again."
        ) from None


@lru_cache(1)
def _archive(path: Path, stamp: object, process: int) -> Mapping[str, np.ndarray]:
    """Kept open, as its index is long; once in each process, as forks would share its position."""
    return np.load(path, allow_pickle=False)


@contextmanager
def _understood(path: Path) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except (TypeError, ValueError, LookupError, OverflowError) as error:
        raise InputError(
            f"'{path}' does not hold SSLR's labels ({error}). Unpack the corpus again."
        ) from None
