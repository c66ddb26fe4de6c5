"""Reading the recorded corpora that are under the data root."""

import time
from collections.abc import Callable

from ssl_bench.bench.material import Material
from ssl_bench.config import load_experiment

_RECORDINGS = 8


def read(name: str) -> Callable[[], float]:
    """The time for a minute of audio with its labels, over a few recordings."""
    corpus = Material(load_experiment(None).data, "test", 0, []).corpus(name, _RECORDINGS)

    def call() -> float:
        start, minutes = time.perf_counter(), 0.0
        for recording in map(corpus.recording, range(corpus.size)):
            recording.truth()
            samples = sum(block.shape[1] for block in recording.blocks())
            minutes += samples / recording.sample_rate / 60
        return (time.perf_counter() - start) / minutes

    return call
