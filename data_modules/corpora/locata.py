"""The LOCATA challenge's final release: every array and task."""

import csv
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import numpy as np

from data_modules.arrays import angles_deg, load_array
from data_modules.audio import SAMPLE_RATE
from data_modules.corpora.folders import MissingCorpus, find_part, required, subfolders
from data_modules.corpora.recording import AudioFiles, Corpus, Recording, fitted, listed
from data_modules.errors import InputError, unknown
from data_modules.example import Truth
from data_modules.storage import read_text

_PRESETS = {
    "benchmark2": "nao_benchmark2",
    "eigenmike": "eigenmike32_locata",
    "dicit": "dicit",
    "dummy": "locata_dummy",
}
_SAME_ARRAY_M = 0.003
_XYZ = ["x", "y", "z"]
_ROTATION = [f"rotation_{row}{column}" for row in "123" for column in "123"]


def read_locata(root: Path, array: str, tasks: Sequence[int], splits: Sequence[str]) -> Corpus:
    """Azimuth is from +x of the array's frame; LOCATA's own is from +y, 90 degrees less."""
    if array not in _PRESETS:
        raise unknown("LOCATA array", array, _PRESETS)
    folders: list[Path] = []
    found, absent, gaps = [], [], []
    for split in splits:
        try:
            top = find_part(root, "locata", split)
        except MissingCorpus as error:
            absent.append(error)
            continue
        found.append(split)
        for task in tasks:
            takes = subfolders(top / f"task{task}")
            folders += [take / array for take in takes if (take / array).is_dir()]
            # Not every recording used every array, so these are reported, and are no error.
            gaps += [
                f"{split}/task{task}/{take.name}" for take in takes if not (take / array).is_dir()
            ]
            gaps += [] if takes else [f"{split}/task{task}"]
    if not found:
        raise absent[0]
    if not folders:
        raise InputError(
            f"'{top}' has no recording of {array} in tasks {list(tasks)}. Unpack it again."
        )

    recordings = [_recording(folder, array) for folder in folders]
    notes = [
        f"LOCATA: {len(folders)} recordings of {array}, tasks {list(tasks)}, "
        f"from {' and '.join(found)}."
    ]
    notes += [f"LOCATA has nothing of {array} in {', '.join(gaps)}."] if gaps else []
    notes += [f"A part of LOCATA is absent: {error}" for error in absent]
    files = [path for folder in folders for path in sorted(folder.glob("*.*"))]
    return listed(recordings, files, [recording.name for recording in recordings], notes)


def _recording(folder: Path, array: str) -> Recording:
    prefixes = ("position_source_", f"VAD_{array}_")
    sources = sorted(
        {path.stem.removeprefix(p) for p in prefixes for path in folder.glob(f"{p}*.txt")}
    )
    for source in sources or ["*"]:
        required(folder / f"position_source_{source}.txt")
        required(folder / f"VAD_{array}_{source}.txt")

    mics = preset = load_array(_PRESETS[array])
    _, valid, rotation, world = _poses(folder, array)
    # The files' own coordinates win, unless they are the preset's, which fixed-array models know.
    centred = world - world.mean(1, keepdims=True)
    own = load_array(np.median((centred @ rotation)[valid], 0), "m")
    if np.linalg.norm(own - preset, axis=1).max() > _SAME_ARRAY_M:
        mics = own
    audio = AudioFiles([required(folder / f"audio_array_{array}.wav")], len(mics))
    truth = partial(_truth, folder, array, sources, audio)
    return Recording("/".join(folder.parts[-4:]), mics, audio.sample_rate, audio.blocks, truth)


def _poses(folder: Path, array: str) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """For each row: its time, whether it is valid, the array's rotation and its microphones."""
    clock = _columns(
        folder / "required_time.txt", ["day", "hour", "minute", "second", "valid_flag"]
    )
    times_s = clock[:, :4] @ [86_400, 3600, 60, 1]
    names = [f"mic{n + 1}_{axis}" for n in range(len(load_array(_PRESETS[array]))) for axis in _XYZ]
    poses = _columns(folder / f"position_array_{array}.txt", _ROTATION + names, len(clock))
    valid = (clock[:, 4] == 1) & np.isfinite(poses).all(1)
    if not valid.any():
        raise InputError(
            f"'{folder / 'required_time.txt'}' has no valid row. Unpack the corpus again."
        )
    return (
        times_s - times_s[0],
        valid,
        poses[:, :9].reshape(-1, 3, 3),
        poses[:, 9:].reshape(len(poses), -1, 3),
    )


def _truth(folder: Path, array: str, sources: list[str], audio: AudioFiles) -> Truth:
    times_s, valid, rotation, mics = _poses(folder, array)
    positions = [_columns(folder / f"position_source_{s}.txt", _XYZ, len(times_s)) for s in sources]
    valid &= np.isfinite(positions).all((0, 2))
    # A sample counts only while the latest pose is a valid one.
    starts = (
        np.round(np.maximum.accumulate(times_s) * SAMPLE_RATE).astype(int).clip(0, audio.samples)
    )
    posed = np.repeat(valid, np.diff(starts, append=audio.samples))

    voiced, vectors = [], []
    for source, position in zip(sources, positions, strict=True):
        seen = np.einsum("tij,ti->tj", rotation, position - mics.mean(1))[valid]
        vectors.append(
            np.stack([np.interp(audio.step_times_s, times_s[valid], axis) for axis in seen.T], -1)
        )
        voiced.append(_activity(folder / f"VAD_{array}_{source}.txt", audio) & posed)
    return Truth(np.array(voiced), *angles_deg(np.array(vectors)))


def _activity(path: Path, audio: AudioFiles) -> np.ndarray:
    try:
        flags = np.loadtxt(path, np.float32, skiprows=1, ndmin=1) > 0.5
    except ValueError as error:
        raise InputError(f"'{path}' is damaged ({error}). Unpack the corpus again.") from None
    pace = audio.sample_rate / SAMPLE_RATE
    if len(flags) / pace < audio.samples - SAMPLE_RATE // 10:
        raise InputError(f"'{path}' is shorter than its audio. Unpack the corpus again.")
    return fitted(flags[np.arange(0, len(flags) - 0.5, pace).astype(np.int32)], audio.samples)


def _columns(path: Path, names: list[str], rows: int | None = None) -> np.ndarray:
    lines = read_text(required(path)).splitlines()
    try:
        header = [name.strip() for name in next(csv.reader(lines, delimiter="\t"), [])]
        table = np.loadtxt(
            lines[1:], delimiter="\t", usecols=[header.index(n) for n in names], ndmin=2
        )
    except ValueError as error:
        raise InputError(f"'{path}' is damaged ({error}). Unpack the corpus again.") from None
    if rows is not None and len(table) != rows:
        raise InputError(f"'{path}' has {len(table)} rows, not {rows}. Unpack the corpus again.")
    return table
