"""Scores gathered into the cells and rows of a table."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from ssl_bench.bench.scoring import Score
from ssl_bench.metrics import bootstrap_interval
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

    def __str__(self) -> str:
        return f"{self.mean:.1f} ({self.low:.1f}{' to ' if self.low < 0 else '-'}{self.high:.1f})"


@dataclass(frozen=True)
class Cell:
    mae_deg: Mean | None = None
    acc10_percent: Mean | None = None
    scores: Sequence[Score] = field(
        default=(), repr=False
    )  # of the utterances in which someone speaks
    note: str = ""  # why it is empty, or what sets it apart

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
    training_scenes: int | None  # 0 if it learns nothing; None if unknown
    cells: dict[str, Cell]  # by column
    published: dict[str, list[float]]  # MAE and ACC10, by column

    @property
    def label(self) -> str:
        return self.run.experiment.label

    @property
    def barely_trained(self) -> bool:
        return 0 < (self.training_scenes or 0) < BARELY_TRAINED_SCENES

    @property
    def budget(self) -> str:
        if self.training_scenes is None:
            return "training not recorded"
        if not self.training_scenes:
            return "no training"
        return f"{self.training_scenes:,} scenes" + ", barely trained" * self.barely_trained


def folding_note(name: str, scores: Sequence[Score]) -> list[str]:
    if not (folded := sum(bool(score.folded) for score in scores)):
        return []
    return [
        f"{name}: errors are folded for {folded} of {len(scores)} recordings, "
        "whose arrays confuse an azimuth with its mirror image."
    ]
