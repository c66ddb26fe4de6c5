"""Step 2: a perceptron over the features of all pairs of one array."""

from typing import Any

import numpy as np
from torch import Tensor, nn

from data_modules.arrays import ArrayLike, load_array
from ssl_bench.models.base import SpectrumModel
from ssl_bench.models.layers import FrameBatchNorm
from ssl_bench.models.pairs import build_network


class FittedToArray(SpectrumModel):
    order_invariant = False
    outputs: int

    def __init__(
        self,
        array: ArrayLike = "pepper",
        network: dict[str, Any] | None = None,
        width: int = 1000,
        freeze: bool = False,
        offset: float = 0.0,
    ) -> None:
        """`freeze` keeps the pair network's weights as step 1 left them.

        `offset` is added to the outputs. Below 0, a short run need not learn that most are silent.
        """
        super().__init__()
        self.fixed_array, self.offset = load_array(array), offset
        self.network = build_network(network).requires_grad_(not freeze)
        self.timing, channels = self.network.timing, len(self.fixed_array)
        self.head = nn.Sequential()
        for inputs in (channels * (channels - 1) // 2 * self.network.features, width, width):
            self.head.extend([nn.Linear(inputs, width), FrameBatchNorm(width), nn.ReLU()])
        self.head.append(nn.Linear(width, self.outputs))

    def output(self, audio: Tensor) -> Tensor:
        """`[batch, frames, outputs]`, before the activation."""
        return self.head(self.network(audio).transpose(1, 2).flatten(2)) + self.offset

    def starting_weights(self, earlier: SpectrumModel) -> dict[str, Any]:
        """The head comes along only from a model of the same task and array."""
        arrays: list[Any] = [earlier.fixed_array, self.fixed_array]
        if type(earlier) is type(self) and np.array_equal(*arrays):
            return earlier.state_dict()
        taken = earlier.state_dict().items()
        return self.head.state_dict(prefix="head.") | {
            key: value for key, value in taken if key.startswith("network.")
        }
