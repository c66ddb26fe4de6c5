"""The dry corpora of the two papers. Each reader lists (speaker or class, file)."""

from collections.abc import Callable
from pathlib import Path

from data_modules.corpora.folders import find_part, required
from data_modules.errors import InputError, unknown
from data_modules.events import CLASSES, SELD_CLASSES
from data_modules.storage import read_text
from data_modules.tables import split_rows, to_number

Listing = list[tuple[str, Path]]

_NIGENS_FOLDS = {"train": (1, 2, 3, 4, 5), "val": (6,), "test": (7, 8)}


def librispeech(root: Path, subset: str) -> Listing:
    return _list(find_part(root, "librispeech", subset), ".flac", lambda path: path.parts[-3])


def timit(root: Path, subset: str = "test") -> Listing:
    """Some copies hold both SA1.WAV and SA1.WAV.wav; each utterance is taken once."""
    files = _list(find_part(root, "timit", subset), ".wav", lambda path: path.parent.name.upper())
    once = {
        (speaker, path.name.split(".")[0].upper()): (speaker, path) for speaker, path in files[::-1]
    }
    return sorted(once.values())


def ms_snsd(root: Path, subset: str) -> Listing:
    return _list(
        find_part(root, "ms-snsd", subset), ".wav", lambda path: path.stem.rsplit("_", 1)[0]
    )


def esc50(root: Path) -> Listing:
    """The class is the last number of a file's name."""
    return _list(find_part(root, "esc-50", "audio"), ".wav", lambda path: path.stem.split("-")[-1])


def nigens(root: Path, split: str) -> Listing:
    """The first ten `CLASSES`, male and female merged, by the corpus's own lists of folds."""
    if split not in _NIGENS_FOLDS:
        raise unknown("split of nigens", split, _NIGENS_FOLDS)
    top, listing = find_part(root, "nigens", "alarm").parent, []
    for fold in _NIGENS_FOLDS[split]:
        names = required(top / f"NIGENS_8-foldSplit_fold{fold}_wo_timit.flist")
        for line in read_text(names).splitlines():
            path = top.joinpath(*line.strip().replace("\\", "/").split("/")[-2:])
            name = path.parent.name.lower().removeprefix("female").removeprefix("male")
            if line.strip() and name in CLASSES[:SELD_CLASSES]:
                listing.append((name, required(path)))
    if not listing:
        raise InputError(f"The folds in '{top}' list no {split} sounds. Unpack the corpus again.")
    return sorted(listing)


def active_spans_s(path: Path) -> list[tuple[float, float]] | None:
    """The onsets and offsets in `<name>.wav.txt` beside a sound; None if there is no such file."""
    annotation, spans = path.with_name(f"{path.name}.txt"), []
    if not annotation.is_file():
        return None
    for row in split_rows(annotation, " "):
        if row.comment:
            continue
        times = [value for cell in row.cells[:2] if (value := to_number(cell)) is not None]
        if len(times) < 2 or times[0] > times[1]:
            raise InputError(
                f"'{annotation}', line {row.line} is not an onset and an offset in seconds. "
                "Correct it, or unpack the corpus again."
            )
        spans.append((times[0], times[1]))
    return spans


def _list(folder: Path, suffix: str, group: Callable[[Path], str]) -> Listing:
    paths = sorted(path for path in folder.rglob("[!.]*") if path.suffix.lower() == suffix)
    if not paths:
        raise InputError(f"There are no {suffix} files in '{folder}'. Unpack the corpus again.")
    return [(group(path), path) for path in paths]
