"""Training a run, or going on with one that was stopped."""

import os
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from typing import Any

import filelock
import torch
from lightning import Trainer
from lightning.pytorch.callbacks import ModelCheckpoint
from lightning.pytorch.loggers import CSVLogger
from lightning.pytorch.plugins.environments import LightningEnvironment, SLURMEnvironment
from lightning.pytorch.utilities.exceptions import MisconfigurationException
from torch.multiprocessing import ProcessRaisedException

from data_modules.errors import InputError
from data_modules.loading import DataModule, Phase
from data_modules.scenes import SceneSet
from ssl_bench import checkpoint
from ssl_bench.config.schema import Machine
from ssl_bench.hardware import device_name
from ssl_bench.progress import console
from ssl_bench.saved import about_weights
from ssl_bench.training.budget import CoreClock
from ssl_bench.training.callbacks import AtomicCheckpoints, KeepModel, ShowProgress
from ssl_bench.training.curriculum import Beamwidths, GeometryStages
from ssl_bench.training.module import TaskModule, module_for
from ssl_bench.training.quiet import hide_advice
from ssl_bench.training.runs import Run, launched_ranks, leads
from ssl_bench.training.wandb_logs import WandbReport, wandb_logger


def fit(run: Run) -> None:
    """Leave the trained model at `run.model_path`. A finished run is left as it is."""
    with _claimed(run) if leads() else nullcontext():
        if leads():
            run.record_config()
        if run.finished:
            return
        module, about = _starting_point(run)
        if leads():
            console.print(f"Training {run.experiment.name} in {run.folder}, on {about['sources']}")
        resumable, chosen = run.folder / "last.ckpt", run.folder / "best-so-far.pt"
        with warnings.catch_warnings(), _plain_errors():
            hide_advice()
            recipe = run.experiment.training
            clock = CoreClock(recipe) if recipe.core_hours else None
            trainer = _trainer(run, KeepModel(run.experiment, chosen, about, clock), clock)
            trainer.fit(
                module,
                datamodule=data_module(run, clock),
                ckpt_path=resumable if resumable.exists() else None,
            )
        if leads():
            chosen.replace(run.model_path)
        if launched_ranks() > 1:
            trainer.strategy.barrier()  # a run that continues from this one needs the file


def data_module(run: Run, clock: CoreClock | None = None) -> DataModule:
    experiment, recipe = run.experiment, run.experiment.training
    phases = [
        Phase(
            first_epoch,
            [(run.data_set(name, "train"), share) for name, share in stage.scenes.items()],
            run.data_set(stage.validation, "val"),
        )
        for first_epoch, stage in zip(recipe.stage_starts, recipe.stages, strict=False)
    ]
    if experiment.machine.usable_workers:
        run.sources.preload("train")
    return DataModule(
        phases,
        recipe.scenes_per_epoch,
        recipe.validation_scenes,
        recipe.batch_size,
        experiment.seed,
        experiment.machine.usable_workers,
        clock.has_time if clock else None,
    )


def _starting_point(run: Run) -> tuple[TaskModule, dict[str, Any]]:
    start = run.start
    if isinstance(start, Run):
        fit(start)
        start = start.model_path
    torch.manual_seed(run.experiment.seed)
    model = run.new_model()
    sets = [each for earlier in run.lineage() for each in earlier.training_sets().values()]
    about = {
        "experiment": run.experiment.name,
        "sources": run.describe_data(),
        "sources_kind": run.sources.kind,
        "stand_ins": sorted(
            {s.stands_in_for for s in sets if isinstance(s, SceneSet) and s.stands_in_for}
        ),
        "scenes": 0,
        "hardware": device_name(run.experiment.machine.device),
        "knows_shipped_data": run.inherited().get("knows_shipped_data", False),
    }
    if start:
        checkpoint.with_weights(model, model.starting_weights(run.open_model(start)), start)
        about["scenes"] = about["earlier_scenes"] = about_weights(start).get("scenes", 0)
    if run.experiment.machine.compile:
        compile_blocks(model)
    return module_for(model, run.experiment.training), about


def compile_blocks(model: torch.nn.Module) -> None:
    """Blocks of one class share their compiled code, which a whole model's graph would not."""
    for block in model.modules():
        if getattr(block, "worth_compiling", False):
            block.compile()


def _trainer(run: Run, keep: KeepModel, clock: CoreClock | None) -> Trainer:
    experiment, recipe, machine = run.experiment, run.experiment.training, run.experiment.machine
    resumable = ModelCheckpoint(
        run.folder, "last", save_on_train_epoch_end=True, enable_version_counter=False
    )
    strategy, environment = _distribution(machine)
    try:
        return Trainer(
            accelerator=machine.accelerator,
            devices=machine.devices,
            num_nodes=machine.nodes,
            strategy=strategy,
            sync_batchnorm=strategy != "auto" and machine.device == "cuda",
            max_epochs=recipe.epochs,
            gradient_clip_val=recipe.clip_norm or None,
            precision="bf16-mixed" if machine.bfloat16 else "32-true",
            callbacks=[
                *([clock] if clock else []),
                GeometryStages(recipe, clock),
                Beamwidths(recipe),
                keep,
                ShowProgress(experiment, clock),
                *([WandbReport()] if experiment.wandb.enabled else []),
                resumable,
            ],
            plugins=[AtomicCheckpoints(), *environment],
            # Each start logs to a new `logs/version_N`, so a resume overwrites nothing.
            logger=[
                CSVLogger(run.folder, "logs"),
                *([wandb_logger(run)] if experiment.wandb.enabled else []),
            ],
            log_every_n_steps=min(25, recipe.steps_per_epoch),
            reload_dataloaders_every_n_epochs=1,
            use_distributed_sampler=False,
            num_sanity_val_steps=0,
            enable_progress_bar=False,
            enable_model_summary=False,
        )
    except (MisconfigurationException, ValueError) as error:
        raise InputError(f"The machine settings cannot be used: {error}") from None


def _distribution(machine: Machine) -> tuple[str, list[Any]]:
    """The strategy, and the cluster's environment where Lightning's own choice would not do."""
    launched, wanted = launched_ranks(), machine.devices * machine.nodes
    if launched == 1 and machine.nodes == 1:
        return "ddp_spawn" if wanted > 1 else "auto", [LightningEnvironment()]
    if launched != wanted:
        raise InputError(
            f"{launched} processes were started, but machine.devices times machine.nodes is "
            f"{wanted}. Start one for each device, with srun or torchrun."
        )
    # A requeued job resumes from last.ckpt; Lightning's own requeue would stop in mid-epoch.
    slurm = [] if "WORLD_SIZE" in os.environ else [SLURMEnvironment(auto_requeue=False)]
    return "ddp", slurm


@contextmanager
def _plain_errors() -> Iterator[None]:
    """Bad input that a loader worker or a spawned rank met arrives wrapped in its traceback."""
    try:
        yield
    except (InputError, ProcessRaisedException) as error:
        _, found, message = str(error).rpartition("errors.InputError: ")
        if not found:
            raise
        raise InputError(message.strip()) from None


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
