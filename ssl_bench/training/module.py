"""The LightningModule of the spatial spectrum task."""

import lightning
import torch
from torch import Tensor
from torchmetrics import MeanMetric

from data_modules.arrays import Ambiguity
from data_modules.example import Example
from ssl_bench.allocator import keep_large_blocks
from ssl_bench.config import Training
from ssl_bench.decoding import fold_spectrum
from ssl_bench.labels import frame_labels
from ssl_bench.metrics import Accuracy10, MeanAbsoluteError, frame_errors
from ssl_bench.models import Estimate, SpectrumModel
from ssl_bench.state import State
from ssl_bench.training.losses import spectrum_loss
from ssl_bench.training.quiet import hide_advice
from ssl_bench.training.soap import Soap

_OPTIMIZERS = {"adam": torch.optim.Adam, "adamw": torch.optim.AdamW, "soap": Soap}


class SpectrumModule(lightning.LightningModule):
    """Wraps any `SpectrumModel`. The curriculum's callbacks set its rate and beamwidths."""

    def __init__(self, model: SpectrumModel, recipe: Training) -> None:
        super().__init__()
        self.model, self.recipe = model, recipe
        self.beamwidths_deg = list(recipe.first_beamwidths_deg)
        self.val_loss = MeanMetric()
        self.val_mae, self.val_acc = MeanAbsoluteError(), Accuracy10()

    def setup(self, stage: str) -> None:
        keep_large_blocks()
        hide_advice()  # again, for a spawned process

    def on_fit_start(self) -> None:
        torch.set_flush_denormal(True)  # vanishing gradients are otherwise many times slower

    def on_fit_end(self) -> None:
        torch.set_flush_denormal(False)

    def configure_optimizers(self) -> torch.optim.Optimizer:
        stage = self.recipe.stages[0]
        optimizer = _OPTIMIZERS[self.recipe.optimizer]
        return optimizer(self.parameters(), lr=stage.rate, weight_decay=stage.weight_decay)

    def step(self, batch: Example) -> tuple[Tensor, Estimate]:
        geometry = self.model.prepare(torch.as_tensor(batch.mics))
        estimate = self.model(batch.audio, geometry, State())
        labels = frame_labels(batch.truth, self.model.timing)
        return spectrum_loss(
            estimate, labels, batch, self.beamwidths_deg, self.recipe.loss
        ), estimate

    def training_step(self, batch: Example) -> Tensor:
        loss, _ = self.step(batch)
        self.log("train/loss", loss, on_epoch=True, on_step=True, batch_size=1, sync_dist=True)
        return loss

    def validation_step(self, batch: Example) -> Tensor:
        """Validation batches hold one scene. Returns its spectrum, for pictures."""
        loss, estimate = self.step(batch)
        example = Example._make(torch.as_tensor(field)[0].cpu().numpy() for field in batch)
        spectrum = fold_spectrum(estimate.spectrum[0].cpu().numpy(), Ambiguity.of(example.mics))
        errors = frame_errors(spectrum, self.model.timing.times_s(len(spectrum)), example.truth)
        self.val_loss.update(loss)
        self.val_mae.update(errors)
        self.val_acc.update(errors)
        return estimate.spectrum[0]

    def on_validation_epoch_end(self) -> None:
        metrics = {"loss": self.val_loss, "mae_deg": self.val_mae, "acc10_percent": self.val_acc}
        for name, metric in metrics.items():
            self.log(f"val/{name}", metric.compute())
            metric.reset()
