"""Metrics that are sums of counts, so that no batching or split over ranks changes them."""

from typing import Any

import numpy as np
import torch
from numpy.typing import ArrayLike
from torch import Tensor
from torchmetrics import Metric


class Tallied(Metric):
    """A subclass's `tally` gives one recording's counts, and `summary` the figures of a sum."""

    full_state_update = False
    total: Tensor

    def __init__(self, counts: int) -> None:
        super().__init__()
        self.add_state("total", torch.zeros(counts, dtype=torch.float64), dist_reduce_fx="sum")

    @staticmethod
    def summary(total: ArrayLike) -> dict[str, np.ndarray]:
        raise NotImplementedError

    def add(self, tally: np.ndarray) -> None:
        self.total += torch.from_numpy(tally).to(self.total.device)

    def compute(self) -> dict[str, Tensor]:
        figures = self.summary(as_array(self.total))
        return {name: self.total.new_tensor(value) for name, value in figures.items()}


def as_array(values: Any) -> np.ndarray:
    """float64, from an array or from a tensor on any device."""
    if isinstance(values, Tensor):
        return values.detach().cpu().double().numpy()
    return np.asarray(values, np.float64)


def ratio(part: np.ndarray, whole: np.ndarray, empty: ArrayLike = np.nan) -> np.ndarray:
    """`part / whole`, or `empty` where `whole` is 0."""
    return np.where(whole > 0, part / np.where(whole > 0, whole, 1), empty)
