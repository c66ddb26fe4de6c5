"""ONNX graphs, generated from the PyTorch model, and the cache of those that the engine runs."""

import hashlib
import logging
import os
import pickle
import subprocess
import sys
import tempfile
import warnings
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
import platformdirs
import torch
from torch import Tensor, nn

from data_modules.storage import atomic
from ssl_bench.features.spectra import stft
from ssl_bench.models import Estimate, Geometry
from ssl_bench.models.base import StftModel
from ssl_bench.state import State

_KEPT_GRAPHS = 16


def named_outputs(estimate: Estimate) -> dict[str, Tensor]:
    """What a batch of one holds besides its logits, frames first."""
    outputs = {k: v[0] for k, v in estimate._asdict().items() if isinstance(v, Tensor)}
    return {k: v.transpose(0, 1) if k == "delays" else v for k, v in outputs.items()}


class _Step(nn.Module):
    def __init__(
        self, model: nn.Module, call: Callable[[Tensor, State], dict[str, Tensor]]
    ) -> None:
        super().__init__()
        self.model, self.call = model, call

    def forward(self, given: Tensor, *past: Tensor) -> tuple[Tensor, ...]:
        state = State(past)
        return *self.call(given, state).values(), *state.kept


def trace(
    model: nn.Module, call: Callable[[Tensor, State], dict[str, Tensor]], name: str, example: Tensor
) -> Any:
    """An ONNX program from (`name`, *state) to (*outputs, *next state), for the example's shape."""
    for logger in ("torch.onnx", "onnxscript"):
        logging.getLogger(logger).setLevel(logging.ERROR)
    with torch.no_grad(), warnings.catch_warnings(action="ignore"):
        outputs = call(example, state := State())
        names = [f"state_{number}" for number in range(len(state.kept))]
        program: Any = torch.onnx.export(
            _Step(model, call).eval(),
            (example, *(torch.zeros(tensor.shape) for tensor in state.kept)),
            input_names=[name, *names],
            output_names=[*outputs, *(f"next_{each}" for each in names)],
            verbose=False,
        )
    for node in program.model.graph:
        node.metadata_props.clear()  # stack traces, with this machine's paths
    return program


class Session:
    """Runs a traced graph on as many threads as PyTorch may use."""

    def __init__(self, path: Path) -> None:
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads, options.log_severity_level = torch.get_num_threads(), 3
        options.add_session_config_entry("session.force_spinning_stop", "1")
        self._session = onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])
        inputs = self._session.get_inputs()
        self._inputs = [entry.name for entry in inputs]
        self._zeros = [np.zeros(entry.shape, np.float32) for entry in inputs[1:]]
        names = [entry.name for entry in self._session.get_outputs()]
        self._outputs = names[: len(names) - len(self._zeros)]

    def run(
        self, given: np.ndarray, past: Sequence[Any]
    ) -> tuple[dict[str, np.ndarray], list[Any]]:
        feed = map(np.ascontiguousarray, [given, *(past or self._zeros)])
        results = self._session.run(None, dict(zip(self._inputs, feed, strict=True)))
        return dict(zip(self._outputs, results, strict=False)), results[len(self._outputs) :]


class Graph:
    """One model, array and number of frames, from the spectra on. Another process builds it."""

    def __init__(self, model: StftModel, geometry: Geometry, channels: int, frames: int) -> None:
        self._job, self._frames = (model, geometry, channels, frames), frames
        folder = platformdirs.user_cache_path("ssl-bench") / "graphs"
        self._path = folder / f"{_fingerprint(*self._job)}.onnx"
        self._builder: subprocess.Popen[bytes] | None = None
        self._sessions: dict[int, Session] = {}

    @property
    def ready(self) -> bool:
        return bool(self._sessions)

    def fetch(self, build: bool, wait: bool = False) -> None:
        """If it cannot be built or kept, PyTorch simply goes on."""
        if build and not self._builder and not self._path.exists():
            with (
                suppress(OSError, AttributeError, pickle.PicklingError),
                tempfile.TemporaryFile() as job,
            ):
                pickle.dump(self._job, job)
                job.seek(0)
                self._builder = subprocess.Popen(
                    [sys.executable, "-P", "-m", __name__, self._path],
                    env=os.environ | {"OMP_NUM_THREADS": "1"},
                    stdin=job,
                    stdout=subprocess.DEVNULL,
                    stderr=None if wait else subprocess.DEVNULL,
                )
        if wait and self._builder:
            self._builder.wait()
        if self._path.exists():
            try:
                self._session()
            except Exception:  # ONNX Runtime's errors share no narrower base
                with suppress(OSError):
                    self._path.unlink()

    def run(self, parts: np.ndarray, past: list[Any]) -> tuple[dict[str, np.ndarray], list[Any]]:
        """`parts` are `[1, channels, frames, bins, 2]`, for one call or several."""
        session, calls = self._session(), []
        for first in range(0, parts.shape[2], self._frames):
            outputs, past = session.run(parts[:, :, first : first + self._frames], past)
            calls.append(outputs)
        if len(calls) > 1:
            outputs = {key: np.concatenate([call[key] for call in calls]) for key in outputs}
        return outputs, past

    def _session(self) -> Session:
        if (threads := torch.get_num_threads()) not in self._sessions:
            self._sessions = {threads: Session(self._path)}
        return self._sessions[threads]


def _fingerprint(model: StftModel, geometry: Geometry, channels: int, frames: int) -> str:
    """Of all that a graph is made from, the code included."""
    digest, package = hashlib.sha256(), Path(__file__).parent
    settings = [
        {key: value for key, value in vars(part).items() if not key.startswith("_")}
        for part in model.modules()
    ]
    digest.update(repr([model, settings, channels, frames, torch.__version__]).encode())
    for tensor in (*model.parameters(), *model.buffers(), *geometry):
        digest.update(tensor.detach().numpy().tobytes())
    for path in sorted(
        [Path(__file__), *package.glob("features/*.py"), *package.glob("models/*.py")]
    ):
        digest.update(path.read_bytes())
    return digest.hexdigest()[:24]


def _build(model: StftModel, geometry: Geometry, channels: int, frames: int, path: Path) -> None:
    def call(parts: Tensor, state: State) -> dict[str, Tensor]:
        return named_outputs(model.from_spectra(torch.view_as_complex(parts), geometry, state))

    audio = torch.randn(1, channels, model.timing.samples(frames)) / 10
    example = torch.view_as_real(stft(audio + audio[:, :1], model.timing)).contiguous()
    with atomic(path) as scratch, torch.no_grad():
        trace(model, call, "spectra", example).save(scratch, external_data=False)
        found = Session(scratch).run(example.numpy(), [])[0]["spectrum"]
        np.testing.assert_allclose(found, call(example, State())["spectrum"], atol=1e-4)
    for old in sorted(path.parent.glob("[!.]*.onnx"), key=os.path.getmtime)[:-_KEPT_GRAPHS]:
        old.unlink(missing_ok=True)


if __name__ == "__main__":
    if hasattr(os, "nice"):
        os.nice(10)
    _build(*pickle.load(sys.stdin.buffer), path=Path(sys.argv[1]))  # type: ignore[misc]
