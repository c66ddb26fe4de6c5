"""Scenes as files, for use outside this project."""

import csv
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import soundfile

from data_modules.audio import SAMPLE_RATE
from data_modules.example import DIRECTION_STEP, Example
from data_modules.scenes.dataset import SceneSet
from data_modules.storage import write_text


def write_scenes(scenes: SceneSet, indices: Iterable[int], folder: Path) -> Path:
    """Returns the manifest, which gives each talker's direction half-way through its speech."""
    folder.mkdir(parents=True, exist_ok=True)
    lines = ["audio,array,azimuth_deg,elevation_deg"]
    for index in indices:
        example, stem = scenes.example(index), f"{index:05}"
        soundfile.write(folder / f"{stem}.wav", example.audio.T, scenes.sample_rate, "FLOAT")
        np.savetxt(
            folder / f"{stem}.array.csv", example.mics, "%.7f", ",", header="x,y,z", comments=""
        )
        steps = [np.flatnonzero(voiced[::DIRECTION_STEP]) for voiced in example.voiced]
        _write_labels(example, steps, folder / f"{stem}.labels.csv")
        middles = [(talker, at[len(at) // 2]) for talker, at in enumerate(steps) if len(at)]
        azimuths, elevations = (
            ";".join(filter(None, (_angle(angles[middle]) for middle in middles)))
            for angles in (example.azimuth_deg, example.elevation_deg)
        )
        lines.append(f"{stem}.wav,{stem}.array.csv,{azimuths},{elevations}")
    write_text(folder / "SOURCES.txt", f"Simulated from {scenes.describe()}.\n")
    write_text(folder / "manifest.csv", "\n".join(lines) + "\n")
    return folder / "manifest.csv"


def _write_labels(example: Example, steps: list[np.ndarray], path: Path) -> None:
    """A line for each talker and each 8 ms in which it speaks."""
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file)
        writer.writerow(["time_s", "talker", "azimuth_deg", "elevation_deg"])
        for step, talker in sorted(
            (step, talker) for talker, at in enumerate(steps) for step in at
        ):
            angles = example.azimuth_deg[talker, step], example.elevation_deg[talker, step]
            writer.writerow(
                [f"{step * DIRECTION_STEP / SAMPLE_RATE:.3f}", talker, *map(_angle, angles)]
            )


def _angle(degrees: float) -> str:
    return "" if np.isnan(degrees) else f"{degrees:.2f}"
