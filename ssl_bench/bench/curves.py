"""How a run's validation scores changed as it trained."""

import csv
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from data_modules.storage import read_text
from ssl_bench.plots.results import Panel


def validation_curve(folder: Path, score: str) -> tuple[list[int], list[float]]:
    """By epoch from 1. Where a run was resumed, its later logs replace the earlier ones."""
    logs = sorted(
        folder.glob("logs/version_*/metrics.csv"),
        key=lambda path: int(path.parent.name.split("_")[1]),
    )
    lines = (line for log in logs for line in csv.DictReader(read_text(log).splitlines()))
    losses = {int(line["epoch"]) + 1: float(line[score]) for line in lines if line.get(score)}
    return list(losses), list(losses.values())


def progress_panels(abouts: Mapping[str, dict[str, Any]]) -> list[Panel]:
    """From each label's account of its weights. Epochs are equal in time, or else in scenes."""
    axes: dict[str, dict[str, Any]] = {}
    for label, about in abouts.items():
        if errors := about["curve_mae_deg"]:
            if "core_hours" in about:
                axis = "Further core-hours" if about.get("earlier_scenes") else "Core-hours"
                first, last = 0, about["core_hours"]
            else:
                axis, first, last = (
                    "Training scenes",
                    about.get("earlier_scenes", 0),
                    about["scenes"],
                )
            axes.setdefault(axis, {})[label] = np.linspace(first, last, len(errors) + 1)[1:], errors
    return [Panel(axis, "MAE (degrees)", curves, "y") for axis, curves in axes.items()]
