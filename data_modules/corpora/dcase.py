"""DCASE2021 and STARSS in the microphone format: moving events, on a tetrahedral array."""

import re
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path

from data_modules.corpora.folders import find_part, required
from data_modules.corpora.labelled import Label, LabelledFile, chosen_takes, event_corpus, wav_files
from data_modules.corpora.recording import Corpus
from data_modules.errors import InputError, unknown
from data_modules.events import CLASSES
from data_modules.tables import split_rows, to_number

_ARRAY = "tau_tetrahedral"
_NAME = re.compile(r"(?:fold(\d)_room\d+_)?mix\d+")

_DCASE_FOLDS = {"train": (1, 2, 3, 4), "val": (5,), "test": (6,), "eval": ()}
_DCASE_CLASSES = (
    *("alarm", "baby", "crash", "dog", "scream", "speech"),
    *("footsteps", "knock", "scream", "speech", "phone", "piano"),
)
_STARSS_FOLDS = {"train": (3,), "test": (4,)}
_STARSS_CLASSES = (
    *("speech", "speech", "clapping", "phone", "laughter", "domestic sounds", "footsteps"),
    *("door", "music", "instrument", "water tap", "bell", "knock"),
)


def read_dcase2021(root: Path, splits: Sequence[str]) -> Corpus:
    """The splits are "train" (folds 1 to 4), "val" (5), "test" (6) and "eval"."""
    find = partial(_takes, root, "dcase2021", _DCASE_FOLDS, _DCASE_CLASSES)
    takes = chosen_takes("dcase2021", splits, list(_DCASE_FOLDS), find)
    note = "DCASE2021 holds directional interferers that it does not label."
    return event_corpus("DCASE2021", _ARRAY, splits, takes, [note])


def read_starss(root: Path, year: int, splits: Sequence[str]) -> Corpus:
    """STARSS22 or 23. Fold 3 gives "train" and "val", and fold 4 "test"."""
    if str(year) not in ("22", "23"):
        raise unknown("year of STARSS", str(year), ("22", "23"))
    corpus = f"starss{year}"
    find = partial(_takes, root, corpus, _STARSS_FOLDS, _STARSS_CLASSES)
    takes = chosen_takes(corpus, splits, list(_STARSS_FOLDS), find)
    others = ", ".join(name for name in _STARSS_CLASSES if name not in CLASSES)
    note = f"These classes of {corpus.upper()} have no counterpart and are unlabelled: {others}."
    return event_corpus(corpus.upper(), _ARRAY, splits, takes, [note])


def _takes(
    root: Path, corpus: str, folds: Mapping[str, Sequence[int]], classes: Sequence[str], split: str
) -> list[LabelledFile]:
    """Only `mic_*` is searched: `foa_*` has the same names and shapes, but is Ambisonics."""
    part = "eval" if split == "eval" else "dev"
    audio, metadata = (find_part(root, corpus, f"{kind}_{part}") for kind in ("mic", "metadata"))
    tables = {path.stem: path for path in metadata.rglob("[!.]*.csv")}
    takes, labels = [], partial(_labels, classes)
    for path in wav_files(audio, "**/[!.]*.wav"):
        if not (match := _NAME.fullmatch(path.stem)) or (part == "dev" and not match[1]):
            raise InputError(
                f"'{path}' is not named like the files of {corpus}. Remove it, or check that this "
                "is the right year's corpus."
            )
        if part == "eval" or int(match[1]) in folds[split]:
            beside = metadata / path.relative_to(audio).with_suffix(".csv")
            takes.append(
                LabelledFile(path.stem, path, (required(tables.get(path.stem, beside)),), labels)
            )
    return takes


def _labels(classes: Sequence[str], path: Path, frames: int) -> list[Label]:
    labels = []
    for row in split_rows(path, ","):
        if row.comment:
            continue
        numbers = [value for cell in row.cells[:5] if (value := to_number(cell)) is not None]
        if (
            len(numbers) < 5
            or not (numbers[0] >= 0 and numbers[0].is_integer())
            or numbers[1] not in range(len(classes))
            or abs(numbers[4]) > 90
        ):
            raise InputError(
                f"'{path}', line {row.line} is not a frame, a class below {len(classes)}, "
                "a source, an azimuth and an elevation. Unpack the corpus again."
            )
        frame, kind, _, azimuth, elevation = numbers
        if frame < frames and (name := classes[int(kind)]) in CLASSES:
            labels.append(Label(int(frame), CLASSES.index(name), azimuth, elevation))
    return labels
