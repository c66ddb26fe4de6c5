"""Every setting. The defaults are those of the GI-DOAEnet paper."""

import math
import os
from dataclasses import dataclass, field
from typing import Any

import torch

from data_modules.errors import InputError, unknown
from data_modules.scenes.settings import SceneSettings
from ssl_bench.decoding import PICKERS


@dataclass
class Model:
    name: str = ""  # a built-in model, or the dotted path of a class
    options: dict[str, Any] = field(default_factory=dict)  # its constructor's arguments
    weights: str | None = None  # scored instead of training: a shipped name or a checkpoint


@dataclass
class Recorded:
    """A selection from a recorded corpus."""

    corpus: str = "locata"  # or rsl2019, realman, sslr, tut-ca, dcase2021, starss22, starss23
    splits: list[str] = field(default_factory=list)  # to score on; training takes train and val
    subset: int | None = None  # of the microphones, drawn anew for each training clip
    array: str = "benchmark2"  # LOCATA's
    tasks: list[int] = field(default_factory=lambda: [1, 2, 3, 4, 5, 6])  # LOCATA's
    channels: list[int] = field(default_factory=lambda: [1, 3, 5, 7, 0])  # RealMAN's
    orientation: str = "auto"  # RSL2019's: found from the audio, or like 45ccw or 135cw


@dataclass
class DataConfig:
    root: str | None = None  # of all corpora; by default $SSL_BENCH_DATA
    sources: str = "auto"  # a folder, embedded, paper, or auto: the root's `dry`, else embedded
    scenes: SceneSettings = field(default_factory=SceneSettings)  # what all sets start from
    sets: dict[str, SceneSettings] = field(default_factory=dict)  # see experiments/data
    recorded: dict[str, Recorded] = field(default_factory=dict)  # see experiments/recorded.yaml
    stand_ins: dict[str, str] = field(default_factory=dict)  # sets of scenes, for absent corpora

    def scene_set(self, name: str) -> SceneSettings:
        if name not in self.sets:
            raise unknown("set of scenes", name, self.sets)
        return self.sets[name]


@dataclass
class Stage:
    scenes: dict[str, float]  # sets of scenes or recorded corpora, each with its share
    validation: str
    rate: float
    weight_decay: float


def _table_2() -> list[Stage]:
    return [
        Stage({"respeaker": 1.0}, "respeaker", 2.5e-4, 1e-4),
        Stage({"dynamic-4": 1.0}, "dynamic-4", 5e-4, 1e-6),
        Stage({"dynamic": 1.0}, "dynamic", 1e-3, 1e-6),
    ]


@dataclass
class Loss:
    bce: float = 1.0  # on every frame
    mse: float = 0.0  # of the scores, on every frame
    softmax: float = (
        0.0  # cross-entropy over azimuth or delay, where there is a direction to point to
    )
    elevation: float = 0.0


@dataclass
class Training:
    epochs: int = 300
    scenes_per_epoch: int = 28_000
    core_hours: float | None = None  # time ends the epochs instead, and the last one is kept
    validation_scenes: int = 2000
    batch_size: int = 16  # of all processes together
    stages: list[Stage] = field(default_factory=_table_2)
    stage_starts: list[int] = field(default_factory=lambda: [0, 5, 10])  # epochs count from 0
    first_beamwidths_deg: list[float] = field(default_factory=lambda: [16.0, 6.0, 2.5])
    last_beamwidth_deg: float | None = 2.5  # None keeps the first ones
    narrowing_epochs: tuple[int, int] = (
        19,
        44,
    )  # the last at the first widths; the first at the last
    loss: Loss = field(default_factory=Loss)
    voiced_share: float = 2 / 3  # of a frame, for a source to count as active in it
    optimizer: str = "adam"  # or adamw, soap
    soap_longest_side: int = 400  # of a matrix, that SOAP rotates
    clip_norm: float = 1.0  # 0 for none
    rate_factor: float = 1.0  # on every stage's rate
    warmup_steps: int = 0
    plateau_factor: float = 0.9  # of the rate, after two epochs with no lower validation loss
    lowest_rate: float = 0.0  # that plateaus lead to
    decay_share: float = 0.0  # of all steps, over which the rate finally falls to zero
    keep: str = "best"  # the last stage's epoch of least validation error, or "last"
    start_from: str | None = None  # the weights of a checkpoint, a shipped name or an experiment

    def check(self) -> None:
        for name in ("epochs", "batch_size", "validation_scenes"):
            if getattr(self, name) < 1:
                raise InputError(f"training.{name} must be at least 1.")
        if min(self.warmup_steps, self.decay_share, self.clip_norm) < 0:
            raise InputError("training.warmup_steps, decay_share and clip_norm cannot be negative.")
        if self.core_hours is not None and not 0 < self.core_hours < math.inf:
            raise InputError("training.core_hours must be positive and finite, or null.")
        if not self.first_beamwidths_deg:
            raise InputError("training.first_beamwidths_deg needs one for each supervised output.")
        if self.scenes_per_epoch < self.batch_size:
            raise InputError(
                f"training.scenes_per_epoch ({self.scenes_per_epoch}) is less than one batch "
                f"({self.batch_size}). Raise it, or lower training.batch_size."
            )
        starts = self.stage_starts[: len(self.stages)]
        if len(starts) < len(self.stages) or starts[:1] != [0] or starts != sorted(set(starts)):
            raise InputError("training.stage_starts needs a rising epoch for each stage, from 0.")
        for stage in self.stages:
            if min(stage.rate, self.rate_factor) <= 0 or min(stage.scenes.values(), default=0) <= 0:
                raise InputError(
                    "Each stage needs a positive rate, and scenes with positive shares."
                )
        if not all(
            0 < w <= 180 for w in [*self.first_beamwidths_deg, self.last_beamwidth_deg or 1]
        ):
            raise InputError("Beamwidths must lie above 0 and at most at 180 degrees.")
        if self.optimizer not in (optimizers := ("adam", "adamw", "soap")):
            raise unknown("optimizer", self.optimizer, optimizers)
        if self.keep not in ("best", "last"):
            raise unknown("value of training.keep", self.keep, ("best", "last"))

    @property
    def steps_per_epoch(self) -> int:
        return self.scenes_per_epoch // self.batch_size

    @property
    def steps(self) -> int:
        return self.epochs * self.steps_per_epoch

    @property
    def scenes(self) -> int:
        return self.steps * self.batch_size

    def stage_index(self, epoch: int) -> int:
        return sum(start <= epoch for start in self.stage_starts[: len(self.stages)]) - 1


@dataclass
class Machine:
    """Where a run happens. None of this changes the scenes or names the run."""

    accelerator: str = "auto"
    devices: int = 1  # on each node
    nodes: int = 1
    workers: int = 0  # loader processes for each device
    precision: str = "auto"  # of training: float32, bfloat16, or the faster on this hardware
    compile: bool = False  # training's hot blocks, which takes about a minute to start

    @property
    def device(self) -> str:
        """For work outside Lightning, such as scoring."""
        return "cuda" if self.accelerator != "cpu" and torch.cuda.is_available() else "cpu"

    @property
    def bfloat16(self) -> bool:
        if self.precision != "auto":
            return self.precision == "bfloat16"
        if self.device == "cuda":
            return torch.cuda.is_bf16_supported(including_emulation=False)
        return torch.cpu._is_avx512_bf16_supported()

    @property
    def usable_workers(self) -> int:
        return max(0, min(self.workers, (os.cpu_count() or 1) // max(self.devices, 1)))


@dataclass
class Wandb:
    enabled: bool = False
    project: str = "ssl-bench"
    entity: str | None = None


@dataclass
class Experiment:
    """One method with its recipe: a row of a table."""

    name: str = ""  # that of its file
    label: str = ""  # as tables show it
    profile: str = "quick"
    seed: int = 0
    model: Model = field(default_factory=Model)
    data: DataConfig = field(default_factory=DataConfig)
    training: Training = field(default_factory=Training)
    machine: Machine = field(default_factory=Machine)
    wandb: Wandb = field(default_factory=Wandb)
    runs: str = "runs"  # the folder for all results

    def check(self) -> None:
        self.training.check()
        if self.machine.precision not in (precisions := ("auto", "float32", "bfloat16")):
            raise unknown("precision", self.machine.precision, precisions)
        if self.seed < 0:
            raise InputError("The seed cannot be negative.")
        processes, recipe = self.machine.devices * self.machine.nodes, self.training
        if min(self.machine.devices, self.machine.nodes) < 1:
            raise InputError("machine.devices and machine.nodes are counts, from 1.")
        if recipe.core_hours and (
            processes > 1 or self.machine.workers or self.machine.device != "cpu"
        ):
            raise InputError(
                "A budget in core-hours is counted on one CPU process. "
                "Pass machine.accelerator=cpu machine.devices=1 machine.nodes=1 machine.workers=0."
            )
        if recipe.batch_size % processes or recipe.validation_scenes < processes:
            raise InputError(
                f"{self.name} has batches of {recipe.batch_size} and {recipe.validation_scenes} "
                f"validation scenes, which {processes} processes cannot share. "
                f"Make training.batch_size a multiple of {processes}, or use fewer devices."
            )


MEASURES = {
    "msld": {
        "mae_deg": "MAE",
        "acc_percent": "ACC",
        "mae_1_deg": "MAE, 1 source",
        "acc_1_percent": "ACC, 1 source",
        "mae_2_deg": "MAE, 2 sources",
        "acc_2_percent": "ACC, 2 sources",
        "precision_percent": "Precision",
        "recall_percent": "Recall",
    },
    "seld": {
        "er": "ER",
        "f_percent": "F",
        "le_deg": "LE",
        "lr_percent": "LR",
        "seld": "SELD score",
    },
    "delays": {"within_one_bin_percent": "Within one bin", "always_zero_percent": "Always zero"},
}
"""The headings of the pair-training paper's measures, by kind of table."""


@dataclass
class Table:
    name: str = ""
    title: str = ""
    kind: str = "accuracy"  # "cost", whose columns are numbers of channels, or one of MEASURES
    measures: list[str] = field(default_factory=list)  # to show; by default the published ones
    published_measures: list[str] = field(default_factory=list)  # the order of `published`
    variant: str = "he"  # or "paper": whose definition of the MSLD metrics
    settings: list[str] = field(default_factory=list)  # key=value, under those of the command
    timing_s: float = 3.0  # for each cell of a cost table
    rows: list[str] = field(default_factory=list)  # experiments, by name or file
    train: bool = False  # retrain the rows whose weights are shipped; the paper profile always does
    groups: dict[str, list[str]] = field(default_factory=dict)  # names for several rows
    rows_if_downloaded: list[str] = field(default_factory=list)  # added unless `rows=` is passed
    featured: list[str] = field(default_factory=list)  # rows for the figures that hold only a few
    columns: list[str] = field(default_factory=list)  # sets of scenes, corpora or manifests
    headings: dict[str, str] = field(default_factory=dict)  # by column
    test_scenes: int = 2000  # for each simulated column
    test_recordings: int | None = None  # for each recorded one, evenly spread; None for all
    fewer_scenes: dict[str, int] = field(default_factory=dict)  # limits, by row or column
    split: str = "test"  # "val" for choosing between designs
    test_seed: int = 0  # apart from `seed`, so that retrained models meet the same scenes
    picker: str = "local-maxima"
    published: dict[str, dict[str, list[float]]] = field(default_factory=dict)  # by row and column
    notes: list[str] = field(default_factory=list)

    def check(self) -> None:
        if self.test_seed < 0:
            raise InputError("test_seed cannot be negative.")
        if self.kind not in (kinds := ("accuracy", "cost", *MEASURES)):
            raise unknown("kind of table", self.kind, kinds)
        known = MEASURES.get(self.kind, {})
        self.measures = self.measures or self.published_measures or list(known)
        for measure in set(self.measures) - set(known):
            raise unknown("measure", measure, known)
        if self.variant not in ("he", "paper"):
            raise unknown("variant", self.variant, ("he", "paper"))
        if self.picker not in PICKERS:
            raise unknown("picker", self.picker, PICKERS)
        if self.split not in ("val", "test"):
            raise unknown("split", self.split, ("val", "test"))
        if (
            not (self.rows and self.columns)
            or min([self.test_scenes, self.test_recordings or 1, *self.fewer_scenes.values()]) < 1
        ):
            raise InputError("A table needs at least one row, one column and one test scene.")
