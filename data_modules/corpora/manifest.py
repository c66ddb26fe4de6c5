"""`manifest.csv`: audio files, each with its array and the directions of its sources."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path

import numpy as np

from data_modules.arrays import load_layout, presets
from data_modules.corpora.recording import AudioFiles, ClipTruth, Corpus, Recording, listed
from data_modules.errors import InputError
from data_modules.storage import read_text
from data_modules.tables import Row, rows_of, to_number

MAX_BYTES = 50_000_000

_TITLE_ROWS = 1000
_REQUIRED = ("audio", "array", "azimuth_deg")


@dataclass(frozen=True)
class Entry:
    audio: Path
    mics: np.ndarray
    azimuth_deg: tuple[float, ...]
    elevation_deg: tuple[float, ...]  # NaN where unknown


def read_manifest(path: Path) -> list[Entry]:
    """Paths in the manifest are relative to its folder."""
    names, rows = _header_and_rows(path)
    arrays: dict[str, np.ndarray] = {}
    entries = []
    for row in rows:
        where = f"'{path}', line {row.line}"
        if any(row.cells[len(names) :]) or len(row.cells) <= max(map(names.index, _REQUIRED)):
            raise InputError(
                f"{where}: {len(row.cells)} cells under {len(names)} columns. Fill each column, "
                "and put quotes round a cell that holds the separator."
            )
        cells = dict(zip(names, row.cells, strict=False))
        audio, array = (cells[name].replace("\\", "/") for name in ("audio", "array"))
        if not (path.parent / audio).is_file():
            raise InputError(f"{where}: there is no file '{audio}' beside the manifest.")
        if array not in arrays:
            if array.lower() not in presets() and not (path.parent / array).is_file():
                raise InputError(f"{where}: the array '{array}' is neither a preset nor a file.")
            arrays[array] = _in_file_order(
                array if array.lower() in presets() else path.parent / array
            )
        azimuths = _angles(cells["azimuth_deg"], where)
        elevations = _angles(cells.get("elevation_deg", ""), where) or (math.nan,) * len(azimuths)
        if len(elevations) != len(azimuths):
            raise InputError(f"{where}: give one elevation for each azimuth, or none.")
        if any(abs(elevation) > 90 for elevation in elevations):
            raise InputError(
                f"{where}: an elevation lies beyond 90 degrees. Count it from the horizontal "
                "plane, and put quotes round a cell that holds the separator."
            )
        entries.append(
            Entry(path.parent / audio, arrays[array], tuple(a % 360 for a in azimuths), elevations)
        )
    if not entries:
        raise InputError(f"'{path}' lists no audio. Add one line for each file.")
    return entries


def manifest_corpus(path: Path) -> Corpus:
    """The manifest's recordings, each labelled as a whole."""
    entries, recordings = read_manifest(path), []
    for entry in entries:
        audio = AudioFiles([entry.audio], len(entry.mics))
        truth = partial(ClipTruth, entry.azimuth_deg, entry.elevation_deg)
        recordings.append(
            Recording(entry.audio.name, entry.mics, audio.sample_rate, audio.blocks, truth)
        )
    labels = [(entry.mics.tolist(), entry.azimuth_deg, entry.elevation_deg) for entry in entries]
    note = "A manifest labels whole clips, so each is scored on its time-averaged spectrum."
    return listed(recordings, [entry.audio for entry in entries], labels, [note])


def _in_file_order(array: str | Path) -> np.ndarray:
    """A file holds just the microphones' channels, so of a channel map only the order is left."""
    layout = load_layout(array)
    return layout.positions[np.argsort(layout.channels)] if layout.channels else layout.positions


def _header_and_rows(path: Path) -> tuple[list[str], Iterator[Row]]:
    text = read_text(path, MAX_BYTES)
    for delimiter in ",;\t|":
        rows = rows_of(text, delimiter, f"'{path}'")
        for row in islice(rows, _TITLE_ROWS):
            names = ["_".join(re.findall(r"[^\W_]+", cell.lower())) or cell for cell in row.cells]
            if set(_REQUIRED) <= set(names):
                while not names[-1]:
                    names.pop()
                return names, (row for row in rows if not row.comment)
    raise InputError(f"'{path}' needs the header audio,array,azimuth_deg,elevation_deg.")


def _angles(cell: str, where: str) -> tuple[float, ...]:
    parts = [part for part in cell.replace("\N{DEGREE SIGN}", "").split(";") if part.strip()]
    values = [value for part in parts if (value := to_number(part)) is not None]
    if len(values) < len(parts) or any(abs(value) > 360 for value in values):
        raise InputError(f"{where}: '{cell}' is not an angle. Give degrees, separated by ';'.")
    return tuple(values)
