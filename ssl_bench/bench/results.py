"""A finished table, before it takes any format."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ssl_bench.bench.scoring import Score
from ssl_bench.metrics import bootstrap_interval

BARELY_TRAINED_SCENES = 10_000


class Figure(NamedTuple):
    """A mean over utterances, with its 95% interval."""

    mean: float
    low: float
    high: float

    @classmethod
    def of(cls, values: list[float]) -> "Figure":
        return cls(float(np.mean(values)), *bootstrap_interval(values))


@dataclass(frozen=True)
class Cell:
    mae_deg: Figure | None = None
    acc10_percent: Figure | None = None
    scenes: int = 0
    note: str = ""  # why it is empty, or what sets it apart

    @classmethod
    def of(cls, scores: list[Score], note: str = "") -> "Cell":
        scored = [score for score in scores if score.active_frames]
        if not scored:
            return cls(note="nobody speaks in these scenes")
        if failed := sum(math.isnan(score.mae_deg) for score in scored):
            return cls(note=f"output not finite on {failed} of {len(scored)} scenes")
        mae = Figure.of([score.mae_deg for score in scored])
        return cls(mae, Figure.of([score.acc10_percent for score in scored]), len(scored), note)


@dataclass(frozen=True)
class Row:
    name: str
    label: str
    training_scenes: int | None  # 0 if it learns nothing; None if unknown
    cells: dict[str, Cell]  # by column
    published: dict[str, list[float]]  # MAE and ACC10, by column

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


@dataclass(frozen=True)
class Results:
    name: str
    title: str
    headings: dict[str, str]  # by column
    rows: list[Row]
    notes: list[str]
