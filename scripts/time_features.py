"""Time the simulator and the ready models on one thread, for docs/results.md."""

import statistics
import time
from collections.abc import Callable
from functools import partial

import numpy as np
import torch

import ssl_bench
from data_modules.scenes import SceneSet, SceneSettings
from data_modules.sources import open_sources
from ssl_bench.allocator import keep_large_blocks

RATE = 16_000
ARRAYS = {4: "respeaker_usb_4mic", 8: "matrix_creator", 32: "eigenmike32"}


def seconds(work: Callable[[], object], repeats: int = 1) -> float:
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def main() -> None:
    keep_large_blocks()
    torch.set_num_threads(1)
    sources = open_sources("embedded")
    scenes = SceneSet(SceneSettings(), sources, "test")
    for _ in range(2):  # the first pass decodes the clips and compiles
        mean_s = statistics.mean(seconds(partial(scenes.example, index)) for index in range(90))
    print(f"A Dynamic scene of 4 s: {1000 * mean_s:.1f} ms")

    for channels, array in ARRAYS.items():
        scene = SceneSet(SceneSettings(array=array), sources, "test").example(0).audio
        audio = np.tile(scene, 8)[:, : 30 * RATE]
        for name in ("beamvote", "srp-phat", "music"):
            localizer = ssl_bench.load(name)
            short = seconds(partial(localizer.localize, audio[:, :RATE], RATE, array), 9)
            long = seconds(partial(localizer.localize, audio, RATE, array))
            stream, blocks = localizer.stream(RATE, array), np.split(audio[:, : 2 * RATE], 250, 1)
            live = sum(seconds(partial(stream.push, block)) for block in blocks) / 2
            print(
                f"{name}, {channels} channels: 1 s in {1000 * short:.0f} ms, "
                f"30 s in {1000 * long:.0f} ms, 8 ms blocks at {live:.0%} of a core"
            )


if __name__ == "__main__":
    main()
