"""A run's folder, named after everything that decides its result."""

import hashlib
import json
import os
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import yaml

from data_modules.errors import InputError
from data_modules.sources import Sources, open_sources
from data_modules.storage import data_root, write_text
from ssl_bench.config import Experiment, load_experiment, packaged_names
from ssl_bench.models import SpectrumModel, build_model
from ssl_bench.saved import about_weights, find_weights, open_weights, shipped_names
from ssl_bench.training.data_sets import DataSet, open_set


def digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:10]


def file_digest(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()


def launched_ranks() -> int:
    """How many copies of this process torchrun or srun started."""
    return int(os.environ.get("WORLD_SIZE") or os.environ.get("SLURM_STEP_NUM_TASKS") or 1)


def leads() -> bool:
    """Whether this is the one process that writes."""
    return launched_ranks() == 1 or int(os.environ.get("RANK") or os.environ["SLURM_PROCID"]) == 0


def training_run(name: str, overrides: Sequence[str]) -> "Run":
    """The run that trains an experiment, even one whose weights are shipped."""
    experiment = load_experiment(name, overrides)
    experiment.model.weights = None
    run = Run(experiment, open_sources(experiment.data.sources, experiment.data.root), overrides)
    if not run.trains:
        raise InputError(
            f"{experiment.name} has nothing to train. Score it with `evaluate` or `reproduce`."
        )
    return run


def given_weights(experiment: Experiment) -> str:
    """`model.weights`, in which `{root}` stands for the data root."""
    weights = experiment.model.weights or ""
    return (
        weights.replace("{root}", str(data_root(experiment.data.root)))
        if "{root}" in weights
        else weights
    )


class Run:
    """Building one checks the model and its scenes, and does no long work."""

    def __init__(
        self, experiment: Experiment, sources: Sources, overrides: Sequence[str] = ()
    ) -> None:
        self.experiment, self.sources, self._overrides = experiment, sources, overrides
        model = experiment.model
        self.given = find_weights(given_weights(experiment)) if model.weights else None
        self.initial = self.open_model(self.given) if self.given else self.new_model()
        self.trains = not self.given and any(p.requires_grad for p in self.initial.parameters())
        self.learned = self.trains or self.given is not None
        self._sets: dict[tuple[str, str], DataSet] = {}
        self.start = self._find_start() if self.trains else None
        self.folder = Path(experiment.runs) / f"{experiment.name}-{digest(self._identity())}"
        self.model_path = self.given or self.folder / "model.pt"

    @property
    def finished(self) -> bool:
        return not self.trains or self.model_path.exists()

    def new_model(self) -> SpectrumModel:
        return build_model(self.experiment.model.name, self.experiment.model.options)

    def open_model(self, path: Path) -> SpectrumModel:
        model = self.experiment.model
        return open_weights(path, [model.name], model.options.get("encoding"))

    def final_model(self) -> SpectrumModel:
        return self.open_model(self.model_path) if self.trains else self.initial

    def about(self) -> dict[str, Any]:
        """How the finished model was made; empty for a method that learns nothing."""
        return about_weights(self.model_path) if self.learned else {}

    def inherited(self) -> dict[str, Any]:
        """What is known of the weights that this run is given, or that its chain starts from."""
        first = self.lineage()[0]
        origin = first.given or first.start
        return about_weights(origin) if isinstance(origin, Path) else {}

    def lineage(self) -> list["Run"]:
        """The runs that this one continues from, and then itself."""
        return [*self.start.lineage(), self] if isinstance(self.start, Run) else [self]

    def pending(self) -> list["Run"]:
        """What `fit` has yet to train for this run."""
        return [] if self.finished else [run for run in self.lineage() if not run.finished]

    def record_config(self) -> None:
        if not (path := self.folder / "config.yaml").exists():
            write_text(path, yaml.safe_dump(asdict(self.experiment), sort_keys=False))

    def data_set(self, name: str, split: str) -> DataSet:
        if (name, split) not in self._sets:
            self._sets[name, split] = open_set(
                self.experiment, name, split, self.sources, self.initial
            )
        return self._sets[name, split]

    def training_sets(self) -> dict[str, DataSet]:
        names = (name for stage in self.experiment.training.stages for name in stage.scenes)
        return {name: self.data_set(name, "train") for name in names}

    def describe_data(self) -> str:
        """A description that a longer one repeats is left out."""
        texts = dict.fromkeys(each.describe() for each in self.training_sets().values())
        return " and ".join(a for a in texts if not any(a != b and a in b for b in texts))

    def _find_start(self) -> "Run | Path | None":
        start = self.experiment.training.start_from
        if start is None:
            return None
        if start in shipped_names() or start not in packaged_names("models"):
            return find_weights(start)
        # Settings from the command line apply to each run of a chain.
        own = ("training.start_from=", "model.options")
        kept = [item for item in self._overrides if not item.startswith(own)]
        earlier, model = load_experiment(start, kept), self.experiment.model
        if earlier.model.name == model.name:
            earlier.model.options = model.options
        elif "network" in model.options:  # step 2 shares only that with step 1
            earlier.model.options["network"] = model.options["network"]
        for shared in ("seed", "machine", "wandb", "runs"):
            setattr(earlier, shared, getattr(self.experiment, shared))
        return Run(earlier, self.sources, kept)

    def _identity(self) -> dict[str, Any]:
        experiment, recipe = self.experiment, self.experiment.training
        if self.given:
            return {"weights": file_digest(self.given), "options": experiment.model.options}
        if not self.trains:
            return {"model": asdict(experiment.model)}
        validation = (self.data_set(stage.validation, "val") for stage in recipe.stages)
        start = self.start
        return {
            "model": asdict(experiment.model),
            "seed": experiment.seed,
            "training": {
                **{k: v for k, v in asdict(recipe).items() if (k, v) != ("core_hours", None)},
                "start_from": start.folder.name
                if isinstance(start, Run)
                else start and file_digest(start),
            },
            "scenes": [each.identity() for each in (*self.training_sets().values(), *validation)],
        }
