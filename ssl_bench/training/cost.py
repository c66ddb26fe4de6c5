"""What a long training will cost, said before it starts."""

import time

from lightning.pytorch.utilities import move_data_to_device
from torch import Tensor
from torch.autograd.graph import saved_tensors_hooks

from data_modules.loading import finished
from ssl_bench.progress import console
from ssl_bench.training.data_sets import DataSet
from ssl_bench.training.module import module_for
from ssl_bench.training.runs import Run

_LONG_SCENES = 20_000
_PROBED_SCENES = 2
_NOTABLE_GB = 4


def announce_cost(runs: list[Run]) -> None:
    """Time a small batch of each run on this machine, and scale it to the whole."""
    recipes = [run.experiment.training for run in runs]
    if sum(r.scenes for r in recipes) < _LONG_SCENES and not any(r.core_hours for r in recipes):
        return
    console.print("Estimating the cost of training, without validation and scoring:")
    total_h = 0.0
    for run in runs:
        recipe, machine = run.experiment.training, run.experiment.machine
        if hours := recipe.core_hours:
            cost = f"{hours:g} hours on one core"
        else:
            processes = machine.devices * machine.nodes
            hours = recipe.scenes * _seconds_per_scene(run) / processes / 3600
            cost = f"{recipe.scenes:,} scenes, about {hours:,.1f} hours"
        total_h += hours
        console.print(f"  {run.experiment.label}: {cost}")
        if (gigabytes := activation_bytes(run) / 1e9) >= _NOTABLE_GB:
            console.print(
                f"    Its largest batches hold {gigabytes:.1f} GB in float32, and the process can "
                "peak at over twice that. With less memory, lower training.batch_size."
            )
    console.print(f"Estimated cost on this machine: {total_h:,.1f} hours.")


def activation_bytes(run: Run) -> int:
    """What the backward pass needs of a batch of the last stage with the most microphones."""
    recipe, device = run.experiment.training, run.experiment.machine.device
    scenes, module = _last_scenes(run), module_for(run.new_model(), recipe).to(device)
    one = finished(move_data_to_device(scenes.batch([0], channels=max(scenes.channels)), device))
    kept = {}  # holding the storages keeps their addresses distinct

    def keep(tensor: Tensor) -> None:
        kept[tensor.untyped_storage().data_ptr()] = tensor.untyped_storage()

    with saved_tensors_hooks(keep, lambda packed: packed):
        module.step(one)
    for parameter in module.parameters():
        kept.pop(parameter.untyped_storage().data_ptr(), None)
    return recipe.batch_size * sum(storage.nbytes() for storage in kept.values())


def _last_scenes(run: Run) -> DataSet:
    shares = run.experiment.training.stages[-1].scenes
    return run.data_set(max(shares, key=shares.__getitem__), "train")


def _seconds_per_scene(run: Run) -> float:
    recipe, machine = run.experiment.training, run.experiment.machine
    device, scenes = machine.device, _last_scenes(run)
    channels = sorted(scenes.channels)[len(scenes.channels) // 2]
    size = recipe.batch_size if device == "cuda" else min(recipe.batch_size, _PROBED_SCENES)
    module = module_for(run.new_model(), recipe).to(device)
    for _ in range(2):  # the first pass warms up
        start = time.perf_counter()
        batch = scenes.batch(range(size), channels=channels)
        rendering = time.perf_counter() - start
        loss, _ = module.step(finished(move_data_to_device(batch, device)))
        loss.backward()
        loss.item()  # waits for the device
        stepping = time.perf_counter() - start - rendering
    workers = machine.usable_workers
    return (max(stepping, rendering / workers) if workers else stepping + rendering) / size
