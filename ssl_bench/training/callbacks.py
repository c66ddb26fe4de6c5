"""Saving a run as it goes, and showing how far it is."""

import math
import time
from pathlib import Path
from typing import Any

from lightning import Callback, LightningModule, Trainer, seed_everything
from lightning.pytorch.plugins.io import TorchCheckpointIO

from ssl_bench import checkpoint
from ssl_bench.config import Experiment
from ssl_bench.progress import Bar, console
from ssl_bench.training.budget import CoreClock


class AtomicCheckpoints(TorchCheckpointIO):
    def save_checkpoint(self, contents: dict[str, Any], path: Any, *_: Any, **__: Any) -> None:  # type: ignore[override]
        checkpoint.write(contents, Path(path))

    def load_checkpoint(self, path: Any, *_: Any, **__: Any) -> dict[str, Any]:
        return checkpoint.read(Path(path))


class KeepModel(Callback):
    """Writes the chosen epoch's model, and makes the resumable checkpoint a saved model too."""

    def __init__(
        self, experiment: Experiment, path: Path, about: dict[str, Any], clock: CoreClock | None
    ) -> None:
        """`about["scenes"]` counts what the starting weights had already seen."""
        self.experiment, self.path, self.about, self._clock = experiment, path, about, clock
        self.best, self.seconds, self._since = math.inf, 0.0, 0.0

    def on_train_epoch_start(self, trainer: Trainer, module: LightningModule) -> None:
        """A model's own randomness, such as dropout, then survives a resume."""
        key = (self.experiment.seed, trainer.current_epoch, trainer.global_rank)
        seed_everything(hash(key) % 2**32, verbose=False)
        self._since = time.monotonic()

    def on_validation_end(self, trainer: Trainer, module: Any) -> None:
        self.seconds += time.monotonic() - self._since
        recipe, error = self.experiment.training, float(trainer.callback_metrics[module.criterion])
        final = recipe.stage_index(trainer.current_epoch) == recipe.stage_index(recipe.epochs - 1)
        if final and (recipe.keep == "last" or self._clock or not error >= self.best):
            self.best = error
            if trainer.is_global_zero:
                steps = trainer.global_step if self._clock else recipe.steps
                checkpoint.write(self._describe(trainer, module, steps), self.path)

    def on_save_checkpoint(self, trainer: Trainer, module: Any, contents: dict[str, Any]) -> None:
        contents.update(self._describe(trainer, module, trainer.global_step))

    def _describe(self, trainer: Trainer, module: Any, steps: int) -> dict[str, Any]:
        """A chosen epoch's budget is the whole run's, since all of it went into the choice."""
        model = self.experiment.model
        about = {
            **self.about,
            "scenes": self.about["scenes"] + steps * self.experiment.training.batch_size,
            "hours": self.seconds / 3600,
            **({"core_hours": self._clock.hours} if self._clock else {}),
            "epoch": trainer.current_epoch,
            "scores": {
                key: float(value)
                for key, value in trainer.callback_metrics.items()
                if key.startswith("val/")
            },
        }
        return checkpoint.describe(module.model, model.name, model.options, about)

    def state_dict(self) -> dict[str, Any]:
        return {"best": self.best, "seconds": self.seconds}

    def load_state_dict(self, state_dict: dict[str, Any]) -> None:
        self.best, self.seconds = state_dict["best"], state_dict["seconds"]


class ShowProgress(Callback):
    """One bar for the whole run, and a line for each epoch."""

    def __init__(self, experiment: Experiment, clock: CoreClock | None) -> None:
        self.name, self.recipe, self._clock = experiment.name, experiment.training, clock
        self._bar: Bar | None = None

    def on_train_start(self, trainer: Trainer, module: LightningModule) -> None:
        if trainer.is_global_zero:
            self._done, total = self._position(trainer)
            self._bar = Bar(f"Training {self.name}", total, self._done)

    def on_train_batch_end(self, trainer: Trainer, *_: Any, **__: Any) -> None:
        if self._bar:
            before, (self._done, _total) = self._done, self._position(trainer)
            self._bar.advance(self._done - before)

    def _position(self, trainer: Trainer) -> tuple[int, int]:
        """So many of so many steps, or thousandths of a budget."""
        if self._clock:
            return int(1000 * self._clock.spent), 1000
        return trainer.global_step, self.recipe.steps

    def on_train_epoch_end(self, trainer: Trainer, module: LightningModule) -> None:
        found = trainer.callback_metrics
        if self._bar:
            scores = (f"{k[4:]} {value:.4g}" for k, value in found.items() if k.startswith("val/"))
            console.print(
                f"{self.name}, epoch {trainer.current_epoch + 1}/{self.recipe.epochs}: "
                f"loss {found['train/loss_epoch']:.4g}; validation {', '.join(scores)}"
            )

    def on_train_end(self, *_: Any) -> None:
        if self._bar:
            self._bar.close()

    def on_exception(self, *_: Any) -> None:
        self.on_train_end()
