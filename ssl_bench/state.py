"""What a causal model remembers from one block of frames to the next."""

from collections.abc import Sequence

from torch import Tensor


class State:
    """Layers `recall` and then `keep` their tensors, in the same order on every call.

    Everything starts as zeros, so a recording's first block needs only `State()`, and each later
    one `State(previous.kept)`.
    """

    def __init__(self, past: Sequence[Tensor] = ()) -> None:
        self._past = iter(past)
        self.kept: list[Tensor] = []

    def recall(self, like: Tensor, *shape: int) -> Tensor:
        past = next(self._past, None)
        return like.new_zeros(shape) if past is None else past

    def keep(self, *tensors: Tensor) -> None:
        self.kept.extend(tensors)
