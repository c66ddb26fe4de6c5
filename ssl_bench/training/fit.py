"""Training a run, or going on with one that was stopped."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from typing import Any

import filelock
import torch
from lightning import Trainer
from lightning.pytorch.callbacks import ModelCheckpoint
from lightning.pytorch.loggers import CSVLogger, Logger, WandbLogger
from lightning.pytorch.utilities.exceptions import MisconfigurationException

from data_modules.errors import InputError
from data_modules.simulated import Phase, SimulatedDataModule
from ssl_bench import checkpoint
from ssl_bench.progress import console
from ssl_bench.training.callbacks import AtomicCheckpoints, KeepModel, ShowProgress
from ssl_bench.training.curriculum import Beamwidths, GeometryStages
from ssl_bench.training.module import SpectrumModule
from ssl_bench.training.quiet import hide_advice
from ssl_bench.training.runs import Run


def fit(run: Run) -> None:
    """Leave the trained model at `run.model_path`. A finished run is left as it is."""
    with _claimed(run):
        run.record_config()
        if run.finished:
            return
        module, about = _starting_point(run)
        resumable, chosen = run.folder / "last.ckpt", run.folder / "best-so-far.pt"
        with warnings.catch_warnings():
            hide_advice()
            trainer = _trainer(run, KeepModel(run.experiment, chosen, about))
            trainer.fit(
                module,
                datamodule=data_module(run),
                ckpt_path=resumable if resumable.exists() else None,
            )
        chosen.replace(run.model_path)


def data_module(run: Run) -> SimulatedDataModule:
    experiment, recipe = run.experiment, run.experiment.training
    phases = [
        Phase(
            first_epoch,
            [(run.scene_set(name, "train"), share) for name, share in stage.scenes.items()],
            run.scene_set(stage.validation, "val"),
        )
        for first_epoch, stage in zip(recipe.stage_starts, recipe.stages, strict=False)
    ]
    if experiment.machine.usable_workers:
        run.sources.preload("train")
    return SimulatedDataModule(
        phases,
        recipe.scenes_per_epoch,
        recipe.validation_scenes,
        recipe.batch_size,
        experiment.seed,
        experiment.machine.usable_workers,
    )


def _starting_point(run: Run) -> tuple[SpectrumModule, dict[str, Any]]:
    start = run.start
    if isinstance(start, Run):
        fit(start)
        start = start.model_path
    torch.manual_seed(run.experiment.seed)
    model = run.new_model()
    about = {
        "experiment": run.experiment.name,
        "sources": run.sources.describe("train"),
        "scenes": 0,
    }
    if start:
        checkpoint.with_weights(model, run.open_model(start).state_dict(), start)
        about["scenes"] = checkpoint.read(start).get("about", {}).get("scenes", 0)
    return SpectrumModule(model, run.experiment.training), about


def _trainer(run: Run, keep: KeepModel) -> Trainer:
    experiment, recipe, machine = run.experiment, run.experiment.training, run.experiment.machine
    resumable = ModelCheckpoint(
        run.folder, "last", save_on_train_epoch_end=True, enable_version_counter=False
    )
    try:
        return Trainer(
            accelerator=machine.accelerator,
            devices=machine.devices,
            strategy="ddp_spawn" if machine.devices > 1 else "auto",
            max_epochs=recipe.epochs,
            gradient_clip_val=recipe.clip_norm,
            callbacks=[
                GeometryStages(recipe),
                Beamwidths(recipe),
                keep,
                ShowProgress(experiment),
                resumable,
            ],
            plugins=[AtomicCheckpoints()],
            logger=_loggers(run),
            log_every_n_steps=min(25, recipe.steps_per_epoch),
            reload_dataloaders_every_n_epochs=1,
            use_distributed_sampler=False,
            num_sanity_val_steps=0,
            enable_progress_bar=False,
            enable_model_summary=False,
        )
    except (MisconfigurationException, ValueError) as error:
        raise InputError(f"The machine settings cannot be used: {error}") from None


def _loggers(run: Run) -> list[Logger]:
    """Each start of a run logs to a new `logs/version_N`, so a resume overwrites nothing."""
    loggers: list[Logger] = [CSVLogger(run.folder, "logs")]
    if (wandb := run.experiment.wandb).enabled:
        loggers.append(
            WandbLogger(
                name=run.folder.name,
                save_dir=run.folder,
                project=wandb.project,
                entity=wandb.entity,
                config=asdict(run.experiment),
            )
        )
    return loggers


@contextmanager
def _claimed(run: Run) -> Iterator[None]:
    run.folder.mkdir(parents=True, exist_ok=True)
    lock = filelock.FileLock(run.folder / ".lock")
    try:
        lock.acquire(blocking=False)
    except filelock.Timeout:
        console.print(f"Waiting for another process that is training {run.folder}")
        lock.acquire()
    try:
        yield
    finally:
        lock.release()
