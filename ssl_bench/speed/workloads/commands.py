"""Whole processes. This module stays light, since a child's peak memory starts at its parent's."""

import atexit
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import soundfile

from ssl_bench.speed.measure import Measurement, megabytes

_SCENE = ["data.sources=embedded", "data.scenes.channels=[8]", "data.scenes.talkers=[2]"]


def _python(*arguments: Any) -> Callable[[], Any]:
    command = [sys.executable, *map(str, arguments)]

    def call() -> Measurement:
        start = time.perf_counter()
        with subprocess.Popen(command, stdout=subprocess.DEVNULL) as child:
            _, status, usage = os.wait4(child.pid, 0)
        if status:
            sys.exit(1)  # the command has said why
        return Measurement(time.perf_counter() - start, megabytes(usage.ru_maxrss))

    return call


def _scratch() -> Path:
    folder = Path(tempfile.mkdtemp())
    atexit.register(shutil.rmtree, folder)
    return folder


def _simulated(*settings: Any) -> Path:
    folder = _scratch()
    _python("-m", "ssl_bench", "simulate", *_SCENE, *settings, "--output", folder)()
    return folder


def import_torch() -> Callable[[], Any]:
    return _python("-c", "import torch")


def help_text() -> Callable[[], Any]:
    return _python("-m", "ssl_bench", "--help")


def localize(name: str, seconds: int) -> Callable[[], Any]:
    """A 16-bit file of 8 channels: one scene of 4 s, repeated."""
    folder = _simulated("--count", 1)
    audio, rate = soundfile.read(folder / "00000.wav")
    with soundfile.SoundFile(folder / "take.wav", "w", rate, audio.shape[1]) as file:
        for _ in range(seconds // 4):
            file.write(audio)
    options = "--array", folder / "00000.array.csv", "--model", name
    return _python("-m", "ssl_bench", "localize", folder / "take.wav", *options)


def report() -> Callable[[], Any]:
    """Everything is scored already, so this is start-up, the figures and the four files."""
    settings = "rows=ours", "test_scenes=9", "data.sources=embedded", f"runs={_scratch()}"
    call = _python("-m", "ssl_bench", "reproduce", "table5", *settings)
    call()
    return call


def evaluate(count: int) -> Callable[[], Any]:
    folder = _simulated("data.scenes.array=pepper", "data.scenes.duration_s=1", "--count", count)
    return _python("-m", "ssl_bench", "evaluate", "beamvote", "--data", folder / "manifest.csv")
