"""A budget of processor time, which makes runs of different methods cost the same."""

import time
from typing import Any

import torch
from lightning import Callback

from ssl_bench.config import Training


class CoreClock(Callback):
    """Counts simulating and learning, but not validation, nor what other programs take."""

    def __init__(self, recipe: Training) -> None:
        self._recipe, self._earlier_s = recipe, 0.0
        self._since: float | None = None
        self._threads = torch.get_num_threads()

    @property
    def hours(self) -> float:
        running_s = 0 if self._since is None else time.process_time() - self._since
        return (self._earlier_s + running_s) / 3600

    @property
    def spent(self) -> float:
        """As a share of the budget."""
        assert self._recipe.core_hours
        return min(1, self.hours / self._recipe.core_hours)

    def has_time(self, epoch: int) -> bool:
        """Epochs share the budget equally, and one that overruns shortens the next."""
        return self.spent < (epoch + 1) / self._recipe.epochs

    def on_fit_start(self, *_: Any) -> None:
        torch.set_num_threads(1)  # threads that wait for each other would spend the budget too

    def on_fit_end(self, *_: Any) -> None:
        torch.set_num_threads(self._threads)

    def on_exception(self, *_: Any) -> None:
        self.on_fit_end()

    def on_train_epoch_start(self, *_: Any) -> None:
        self._since = time.process_time()

    def on_validation_start(self, *_: Any) -> None:
        self._earlier_s, self._since = self.hours * 3600, None

    def state_dict(self) -> dict[str, Any]:
        return {"seconds": self._earlier_s}

    def load_state_dict(self, state_dict: dict[str, Any]) -> None:
        self._earlier_s = state_dict["seconds"]
