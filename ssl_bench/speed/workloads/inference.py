"""`localize` and `stream`, on a simulated scene with the array already seen."""

from collections.abc import Callable
from typing import Any

import numpy as np

from data_modules.audio import SAMPLE_RATE
from data_modules.scenes import SceneSet
from data_modules.scenes.settings import SceneSettings
from data_modules.sources import open_sources
from ssl_bench.config import load_experiment
from ssl_bench.localizer import Localizer, load, ready_names
from ssl_bench.models import build_model

_BLOCK = 128


def scene(channels: int, seconds: float, array: str = "") -> tuple[np.ndarray, np.ndarray]:
    """Audio and microphones: the same 4 s of two talkers, cut or repeated."""
    array = array or ("dynamic" if channels <= 12 else "varied")
    settings = SceneSettings(array=array, channels=[channels], talkers=[2], turn_s=(4, 4))
    example = SceneSet(settings, open_sources("embedded"), "test").example(0)
    audio = np.tile(example.audio, int(seconds // 4) + 1)[:, : round(seconds * SAMPLE_RATE)]
    return np.ascontiguousarray(audio), example.mics


def localize(name: str, channels: int, seconds: float, array: str = "") -> Callable[[], Any]:
    """An experiment with no shipped weights is timed untrained, with no peak to track."""
    if name in ready_names():
        localizer = load(name)
    else:
        config = load_experiment(name).model
        localizer = Localizer(build_model(config.name, config.options), graphs=True)
        localizer.model.threshold = 2
    audio, mics = scene(channels, seconds, array)
    frames = len(localizer.localize(audio[:, :SAMPLE_RATE], SAMPLE_RATE, mics).times_s)
    if (channels, seconds) == (8, 1):
        localizer.setup(mics).engine.wait_for_graph(frames, channels)
    return lambda: localizer.localize(audio, SAMPLE_RATE, mics)


def stream(name: str) -> Callable[[], Any]:
    """1 s more of one stream."""
    localizer, (audio, mics) = load(name), scene(8, 1)
    localizer.setup(mics).engine.wait_for_graph(1, 8)
    live, blocks = localizer.stream(SAMPLE_RATE, mics), np.split(audio, SAMPLE_RATE // _BLOCK, 1)
    return lambda: list(map(live.push, blocks))


def real_time() -> Callable[[], float]:
    return lambda: 1.0


def norm_music() -> Callable[[], Any]:
    """With its steering vectors already made."""
    import pyroomacoustics as pra

    audio, mics = scene(8, 1)
    peer = pra.doa.NormMUSIC(mics.T, SAMPLE_RATE, 512, dim=3, n_grid=512, num_src=2)

    def call() -> None:
        spectra = pra.transform.stft.analysis(audio.T, 512, 128, win=pra.hann(512))
        peer.locate_sources(spectra.transpose(2, 1, 0), freq_range=[30, 7900])

    call()
    return call
