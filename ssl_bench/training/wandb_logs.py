"""What goes to Weights & Biases besides the curves."""

from dataclasses import asdict
from typing import Any

from lightning import Callback, Trainer
from lightning.pytorch.loggers import WandbLogger

from ssl_bench.labels import frame_labels, talker_beams
from ssl_bench.plots.spectra import spectra_figure
from ssl_bench.training.runs import Run


def wandb_logger(run: Run) -> WandbLogger:
    settings = run.experiment.wandb
    return WandbLogger(
        name=run.folder.name,
        save_dir=run.folder,
        project=settings.project,
        entity=settings.entity,
        config=asdict(run.experiment),
    )


def report_finished(run: Run) -> None:
    """A sweep's trial whose run is already finished must still tell the sweep its score."""
    logged = wandb_logger(run).experiment
    logged.log(run.about()["scores"])
    logged.finish()


class WandbReport(Callback):
    """Each epoch's spectrum of the first validation scene, under its label."""

    def on_validation_batch_end(
        self, trainer: Trainer, module: Any, spectrum: Any, batch: Any, index: int, *_: Any
    ) -> None:
        if index == 0 and trainer.is_global_zero:
            timing = module.model.timing
            label = talker_beams(frame_labels(batch.truth, timing), module.beamwidths_deg[-1])[
                0
            ].amax(0)
            panels = {"Label": label.cpu().numpy(), "Estimate": spectrum.cpu().numpy()}
            figure = spectra_figure(panels, float(timing.times_s(len(label))[-1]))
            self._logger(trainer).log_image("val/spectrum", [figure], step=trainer.global_step)

    def on_fit_end(self, trainer: Trainer, module: Any) -> None:
        if trainer.is_global_zero:  # or the next row of a table would log into this run
            self._logger(trainer).experiment.finish()

    @staticmethod
    def _logger(trainer: Trainer) -> WandbLogger:
        return next(logger for logger in trainer.loggers if isinstance(logger, WandbLogger))
