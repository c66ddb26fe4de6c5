"""Room responses and scenes. Times are means over the same Dynamic scenes."""

import time
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from data_modules.acoustics import backends
from data_modules.acoustics.builtin import IMAGES_UNTIL_DB, room_responses
from data_modules.arrays import rotate
from data_modules.scenes import SceneSet
from data_modules.scenes.scene import Simulated
from data_modules.scenes.settings import SceneSettings
from data_modules.sources import open_sources

_SCENES = 18


def _scenes() -> SceneSet:
    return SceneSet(SceneSettings(), open_sources("embedded"), "test")


def _mean(work: Callable[[int], Any]) -> Callable[[], float]:
    def call() -> float:
        start = time.perf_counter()
        for index in range(_SCENES):
            work(index)
        return (time.perf_counter() - start) / _SCENES

    work(0)
    return call


def _in_rooms(simulate: Callable[..., Any]) -> Callable[[], float]:
    scenes, rooms = _scenes(), []
    for index in range(_SCENES):
        setup = scenes.draw(index).acoustics
        assert isinstance(setup, Simulated)
        points = (np.concatenate(setup.paths), setup.true_mics)
        rooms.append((setup.room, *(setup.centre + rotate(p, setup.yaw_deg) for p in points)))
    return _mean(lambda index: simulate(*rooms[index]))


def responses() -> Callable[[], float]:
    rng = np.random.default_rng(0)
    return _in_rooms(
        lambda room, *places: [p.mix() for p in room_responses(room, places[0], places[1], rng)]
    )


def pyroomacoustics_images() -> Callable[[], float]:
    """Only as far as our images go; ours then adds a tail, more than twice as long."""
    return _in_rooms(partial(backends.pyroomacoustics_responses, until_db=IMAGES_UNTIL_DB))


def gpurir() -> Callable[[], float]:
    return _in_rooms(backends.gpurir_responses)


def scene() -> Callable[[], float]:
    call = _mean(_scenes().example)
    call()  # decodes the sounds
    return call
