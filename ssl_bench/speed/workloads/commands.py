"""Whole processes. This module stays light, since a child's peak memory starts at its parent's."""

import atexit
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import soundfile

_SCENE = ["data.sources=embedded", "data.scenes.channels=[8]", "data.scenes.talkers=[2]"]


def _python(*arguments: Any) -> Callable[[], Any]:
    command = [sys.executable, *map(str, arguments)]
    return lambda: subprocess.run(command, check=True, capture_output=True)


def _simulated(*settings: Any) -> Path:
    folder = Path(tempfile.mkdtemp())
    atexit.register(shutil.rmtree, folder)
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


def evaluate(count: int) -> Callable[[], Any]:
    folder = _simulated("data.scenes.array=pepper", "data.scenes.duration_s=1", "--count", count)
    return _python("-m", "ssl_bench", "evaluate", "beamvote", "--data", folder / "manifest.csv")
