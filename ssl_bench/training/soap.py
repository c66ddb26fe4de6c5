"""SOAP (Vyas et al., 2024): Adam, run in the eigenbasis of each matrix's gradient statistics."""

from collections.abc import Callable, Iterable
from typing import Any

import torch
from torch import Tensor

_BETAS = (0.92, 0.98)
_STEPS_PER_BASIS = 20
_LONGEST_SIDE = 400  # a longer side of a matrix is left unrotated


class Soap(torch.optim.Optimizer):
    """Weight decay is decoupled, and applies to matrices only."""

    def __init__(self, params: Iterable[Tensor], lr: float, weight_decay: float) -> None:
        super().__init__(params, {"lr": lr, "weight_decay": weight_decay})

    def step(self, closure: Callable[[], Any] | None = None) -> Any:
        loss = closure() if closure else None
        with torch.no_grad():
            for group in self.param_groups:
                for weight in group["params"]:
                    if weight.grad is not None:
                        weight *= 1 - group["lr"] * group["weight_decay"] * (weight.ndim > 1)
                        weight -= group["lr"] * self._direction(weight).view(weight.shape)
        return loss

    def _direction(self, weight: Any) -> Tensor:
        gradient, state = weight.grad.reshape(len(weight), -1), self.state[weight]
        if not state:
            state.update(step=0, mean=torch.zeros_like(gradient), square=torch.zeros_like(gradient))
            sides = [s for s in (0, 1) if weight.ndim > 1 and gradient.shape[s] <= _LONGEST_SIDE]
            state["statistics"] = {side: _outer(gradient, side) for side in sides}
            state["bases"] = {
                side: torch.linalg.eigh(statistic.double())[1].flip(1).to(gradient)
                for side, statistic in state["statistics"].items()
            }
            return torch.zeros_like(gradient)  # a gradient is singular in its own eigenbasis

        state["step"] += 1
        bases, (fast, slow) = state["bases"], _BETAS
        state["mean"].lerp_(gradient, 1 - fast)
        state["square"].lerp_(_rotate(gradient, bases).square(), 1 - slow)
        spread = (state["square"] / (1 - slow ** state["step"])).sqrt() + 1e-10
        step = _rotate(state["mean"], bases) / (1 - fast ** state["step"]) / spread
        direction = _rotate(step, {side: basis.T for side, basis in bases.items()})

        for side, statistic in state["statistics"].items():
            statistic.lerp_(_outer(gradient, side), 1 - slow)
            if state["step"] % _STEPS_PER_BASIS == 0:
                # One power iteration, the directions first sorted by their present variance.
                image = statistic @ bases[side]
                order = (bases[side] * image).sum(0).argsort(descending=True)
                state["square"] = state["square"].index_select(side, order)
                bases[side] = torch.linalg.qr(image[:, order].double())[0].to(gradient)
        return direction


def _outer(gradient: Tensor, side: int) -> Tensor:
    return gradient.T @ gradient if side else gradient @ gradient.T


def _rotate(matrix: Tensor, bases: dict[int, Tensor]) -> Tensor:
    for side, basis in bases.items():
        matrix = matrix @ basis if side else basis.T @ matrix
    return matrix
