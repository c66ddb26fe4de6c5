"""How often a pair's delay is found."""

import torch
from torch import Tensor
from torchmetrics import Metric


class DelayMisses(Metric):
    """The percentage of a pair's active frames whose best bin is over one from every source's."""

    full_state_update = False
    higher_is_better = False
    counts: Tensor

    def __init__(self) -> None:
        super().__init__()
        self.add_state("counts", torch.zeros(2, dtype=torch.int64), dist_reduce_fx="sum")

    @staticmethod
    def tally(scores: Tensor, target: Tensor) -> Tensor:
        """Misses and active frames, of `[..., bins]` scores and a target of ones and zeros."""
        bins = torch.arange(scores.shape[-1], device=scores.device)
        near = (bins - scores.argmax(-1, keepdim=True)).abs() <= 1
        active = target.any(-1)
        return torch.stack([(active & ~(near * target).any(-1)).sum(), active.sum()])

    def update(self, scores: Tensor, target: Tensor) -> None:
        self.counts += self.tally(scores, target)

    def compute(self) -> Tensor:
        return 100 * self.counts[0] / self.counts[1]
