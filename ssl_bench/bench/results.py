"""Scores gathered into the cells and rows of a table."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from ssl_bench.bench.scoring import Score
from ssl_bench.metrics import bootstrap_interval
from ssl_bench.models.pairs.fitted import FittedToArray
from ssl_bench.training.runs import Run

BARELY_TRAINED_SCENES = 10_000


class Mean(NamedTuple):
    """A mean over utterances, with its 95% interval."""

    mean: float
    low: float
    high: float

    @classmethod
    def of(cls, values: Sequence[float]) -> "Mean":
        return cls(float(np.mean(values)), *bootstrap_interval(values))

    def text(self, decimals: int = 1) -> str:
        mean, low, high = (f"{value:.{decimals}f}" for value in self)
        return f"{mean} ({low}{' to ' if self.low < 0 else '-'}{high})"

    def __str__(self) -> str:
        return self.text()


@dataclass(frozen=True)
class Cell:
    mae_deg: Mean | None = None
    acc10_percent: Mean | None = None
    scores: Sequence[Score] = field(
        default=(), repr=False
    )  # of the utterances in which someone speaks
    note: str = ""  # why it is empty, or what sets it apart
    tallies: np.ndarray | None = None  # `[recordings, counts]`, in a table of measures

    @classmethod
    def of(cls, scores: Sequence[Score], note: str = "") -> "Cell":
        scored = [score for score in scores if score.active_frames]
        if not scored:
            return cls(note="nobody speaks in these")
        if failed := sum(math.isnan(score.mae_deg) for score in scored):
            return cls(note=f"output not finite on {failed} of {len(scored)}")
        if silent := len(scores) - len(scored):
            note = "; ".join(filter(None, [note, f"{silent} without speech"]))
        mae = Mean.of([score.mae_deg for score in scored])
        return cls(mae, Mean.of([score.acc10_percent for score in scored]), scored, note)


@dataclass(frozen=True)
class Row:
    run: Run
    about: dict[str, Any]  # how its weights were made
    cells: dict[str, Cell]  # by column
    published: dict[str, list[float]]  # MAE and ACC10, by column

    @property
    def label(self) -> str:
        return self.run.experiment.label

    @property
    def training_scenes(self) -> int | None:
        """0 if it learns nothing; None if unknown."""
        return self.about.get("scenes") if self.run.learned else 0

    @property
    def marks(self) -> list[str]:
        ahead_s = self.run.initial.timing.block_s
        return [f"looks up to {ahead_s:g} s ahead"] if ahead_s else []

    @property
    def barely_trained(self) -> bool:
        return 0 < (self.training_scenes or 0) < BARELY_TRAINED_SCENES

    @property
    def budget(self) -> str:
        if self.training_scenes is None:
            return "training not recorded"
        if not self.training_scenes:
            return "no training"
        scenes, earlier = self.training_scenes, self.about.get("earlier_scenes")
        counts = f"{earlier:,} + {scenes - earlier:,}" if earlier else f"{scenes:,}"
        spent = f"{counts} scenes"
        if hours := self.about.get("core_hours"):
            spent += f", {'the latter in ' if earlier else ''}{round(hours, 2):g} core-hours"
        if self.barely_trained:
            return f"{spent}, barely trained"
        fitted = earlier and isinstance(self.run.initial, FittedToArray)
        brief = fitted and scenes - (earlier or 0) < BARELY_TRAINED_SCENES
        return spent + ", step 2 barely trained" * bool(brief)


def training_notes(rows: Sequence[Row]) -> list[str]:
    trained_on: dict[str, list[str]] = {}
    for row in rows:
        if sources := row.about.get("sources"):
            trained_on.setdefault(sources, []).append(row.label)
    notes = [f"Trained on {data}: {'; '.join(labels)}." for data, labels in trained_on.items()]
    if any(row.barely_trained for row in rows):
        notes.append(
            f"Barely trained rows have seen under {BARELY_TRAINED_SCENES:,} scenes, where the "
            "paper's saw millions. They say nothing about their methods; "
            "chance is about 90 degrees."
        )
    return notes


def folding_note(name: str, scores: Sequence[Score]) -> list[str]:
    if not (folded := sum(bool(score.folded) for score in scores)):
        return []
    return [
        f"{name}: errors are folded for {folded} of {len(scores)} recordings, "
        "whose arrays confuse an azimuth with its mirror image."
    ]
