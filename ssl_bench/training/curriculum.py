"""The curriculum. Both callbacks work from the epoch and step, so a resumed run finds its place."""

import math
from typing import Any

import numpy as np
from lightning import Callback, LightningModule, Trainer

from ssl_bench.config import Training
from ssl_bench.training.budget import CoreClock

_PATIENCE = 2


class GeometryStages(Callback):
    """Table II: each stage's rate and weight decay, with plateaus judged on its validation set.

    The DataModule changes the scenes at the same epochs.
    """

    def __init__(self, recipe: Training, clock: CoreClock | None = None) -> None:
        self.recipe, self._clock = recipe, clock
        self.progress: dict[str, Any] = {"stage": -1}

    def on_train_epoch_start(self, trainer: Trainer, module: LightningModule) -> None:
        stage = self.recipe.stage_index(trainer.current_epoch)
        if stage != self.progress["stage"]:
            rate = self.recipe.stages[stage].rate * self.recipe.rate_factor
            self.progress = {"stage": stage, "rate": rate, "best": math.inf, "stalled": 0}
        module.log("curriculum/stage", float(stage + 1))

    def on_train_batch_start(self, trainer: Any, module: LightningModule, *_: Any) -> None:
        recipe, step = self.recipe, trainer.global_step
        spent = self._clock.spent if self._clock else step / recipe.steps
        decay = (1 - spent) / recipe.decay_share if recipe.decay_share else 1
        rate = self.progress["rate"] * min(1, (step + 1) / (recipe.warmup_steps + 1), decay)
        for group in trainer.optimizers[0].param_groups:
            group.update(lr=rate, weight_decay=recipe.stages[self.progress["stage"]].weight_decay)
        if (step + 1) % trainer.log_every_n_steps == 0:  # each call waits for the device
            module.log("curriculum/rate", rate)

    def on_validation_end(self, trainer: Trainer, module: LightningModule) -> None:
        progress, loss = self.progress, float(trainer.callback_metrics["val/loss"])
        progress["stalled"] = 0 if loss < progress["best"] else progress["stalled"] + 1
        progress["best"] = min(progress["best"], loss)
        if progress["stalled"] == _PATIENCE:
            lowered = max(progress["rate"] * self.recipe.plateau_factor, self.recipe.lowest_rate)
            progress.update(rate=min(lowered, progress["rate"]), stalled=0)

    def state_dict(self) -> dict[str, Any]:
        return dict(self.progress)

    def load_state_dict(self, state_dict: dict[str, Any]) -> None:
        self.progress = dict(state_dict)


class Beamwidths(Callback):
    """Eqs. 22-24: each output's label narrows linearly to the last beamwidth."""

    def __init__(self, recipe: Training) -> None:
        self.recipe = recipe

    def at(self, epoch: int) -> list[float]:
        recipe = self.recipe
        return [
            float(
                np.interp(
                    epoch, recipe.narrowing_epochs, [first, recipe.last_beamwidth_deg or first]
                )
            )
            for first in recipe.first_beamwidths_deg
        ]

    def on_train_epoch_start(self, trainer: Trainer, module: Any) -> None:
        module.beamwidths_deg = self.at(trainer.current_epoch)
        module.log("curriculum/beamwidth_deg", module.beamwidths_deg[0])
