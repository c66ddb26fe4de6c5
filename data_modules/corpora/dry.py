"""The dry corpora of the GI-DOAEnet paper. Each reader lists (speaker or class, file)."""

from collections.abc import Callable
from pathlib import Path

from data_modules.corpora.folders import find_part
from data_modules.errors import InputError

Listing = list[tuple[str, Path]]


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


def _list(folder: Path, suffix: str, group: Callable[[Path], str]) -> Listing:
    paths = sorted(path for path in folder.rglob("[!.]*") if path.suffix.lower() == suffix)
    if not paths:
        raise InputError(f"There are no {suffix} files in '{folder}'. Unpack the corpus again.")
    return [(group(path), path) for path in paths]
