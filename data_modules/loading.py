"""The DataModule that every method shares: simulated scenes, recorded clips, or any mix."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import count
from typing import Any

import lightning
import numpy as np
import torch
from lightning_utilities import apply_to_collection
from torch import Tensor
from torch.utils.data import DataLoader, Dataset

from data_modules.errors import InputError
from data_modules.example import Example
from data_modules.recorded import ClipSet
from data_modules.scenes import SceneSet
from data_modules.scenes.render import mix
from data_modules.scenes.unmixed import Unmixed

Batch = Unmixed | Example

_BLOCK = 16
_SHARED_BYTES = 2**18


@dataclass(frozen=True)
class Phase:
    """The data of a stretch of epochs."""

    first_epoch: int
    training: list[tuple[SceneSet | ClipSet, float]]  # each set with its weight
    validation: SceneSet | ClipSet


class Batches(Dataset[Batch]):
    """Indexed by (whether to train, epoch, indices), so that workers outlive their epoch."""

    def __init__(self, phases: list[Phase], seed: int, batch_size: int) -> None:
        self._phases, self._seed = phases, seed
        # With a common block, methods whose batches differ still train on the same scenes.
        self._block = batch_size if _BLOCK % batch_size else _BLOCK

    def __getitem__(self, key: tuple[bool, int, list[int]]) -> Batch:
        """Each block of training indices shares its set and channel count."""
        training, epoch, indices = key
        phase = [phase for phase in self._phases if phase.first_epoch <= epoch][-1]
        if not training:
            return phase.validation.batch(indices)
        rng = np.random.default_rng([self._seed, epoch, indices[0] // self._block])
        sets, weights = zip(*phase.training, strict=True)
        chosen = sets[rng.choice(len(sets), p=np.divide(weights, sum(weights)))]
        return chosen.batch(indices, epoch, int(rng.choice(chosen.channels)))


class _WhileThereIsTime:
    """Gives an epoch at least one batch. Past its `scenes`, it goes on with as many new ones."""

    def __init__(self, keys: list[Any], scenes: int, has_time: Callable[[int], bool]) -> None:
        self._keys, self._scenes, self._has_time = keys, scenes, has_time

    def __iter__(self) -> Iterator[Any]:
        for first in count(0, self._scenes):
            for training, epoch, indices in self._keys:
                yield training, epoch, [first + index for index in indices]
                if not self._has_time(epoch):
                    return


def finished(batch: Batch) -> Example:
    """Scenes are mixed where the model is, which leaves the workers a third of the work."""
    return mix(batch) if isinstance(batch, Unmixed) else batch


class DataModule(lightning.LightningDataModule):
    """Needs a trainer that reloads its loaders every epoch and adds no distributed sampler."""

    def __init__(
        self,
        phases: list[Phase],
        scenes_per_epoch: int,
        validation_scenes: int,
        batch_size: int,
        seed: int = 0,
        workers: int = 0,
        has_time: Callable[[int], bool] | None = None,
    ) -> None:
        """`batch_size` counts the scenes of all ranks together, which share it equally.

        Given `has_time`, an epoch lasts until `has_time(epoch)` is false.
        """
        super().__init__()
        sets = [s for phase in phases for s in (phase.validation, *dict(phase.training))]
        if workers and any(
            isinstance(s, SceneSet) and s.settings.backend == "gpurir" for s in sets
        ):
            raise InputError("gpuRIR cannot run in loader workers. Pass machine.workers=0.")
        self._batches = Batches(phases, seed, batch_size)
        self.scenes_per_epoch, self.validation_scenes = scenes_per_epoch, validation_scenes
        self.batch_size, self.seed, self.workers = batch_size, seed, workers
        self._has_time = has_time
        self._loaders: dict[bool, tuple[DataLoader[Batch], list[Any]]] = {}

    def train_dataloader(self) -> DataLoader[Batch]:
        epoch, rank, ranks = self._position()
        order = np.random.default_rng([self.seed, epoch]).permutation(
            self.scenes_per_epoch // self.batch_size
        )
        batches = order[:, None] * self.batch_size + np.arange(rank, self.batch_size, ranks)
        return self._loader(True, epoch, batches.tolist())

    def val_dataloader(self) -> DataLoader[Batch]:
        epoch, rank, ranks = self._position()
        batches = [[index] for index in range(rank, self.validation_scenes, ranks)]
        return self._loader(False, epoch, batches)

    def on_before_batch_transfer(self, batch: Batch, dataloader_idx: int) -> Batch:
        return apply_to_collection(batch, np.ndarray, torch.from_numpy)

    def on_after_batch_transfer(self, batch: Batch, dataloader_idx: int) -> Example:
        return finished(batch)

    def teardown(self, stage: str) -> None:
        self._loaders.clear()

    def _position(self) -> tuple[int, int, int]:
        if self.trainer is None:
            return 0, 0, 1
        return self.trainer.current_epoch, self.trainer.global_rank, self.trainer.world_size

    def _loader(self, training: bool, epoch: int, batches: list[list[int]]) -> DataLoader[Batch]:
        if training not in self._loaders:
            workers, keys = self.workers if training else min(self.workers, 2), list[Any]()
            sampler: Iterable[Any] = keys
            if training and self._has_time:
                sampler = _WhileThereIsTime(keys, self.scenes_per_epoch, self._has_time)
            loader = DataLoader(
                self._batches,
                batch_size=None,
                sampler=sampler,
                collate_fn=_small_parts_as_arrays,
                num_workers=workers,
                prefetch_factor=4 if workers else None,
                persistent_workers=workers > 0,
                pin_memory=bool(self.trainer) and self.trainer.strategy.root_device.type == "cuda",  # type: ignore[union-attr]
                generator=torch.Generator(),  # or starting workers would use up the model's seed
            )
            self._loaders[training] = loader, keys
        loader, keys = self._loaders[training]
        keys[:] = [(training, epoch, batch) for batch in batches]
        return loader


def _small_parts_as_arrays(batch: Any) -> Batch:
    """A worker sends each tensor through shared memory of its own, which only large ones repay."""
    return apply_to_collection(
        batch, Tensor, lambda t: t.numpy() if t.nbytes < _SHARED_BYTES else t
    )
