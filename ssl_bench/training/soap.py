"""SOAP (Vyas et al., 2024): Adam, run in the eigenbasis of each matrix's gradient statistics."""

from collections.abc import Callable, Iterable
from typing import Any

import torch
from torch import Tensor

_BETAS = (0.92, 0.98)
_STEPS_PER_BASIS = 20


class Soap(torch.optim.Optimizer):
    """Weight decay is decoupled, and applies to matrices only.

    Weights of one shape are stacked, and their state is kept under the first of them.
    """

    def __init__(
        self, params: Iterable[Tensor], lr: float, weight_decay: float, longest_side: int = 400
    ) -> None:
        """A longer side of a matrix is left unrotated."""
        super().__init__(params, {"lr": lr, "weight_decay": weight_decay})
        self._longest_side = longest_side

    def step(self, closure: Callable[[], Any] | None = None) -> Any:
        loss = closure() if closure else None
        for group in self.param_groups:
            alike: dict[torch.Size, list[Any]] = {}
            for weight in group["params"]:
                if weight.grad is not None:
                    alike.setdefault(weight.shape, []).append(weight)
            with torch.no_grad():
                for shape, weights in alike.items():
                    if len(shape) > 1:
                        torch._foreach_mul_(weights, 1 - group["lr"] * group["weight_decay"])
                    steps = self._directions(weights).view(-1, *shape).unbind()
                    torch._foreach_add_(weights, steps, alpha=-group["lr"])
        return loss

    def _directions(self, weights: list[Any]) -> Tensor:
        first, state = weights[0], self.state[weights[0]]
        gradient = torch.stack([w.grad for w in weights]).reshape(len(weights), len(first), -1)
        if not state:
            state.update(step=0, mean=torch.zeros_like(gradient), square=torch.zeros_like(gradient))
            sides = [
                s for s in (1, 2) if first.ndim > 1 and gradient.shape[s] <= self._longest_side
            ]
            state["statistics"] = {side: _outer(gradient, side) for side in sides}
            state["bases"] = {
                side: torch.linalg.eigh(_regular(statistic))[1].flip(2).to(gradient)
                for side, statistic in state["statistics"].items()
            }
            return torch.zeros_like(gradient)  # a gradient is singular in its own eigenbasis

        state["step"] += 1
        bases, (fast, slow) = state["bases"], _BETAS
        state["mean"].lerp_(gradient, 1 - fast)
        state["square"].lerp_(_rotate(gradient, bases).square(), 1 - slow)
        spread = (state["square"] / (1 - slow ** state["step"])).sqrt_().add_(1e-10)
        step = _rotate(state["mean"], bases) / spread.mul_(1 - fast ** state["step"])
        direction = _rotate(step, {side: basis.mT for side, basis in bases.items()})

        for side, statistic in state["statistics"].items():
            statistic.lerp_(_outer(gradient, side), 1 - slow)
            if state["step"] % _STEPS_PER_BASIS == 0:
                # One power iteration, the directions first sorted by their present variance.
                image = _regular(statistic) @ bases[side].double()
                order = (bases[side] * image).sum(1).argsort(descending=True)
                state["square"] = state["square"].take_along_dim(order.unsqueeze(3 - side), side)
                bases[side] = _orthonormal(image.take_along_dim(order[:, None], 2)).to(gradient)
        return direction


def _outer(gradient: Tensor, side: int) -> Tensor:
    return gradient @ gradient.mT if side == 1 else gradient.mT @ gradient


def _rotate(matrix: Tensor, bases: dict[int, Tensor]) -> Tensor:
    for side, basis in bases.items():
        matrix = basis.mT @ matrix if side == 1 else matrix @ basis
    return matrix


def _regular(statistic: Tensor) -> Tensor:
    """The same eigenvectors in float64, with a trace of about 1 and no eigenvalue at 0."""
    trace = statistic.diagonal(0, 1, 2).sum(1, dtype=torch.float64)[:, None, None]
    scaled = statistic / (trace + 1e-60)
    scaled.diagonal(0, 1, 2).add_(1e-7)
    return scaled


def _orthonormal(columns: Tensor) -> Tensor:
    """The Q of QR, by Cholesky factors, which a GPU finds for a whole stack at once."""
    for _ in range(2):
        columns = columns / columns.norm(dim=1, keepdim=True)
        gram = columns.mT @ columns
        gram.diagonal(0, 1, 2).add_(1e-11)
        factor = torch.linalg.cholesky_ex(gram)[0].mT
        columns = torch.linalg.solve_triangular(factor, columns, upper=True, left=False)
    return columns
