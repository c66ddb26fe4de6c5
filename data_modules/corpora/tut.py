"""TUT Sound Events 2018 on a circular array: fixed events, anechoic and reverberant."""

import re
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import numpy as np

from data_modules.corpora.folders import find_part, required
from data_modules.corpora.labelled import (
    Label,
    LabelledFile,
    chosen_takes,
    event_corpus,
    frame_centres_s,
    wav_files,
)
from data_modules.corpora.recording import Corpus
from data_modules.errors import InputError
from data_modules.events import CLASSES
from data_modules.tables import split_rows, to_number

_NUMBERS = {"train": "12", "test": "3"}
_SETS_IN_A_NUMBER = 6  # three overlaps in each of two rooms
_DEPTH = 3
_CLASSES = {
    **{name: name for name in "knock drawer phone speech keyboard cough laughter".split()},
    **{"clearthroat": "throat", "keysDrop": "keys", "pageturn": "page", "doorslam": "door"},
}


def read_tut(root: Path, splits: Sequence[str]) -> Corpus:
    """The corpus's splits 1 and 2 give "train" and "val", and its split 3 "test".

    Each overlap and split is archived separately, so absent ones are noted, and are no error.
    """
    takes = chosen_takes("tut-ca", splits, list(_NUMBERS), partial(_takes, root))
    notes = []
    for split in dict.fromkeys("test" if split == "test" else "train" for split in splits):
        sets, expected = _sets(root, split), _SETS_IN_A_NUMBER * len(_NUMBERS[split])
        if len(sets) < expected:
            notes.append(
                f"Only {len(sets)} of TUT-CA's {expected} {split} archives are there: "
                f"{', '.join(sets)}."
            )
    return event_corpus("TUT-CA", "tut_ca", splits, takes, notes)


def _sets(root: Path, split: str) -> dict[str, Path]:
    """Folders of audio, by names such as CANSYN/ov1_split2. Only a parent tells the rooms apart."""
    top, sets = find_part(root, "tut-ca"), dict[str, Path]()
    pattern = f"wav_ov?_split[{_NUMBERS[split]}]_30db"
    for depth in range(_DEPTH + 1):
        for folder in sorted(top.glob("[!.]*/" * depth + pattern)):
            if "__MACOSX" in folder.parts:
                continue
            above = folder.relative_to(top).parts[:-1]
            room = [part for part in above if not re.fullmatch(r"ov\d_split\d", part)]
            name = "/".join([*room, folder.name.removeprefix("wav_").removesuffix("_30db")])
            if sets.setdefault(name, folder) != folder:
                raise InputError(
                    f"'{folder}' repeats '{sets[name]}'. Remove one, or keep the anechoic and "
                    "reverberant sets in folders of their own."
                )
    return dict(sorted(sets.items()))


def _takes(root: Path, split: str) -> list[LabelledFile]:
    takes = []
    for name, folder in _sets(root, split).items():
        tables = folder.with_name(f"desc_{name.rsplit('/', 1)[-1]}")
        takes += [
            LabelledFile(
                f"{name}_{path.stem}", path, (required(tables / f"{path.stem}.csv"),), _labels
            )
            for path in wav_files(folder)
        ]
    return takes


def _labels(path: Path, frames: int) -> list[Label]:
    """Columns go by position, since the header names five of six. Elevation precedes azimuth."""
    rows = [row for row in split_rows(path, ",") if not row.comment]
    centres_s, labels = frame_centres_s(frames), []
    for row in rows:
        numbers = [value for cell in row.cells[1:5] if (value := to_number(cell)) is not None]
        if row is rows[0] and not numbers:
            continue
        name = _CLASSES.get(row.cells[0].removesuffix(".wav")[:-3])
        if name is None or len(numbers) < 4 or abs(numbers[2]) > 90:
            raise InputError(
                f"'{path}', line {row.line} is not a known sound with its start, end, elevation "
                "and azimuth. Unpack the corpus again."
            )
        start_s, end_s, elevation, azimuth = numbers
        active = np.flatnonzero((start_s <= centres_s) & (centres_s <= end_s))
        labels += [Label(int(frame), CLASSES.index(name), azimuth, elevation) for frame in active]
    return labels
