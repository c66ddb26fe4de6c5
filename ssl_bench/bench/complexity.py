"""What a model costs to run, for one second of audio from an array that it has already seen."""

import statistics
import time
import weakref
from collections.abc import Callable
from typing import Any

import numpy as np
import torch
from torch.nn.attention import SDPBackend, sdpa_kernel
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_leaves
from torch.utils.flop_counter import FlopCounterMode

from data_modules.arrays.random import paper_array
from ssl_bench.inference import Setup
from ssl_bench.models import SpectrumModel
from ssl_bench.state import State

_COUNTED_FRAMES = 8


def giga_macs(model: SpectrumModel, channels: int) -> float:
    """Multiply-accumulates of matrix products and convolutions. The paper calls them FLOPS."""
    timing = model.timing
    frames = timing.block if timing.block > 1 else _COUNTED_FRAMES
    call = _call(model, channels, timing.samples(frames))
    # The counter does not see into fused recurrent and attention kernels.
    with (
        torch.backends.mkldnn.flags(enabled=False, allow_tf32=None),
        sdpa_kernel(SDPBackend.MATH),
        FlopCounterMode(display=False) as counter,
    ):
        call()
    return counter.get_total_flops() / 2e9 / frames * timing.sample_rate / timing.hop


def memory_mb(model: SpectrumModel, channels: int) -> float:
    """The weights, and the most that intermediate tensors hold at one time."""
    call = _call(model, channels, model.timing.sample_rate)
    with _PeakMemory() as meter:
        call()
    return (meter.peak + sum(weight.nbytes for weight in model.parameters())) / 1e6


def time_ms(model: SpectrumModel, channels: int, budget_s: float) -> float:
    """The median of at least three calls, on one thread or on the model's GPU."""
    call, threads = _call(model, channels, model.timing.sample_rate), torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        call()
        times: list[float] = []
        while len(times) < 3 or sum(times) < budget_s:
            start = time.perf_counter()
            call()
            times.append(time.perf_counter() - start)
    finally:
        torch.set_num_threads(threads)
    return 1000 * statistics.median(times)


def _call(model: SpectrumModel, channels: int, samples: int) -> Callable[[], object]:
    rng = np.random.default_rng(0)
    setup = Setup.of(
        model.eval(), paper_array(rng, channels) if model.fixed_array is None else model.fixed_array
    )
    audio = torch.from_numpy(rng.normal(0, 0.1, (1, channels, samples))).float().to(setup.device)
    return torch.no_grad()(lambda: model(audio, setup.geometry, State()).spectrum.cpu())


class _PeakMemory(TorchDispatchMode):
    """Follows the storage of each new tensor until it is freed."""

    def __init__(self) -> None:
        super().__init__()
        self._live: dict[int, int] = {}
        self.peak = 0

    def __torch_dispatch__(
        self, function: Any, types: Any, args: Any = (), kwargs: Any = None
    ) -> Any:
        result = function(*args, **(kwargs or {}))
        inputs, outputs = (
            [t.untyped_storage() for t in tree_leaves(tree) if torch.is_tensor(t)]
            for tree in (args, result)
        )
        for storage in outputs:
            if all(storage.data_ptr() != old.data_ptr() for old in inputs):
                self._live[storage.data_ptr()] = storage.nbytes()
                weakref.finalize(storage, self._live.pop, storage.data_ptr(), None)
        self.peak = max(self.peak, sum(self._live.values()))
        return result
