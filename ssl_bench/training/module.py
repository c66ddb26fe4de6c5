"""One LightningModule for each task: spatial spectra, phases, a pair's delays and sound events."""

from collections.abc import Iterable
from functools import partial
from typing import Any

import lightning
import torch
from torch import Tensor
from torch.nn.functional import mse_loss
from torchmetrics import MeanMetric, Metric

from data_modules.arrays import Ambiguity
from data_modules.example import Example
from ssl_bench.allocator import keep_large_blocks
from ssl_bench.config import Training
from ssl_bench.decoding import fold_spectrum
from ssl_bench.labels import FrameLabels, accdoa_labels, delay_labels, frame_labels
from ssl_bench.metrics import Accuracy10, MeanAbsoluteError, frame_errors
from ssl_bench.metrics.delays import DelayMisses
from ssl_bench.models import Estimate, SpectrumModel
from ssl_bench.state import State
from ssl_bench.training.losses import delay_loss, phase_loss, spectrum_loss
from ssl_bench.training.quiet import hide_advice
from ssl_bench.training.soap import Soap


class TaskModule(lightning.LightningModule):
    """Wraps any model of its task. The curriculum's callbacks set its rate and beamwidths."""

    def __init__(self, model: SpectrumModel, recipe: Training, **metrics: Metric) -> None:
        """The first of the `metrics`, else the loss, chooses the best epoch: lower is better."""
        super().__init__()
        self.model, self.recipe = model, recipe
        self.beamwidths_deg = list(recipe.first_beamwidths_deg)
        self.metrics = torch.nn.ModuleDict({**metrics, "loss": MeanMetric()})
        self.criterion = f"val/{next(iter(self.metrics))}"

    def setup(self, stage: str) -> None:
        keep_large_blocks()
        hide_advice()  # again, for a spawned process

    def on_fit_start(self) -> None:
        torch.set_flush_denormal(True)  # vanishing gradients are otherwise many times slower
        torch.backends.cuda.matmul.allow_tf32 = True

    def on_fit_end(self) -> None:
        torch.set_flush_denormal(False)
        torch.backends.cuda.matmul.allow_tf32 = False

    def configure_optimizers(self) -> torch.optim.Optimizer:
        recipe, stage = self.recipe, self.recipe.stages[0]
        optimizers: dict[str, Any] = {
            "adam": torch.optim.Adam,
            "adamw": torch.optim.AdamW,
            "soap": partial(Soap, longest_side=recipe.soap_longest_side),
        }
        make = optimizers[recipe.optimizer]
        return make(self.parameters(), lr=stage.rate, weight_decay=stage.weight_decay)

    def step(self, batch: Example) -> tuple[Tensor, Estimate]:
        mics = torch.as_tensor(batch.mics)
        with torch.autocast(mics.device.type, enabled=False):
            geometry = self.model.prepare(mics)
        estimate = self.model(batch.audio, geometry, State())
        return self.loss(estimate, self.labels(batch), batch), estimate

    def labels(self, batch: Example) -> FrameLabels:
        return frame_labels(batch.truth, self.model.timing, self.recipe.voiced_share)

    def loss(self, estimate: Estimate, labels: FrameLabels, batch: Example) -> Tensor:
        raise NotImplementedError

    def judged(self, estimate: Estimate, batch: Example) -> Iterable[Tensor]:
        """The arguments with which each of the task's metrics is updated."""
        return ()

    def training_step(self, batch: Example) -> Tensor:
        loss, _ = self.step(batch)
        self.log("train/loss", loss, on_epoch=True, on_step=True, batch_size=1, sync_dist=True)
        return loss

    def validation_step(self, batch: Example) -> Tensor:
        """Validation batches hold one scene. Returns its spectrum, for pictures."""
        loss, estimate = self.step(batch)
        arguments = self.judged(estimate, batch)
        for name, metric in self._metrics():
            metric.update(*([loss] if name == "loss" else arguments))
        return estimate.spectrum[0]

    def on_validation_epoch_end(self) -> None:
        for name, metric in self._metrics():
            self.log(f"val/{name}", metric.compute())
            metric.reset()

    def _metrics(self) -> Iterable[tuple[str, Any]]:
        return self.metrics.items()


class SpectrumModule(TaskModule):
    def __init__(self, model: SpectrumModel, recipe: Training) -> None:
        super().__init__(model, recipe, mae_deg=MeanAbsoluteError(), acc10_percent=Accuracy10())

    def loss(self, estimate: Estimate, labels: FrameLabels, batch: Example) -> Tensor:
        return spectrum_loss(estimate, labels, batch, self.beamwidths_deg, self.recipe.loss)

    def judged(self, estimate: Estimate, batch: Example) -> Iterable[Tensor]:
        example = Example._make(torch.as_tensor(field)[0].cpu().numpy() for field in batch)
        spectrum = fold_spectrum(estimate.spectrum[0].cpu().numpy(), Ambiguity.of(example.mics))
        return [frame_errors(spectrum, self.model.timing.times_s(len(spectrum)), example.truth)]


class PhaseModule(SpectrumModule):
    """Judged by its spectrum, but taught IPDnet's tracks of phases."""

    def loss(self, estimate: Estimate, labels: FrameLabels, batch: Example) -> Tensor:
        return phase_loss(estimate.logits[0], labels, torch.as_tensor(batch.mics))


class DelayModule(TaskModule):
    def __init__(self, model: SpectrumModel, recipe: Training) -> None:
        super().__init__(model, recipe, missed_percent=DelayMisses())

    def loss(self, estimate: Estimate, labels: FrameLabels, batch: Example) -> Tensor:
        target = delay_labels(self.model, torch.as_tensor(batch.mics), labels)
        return delay_loss(estimate.logits[0].float(), target, self.recipe.loss)

    def judged(self, estimate: Estimate, batch: Example) -> Iterable[Tensor]:
        assert estimate.delays is not None
        target = delay_labels(self.model, torch.as_tensor(batch.mics), self.labels(batch))
        return estimate.delays, target.amax(-2)


class EventModule(TaskModule):
    def loss(self, estimate: Estimate, labels: FrameLabels, batch: Example) -> Tensor:
        assert estimate.accdoa is not None
        return mse_loss(estimate.accdoa, accdoa_labels(labels))


def module_for(model: SpectrumModel, recipe: Training) -> TaskModule:
    modules = {
        "spectrum": SpectrumModule,
        "delays": DelayModule,
        "events": EventModule,
        "phases": PhaseModule,
    }
    return modules[model.task](model, recipe)
