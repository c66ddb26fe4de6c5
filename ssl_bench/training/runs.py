"""A run's folder, named after everything that decides its result."""

import hashlib
import json
from dataclasses import asdict
from pathlib import Path
from typing import Any

import yaml

from data_modules.scenes import SceneSet
from data_modules.sources import Sources
from data_modules.storage import write_text
from ssl_bench import checkpoint
from ssl_bench.config import Experiment, experiment_names, load_experiment
from ssl_bench.models import SpectrumModel, build_model
from ssl_bench.saved import find_weights, open_weights


def digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:10]


def file_digest(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()


class Run:
    """Building one checks the model and its scenes, and does no long work."""

    def __init__(self, experiment: Experiment, sources: Sources) -> None:
        self.experiment, self.sources = experiment, sources
        model = experiment.model
        self.given = find_weights(model.weights) if model.weights else None
        self.initial = self.open_model(self.given) if self.given else self.new_model()
        self.trains = not self.given and any(p.requires_grad for p in self.initial.parameters())
        self.learned = self.trains or self.given is not None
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
        return checkpoint.read(self.model_path).get("about", {}) if self.learned else {}

    def lineage(self) -> list["Run"]:
        """The runs that this one continues from, and then itself."""
        return [*self.start.lineage(), self] if isinstance(self.start, Run) else [self]

    def record_config(self) -> None:
        if not (path := self.folder / "config.yaml").exists():
            write_text(path, yaml.safe_dump(asdict(self.experiment), sort_keys=False))

    def scene_set(self, name: str, split: str) -> SceneSet:
        data = self.experiment.data
        scenes = SceneSet(
            data.scene_set(name), self.sources, split, self.experiment.seed, data.root
        )
        self.initial.check_array(scenes.draw(0).mics)
        return scenes

    def _find_start(self) -> "Run | Path | None":
        start = self.experiment.training.start_from
        if start is None:
            return None
        if start not in experiment_names():
            return find_weights(start)
        earlier = load_experiment(start, [f"profile={self.experiment.profile}"])
        for shared in ("data", "seed", "machine", "wandb", "runs"):
            setattr(earlier, shared, getattr(self.experiment, shared))
        earlier.model.options = self.experiment.model.options
        return Run(earlier, self.sources)

    def _identity(self) -> dict[str, Any]:
        experiment, recipe = self.experiment, self.experiment.training
        if self.given:
            return {"weights": file_digest(self.given), "options": experiment.model.options}
        if not self.trains:
            return {"model": asdict(experiment.model)}
        sets = {name for stage in recipe.stages for name in (*stage.scenes, stage.validation)}
        start = self.start
        return {
            "model": asdict(experiment.model),
            "seed": experiment.seed,
            "training": {
                **asdict(recipe),
                "start_from": start.folder.name
                if isinstance(start, Run)
                else start and file_digest(start),
            },
            "scenes": {name: self.scene_set(name, "train").identity() for name in sets},
        }
