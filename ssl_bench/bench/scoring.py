"""Scoring one model on numbered scenes, utterance by utterance."""

import csv
import io
import math
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple, TypeVar

import numpy as np
import torch

from data_modules.scenes import SceneSet
from data_modules.scenes.render import render
from data_modules.scenes.scene import Simulated
from data_modules.storage import read_text, write_text
from ssl_bench.inference import FrameStream
from ssl_bench.localizer import Localizer
from ssl_bench.metrics import Accuracy10, MeanAbsoluteError, frame_errors
from ssl_bench.progress import tracked

_Result = TypeVar("_Result")


class Score(NamedTuple):
    """One utterance. Its errors are NaN if no frame is active, or the output was not finite."""

    scene: float
    channels: float
    talkers: float
    snr_db: float
    rt60_s: float
    active_frames: float
    mae_deg: float
    acc10_percent: float


def score_scenes(
    localizer: Localizer, scenes: SceneSet, count: int, picker: str, title: str
) -> list[Score]:
    def score(index: int) -> Score:
        scene = scenes.draw(index)
        example = render(scene, slots=1)
        frames = FrameStream(localizer.model, localizer.setup(scene.mics)).push(
            example.audio, last=True
        )
        errors = frame_errors(frames.spectrum, frames.times_s, example, picker)
        usable = len(errors) and np.isfinite(frames.spectrum).all()
        return Score(
            index,
            len(scene.mics),
            len(scene.talkers),
            scene.snr_db,
            scene.acoustics.room.rt60_s if isinstance(scene.acoustics, Simulated) else math.nan,
            len(errors),
            MeanAbsoluteError.of_utterance(errors) if usable else math.nan,
            Accuracy10.of_utterance(errors) if usable else math.nan,
        )

    return for_each_scene(score, count, title)


def for_each_scene(work: Callable[[int], _Result], count: int, title: str) -> list[_Result]:
    with _one_thread_each() as pool:
        jobs = [pool.submit(work, index) for index in range(count)]
        return [job.result() for job in tracked(jobs, title)]


@contextmanager
def _one_thread_each() -> Iterator[ThreadPoolExecutor]:
    """Give PyTorch's threads a scene each, which scales far better than sharing each operation."""
    threads = torch.get_num_threads()
    pool = ThreadPoolExecutor(threads, initializer=torch.set_num_threads, initargs=(1,))
    try:
        yield pool
    finally:
        pool.shutdown(cancel_futures=True)
        torch.set_num_threads(threads)


def write_scores(scores: list[Score], path: Path) -> None:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows([Score._fields, *scores])
    write_text(path, text.getvalue())


def read_scores(path: Path) -> list[Score]:
    rows = csv.DictReader(read_text(path).splitlines())
    return [Score(**{name: float(value) for name, value in row.items()}) for row in rows]
