"""Training steps, and a GPU fed by the DataModule."""

import os
import time
from collections.abc import Callable
from typing import Any

import lightning
import torch

from data_modules.loading import finished
from data_modules.sources import open_sources
from ssl_bench.config import load_experiment
from ssl_bench.training.fit import compile_blocks, data_module
from ssl_bench.training.module import module_for
from ssl_bench.training.quiet import hide_advice
from ssl_bench.training.runs import Run

_WARM_UP_STEPS = 20
_TIMED_S = 5


def _run(name: str, *overrides: str) -> Run:
    stage = "{scenes: {dynamic: 1}, validation: dynamic, rate: 1e-3, weight_decay: 0}"
    experiment = load_experiment(name, [f"training.stages=[{stage}]", *overrides])
    return Run(experiment, open_sources("embedded"))


def step(precision: str, compiled: int) -> Callable[[], Any]:
    """16 scenes of 4 s and 8 channels, on the CPU: forward, backward and Adam."""
    run = _run("gi-doaenet-pm", f"machine.precision={precision}", "machine.accelerator=cpu")
    module = module_for(run.initial, run.experiment.training)
    if compiled:
        compile_blocks(module)
    batch = finished(run.data_set("dynamic", "train").batch(range(16), channels=8))
    optimizer = module.configure_optimizers()
    module.on_fit_start()

    def call() -> None:
        optimizer.zero_grad()
        with torch.autocast("cpu", enabled=run.experiment.machine.bfloat16):
            loss, _ = module.step(batch)
        loss.backward()
        optimizer.step()

    call()
    return call


def require_gpu() -> Callable[[], Any]:
    return torch.cuda.init


class _Stopwatch(lightning.Callback):
    def on_train_batch_end(self, trainer: Any, module: Any, *arguments: Any) -> None:
        steps = arguments[-1] - _WARM_UP_STEPS
        if steps == 0:
            torch.cuda.synchronize()
            self.start = time.perf_counter()
        elif steps > 0 and time.perf_counter() - self.start > _TIMED_S:
            torch.cuda.synchronize()
            self.step_s, trainer.should_stop = (time.perf_counter() - self.start) / steps, True


def gpu_scenes(name: str, batch_size: int, *overrides: str) -> Callable[[], float]:
    """Dynamic scenes of 4 s, made as they are needed. With no `name`, nothing learns from them."""
    run = _run(
        name or "gi-doaenet-pm",
        f"training.batch_size={batch_size}",
        "training.scenes_per_epoch=1000000",
        f"machine.workers={max((os.cpu_count() or 1) - 2, 1)}",
        *overrides,
    )
    module, watch = module_for(run.initial, run.experiment.training), _Stopwatch()
    if not name:
        module.training_step = lambda batch: None  # type: ignore[method-assign, assignment, return-value]
    hide_advice()
    lightning.Trainer(
        accelerator="cuda",
        devices=1,
        precision="bf16-mixed" if run.experiment.machine.bfloat16 else "32-true",
        gradient_clip_val=run.experiment.training.clip_norm,
        max_epochs=1,
        limit_val_batches=0,
        callbacks=[watch],
        logger=False,
        enable_checkpointing=False,
        enable_progress_bar=False,
        enable_model_summary=False,
    ).fit(module, datamodule=data_module(run))
    return lambda: 1000 * watch.step_s / batch_size
