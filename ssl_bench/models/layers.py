"""Causal layers that several models share. Features come last: `[batch, frames, features]`."""

from collections.abc import Callable

import torch
from torch import Tensor, nn
from torch.nn.functional import elu, max_pool2d

from ssl_bench.features.running import with_past
from ssl_bench.models.base import AZIMUTH_BINS
from ssl_bench.state import State


def recur(rnn: nn.GRU | nn.LSTM, x: Tensor, state: State) -> Tensor:
    """Run a recurrent layer over the frames, from where the last block left it."""
    shape = rnn.num_layers, len(x), rnn.hidden_size
    with torch.autocast(x.device.type, enabled=False):
        x = x.float().transpose(0, 1)
        if isinstance(rnn, nn.LSTM):
            x, last = rnn(x, (state.recall(x, *shape), state.recall(x, *shape)))
        else:
            x, *last = rnn(x, state.recall(x, *shape))
    state.keep(*last)
    return x.transpose(0, 1)


class FrameBatchNorm(nn.BatchNorm1d):
    def forward(self, x: Tensor) -> Tensor:
        return super().forward(x.flatten(0, -2)).view(x.shape)


def layer_norm(width: int) -> nn.Module:
    return nn.LayerNorm(width, eps=1e-8)


class CausalConv1d(nn.Conv1d):
    """Three taps: this frame and two earlier ones."""

    def __init__(self, inputs: int, outputs: int, dilation: int = 1, groups: int = 1) -> None:
        super().__init__(inputs, outputs, 3, dilation=dilation, groups=groups)

    def forward(self, x: Tensor, state: State) -> Tensor:  # type: ignore[override]
        dilation, frames = self.dilation[0], x.shape[1]
        x = with_past(x, 2 * dilation, 1, state)
        if torch.compiler.is_exporting():  # tap by tap, which spares ONNX Runtime two transposes
            apply = torch.matmul if self.groups == 1 else torch.mul
            taps = (
                apply(x.narrow(1, k * dilation, frames), self.weight[..., k].T) for k in range(3)
            )
            return sum(taps, start=torch.as_tensor(self.bias))
        image = x[:, None].permute(0, 3, 1, 2)
        # As a 2-D convolution it reads features-last memory as it is, with no copy.
        result = nn.functional.conv2d(
            image, self.weight[:, :, None], self.bias, dilation=(1, dilation), groups=self.groups
        )
        return result[:, :, 0].mT


class CausalImageBlock(nn.Module):
    """Convolution (3 x 3), norm, activation and pooling by 2 of `[batch, frames, bins, maps]`."""

    def __init__(self, inputs: int, outputs: int, activation: nn.Module) -> None:
        super().__init__()
        self.conv = nn.Conv2d(inputs, outputs, 3, padding=(0, 1))
        self.norm, self.activation = nn.BatchNorm2d(outputs), activation

    def forward(self, x: Tensor, state: State) -> Tensor:
        x = self.activation(self.norm(self.conv(with_past(x, 2, 1, state).permute(0, 3, 1, 2))))
        if self.training:
            return max_pool2d(x, (1, 2)).permute(0, 2, 3, 1)
        x = x.permute(0, 2, 3, 1)  # pooling also works out indices, which only gradients need
        return torch.maximum(x[:, :, :-1:2], x[:, :, 1::2])


class ResidualConvBlock(nn.Module):
    """GI-DOAEnet's RCB: a pointwise and a depthwise convolution, each with ELU and then a norm."""

    worth_compiling = True

    def __init__(self, width: int, dilation: int, norm: Callable[[int], nn.Module]) -> None:
        super().__init__()
        self.pointwise, self.pointwise_norm = nn.Linear(width, width), norm(width)
        self.depthwise = CausalConv1d(width, width, dilation, groups=width)
        self.depthwise_norm = norm(width)

    def forward(self, x: Tensor, state: State) -> Tensor:
        y = self.pointwise_norm(elu(self.pointwise(x)))
        return x + self.depthwise_norm(elu(self.depthwise(y, state)))


class SpectrumMapping(nn.Module):
    """GI-DOAEnet's SSMBs: three chained blocks, each with logits of its own."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.blocks = nn.ModuleList(ResidualConvBlock(width, 2**i, layer_norm) for i in range(3))
        self.heads = nn.ModuleList(nn.Linear(width, AZIMUTH_BINS, bias=False) for _ in range(3))

    def forward(self, x: Tensor, state: State) -> list[Tensor]:
        logits = []
        for block, head in zip(self.blocks, self.heads, strict=True):
            x = block(x, state)
            logits.append(head(x))
        return logits
