"""The DataModule of simulated scenes, which every method shares."""

from dataclasses import dataclass

import lightning
import numpy as np
from torch.utils.data import DataLoader, Dataset

from data_modules.errors import InputError
from data_modules.example import Example
from data_modules.scenes import SceneSet

_BLOCK = 16


@dataclass(frozen=True)
class Phase:
    """The scenes of a stretch of epochs."""

    first_epoch: int
    training: list[tuple[SceneSet, float]]  # each set with its weight
    validation: SceneSet


class TrainingEpoch(Dataset[Example]):
    """One epoch's scenes. Each block of indices shares its set and channel count."""

    def __init__(self, phase: Phase, seed: int, epoch: int, block: int) -> None:
        self._phase, self._seed, self._epoch, self._block = phase, seed, epoch, block

    def __getitem__(self, index: int) -> Example:
        rng = np.random.default_rng([self._seed, self._epoch, index // self._block])
        sets, weights = zip(*self._phase.training, strict=True)
        scenes = sets[rng.choice(len(sets), p=np.divide(weights, sum(weights)))]
        return scenes.example(index, self._epoch, int(rng.choice(scenes.settings.channels)))


class FixedScenes(Dataset[Example]):
    def __init__(self, scenes: SceneSet) -> None:
        self._scenes = scenes

    def __getitem__(self, index: int) -> Example:
        return self._scenes.example(index)


class SimulatedDataModule(lightning.LightningDataModule):
    """Needs a trainer that reloads its loaders every epoch and adds no distributed sampler."""

    def __init__(
        self,
        phases: list[Phase],
        scenes_per_epoch: int,
        validation_scenes: int,
        batch_size: int,
        seed: int = 0,
        workers: int = 0,
    ) -> None:
        """`batch_size` counts the scenes of all ranks together, which share it equally."""
        super().__init__()
        sets = [s for phase in phases for s in (phase.validation, *dict(phase.training))]
        if workers and any(scenes.settings.backend == "gpurir" for scenes in sets):
            raise InputError("gpuRIR cannot run in loader workers. Pass machine.workers=0.")
        self.phases = phases
        self.scenes_per_epoch, self.validation_scenes = scenes_per_epoch, validation_scenes
        self.batch_size, self.seed, self.workers = batch_size, seed, workers

    def phase(self, epoch: int) -> Phase:
        return [phase for phase in self.phases if phase.first_epoch <= epoch][-1]

    def train_dataloader(self) -> DataLoader[Example]:
        epoch, rank, ranks = self._position()
        # With a common block, methods whose batches differ still train on the same scenes.
        block = self.batch_size if _BLOCK % self.batch_size else _BLOCK
        order = np.random.default_rng([self.seed, epoch]).permutation(
            self.scenes_per_epoch // self.batch_size
        )
        batches = order[:, None] * self.batch_size + np.arange(rank, self.batch_size, ranks)
        scenes = TrainingEpoch(self.phase(epoch), self.seed, epoch, block)
        return self._loader(scenes, batches.tolist())

    def val_dataloader(self) -> DataLoader[Example]:
        epoch, rank, ranks = self._position()
        batches = [[index] for index in range(rank, self.validation_scenes, ranks)]
        return self._loader(FixedScenes(self.phase(epoch).validation), batches)

    def _position(self) -> tuple[int, int, int]:
        if self.trainer is None:
            return 0, 0, 1
        return self.trainer.current_epoch, self.trainer.global_rank, self.trainer.world_size

    def _loader(self, scenes: Dataset[Example], batches: list[list[int]]) -> DataLoader[Example]:
        return DataLoader(
            scenes,
            batch_sampler=batches,
            num_workers=self.workers,
            prefetch_factor=8 if self.workers else None,
        )
