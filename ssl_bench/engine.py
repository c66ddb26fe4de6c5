"""Calling a model: in PyTorch, and through ONNX Runtime once the same call keeps coming."""

import time
from collections import defaultdict
from collections.abc import Sequence
from contextlib import nullcontext
from typing import Any

import numpy as np
import torch

from ssl_bench.features.spectra import stft
from ssl_bench.graphs import Graph, named_outputs
from ssl_bench.models import Geometry, SpectrumModel
from ssl_bench.models.base import StftModel
from ssl_bench.state import State

_LOOK_AFTER_S = 0.25  # of PyTorch's time on one size of call, between looks for its graph
_BUILD_AFTER_S = 1.0
_FEW_FRAMES = 5  # so few are quicker one by one in a graph


class Engine:
    """A model with one array. Either way of running it carries the same state."""

    def __init__(
        self, model: SpectrumModel, geometry: Geometry, device: torch.device, graphs: bool
    ) -> None:
        self._model, self._geometry, self._device = model, geometry, device
        built_in = type(model).__module__.startswith("ssl_bench.") and isinstance(model, StftModel)
        self._may_use_graphs = self._graphs_allowed = graphs and built_in and device.type == "cpu"
        self._graphs: dict[int, Graph] = {}
        self._spent_s: dict[int, float] = defaultdict(float)
        self._version: list[int] = []

    def forget_stale_graphs(self) -> None:
        """A graph has a copy of the weights, which may since have changed, and runs no hook."""
        hooked = (part._forward_hooks or part._forward_pre_hooks for part in self._model.modules())
        self._graphs_allowed = self._may_use_graphs and not any(hooked)
        if self._graphs and (not self._graphs_allowed or self._version != self._weights_version()):
            self._graphs, self._spent_s = {}, defaultdict(float)

    def run(self, audio: np.ndarray, past: list[Any]) -> tuple[dict[str, np.ndarray], list[Any]]:
        """Each output, frames first, for `[channels, samples]` of whole frames; and the state."""
        frames = self._model.timing.frames(audio.shape[1])
        size = self._graph_size(frames)
        graph = self._graphs.get(size)
        if graph and graph.ready:
            spectra = stft(torch.from_numpy(audio[None]), self._model.timing)
            return graph.run(torch.view_as_real(spectra).numpy(), past)
        start = time.perf_counter()
        result = self._in_pytorch(audio, past)
        if self._wants_graph(size):
            before = self._spent_s[size]
            self._spent_s[size] = spent = before + time.perf_counter() - start
            if spent // _LOOK_AFTER_S > before // _LOOK_AFTER_S:
                self._graph(size, len(audio)).fetch(build=spent >= _BUILD_AFTER_S)
        return result

    def wait_for_graph(self, frames: int, channels: int) -> None:
        """Have calls of this many frames run the faster way from now on."""
        size = self._graph_size(frames)
        if self._wants_graph(size):
            self._graph(size, channels).fetch(build=True, wait=True)

    def _wants_graph(self, size: int) -> bool:
        return self._graphs_allowed and (size == 1 or self._model.graph_is_faster)

    def _graph_size(self, frames: int) -> int:
        return 1 if frames <= _FEW_FRAMES else frames

    def _graph(self, size: int, channels: int) -> Graph:
        if size not in self._graphs:
            assert isinstance(self._model, StftModel)
            self._version = self._weights_version()
            self._graphs[size] = Graph(self._model, self._geometry, channels, size)
        return self._graphs[size]

    def _weights_version(self) -> list[int]:
        return [weight._version for weight in self._model.state_dict().values()]

    def _in_pytorch(
        self, audio: np.ndarray, past: Sequence[Any]
    ) -> tuple[dict[str, np.ndarray], list[Any]]:
        state, on_gpu = State([torch.as_tensor(each) for each in past]), self._device.type == "cuda"
        exact = torch.backends.cudnn.flags(True, allow_tf32=False) if on_gpu else nullcontext()
        with torch.inference_mode(), exact:
            samples = torch.from_numpy(audio[None]).to(self._device)
            outputs = named_outputs(self._model(samples, self._geometry, state))
        return {name: value.cpu().numpy() for name, value in outputs.items()}, state.kept
