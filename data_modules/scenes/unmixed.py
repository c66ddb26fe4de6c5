"""A scene's ingredients: the part of rendering that branches, and is done scene by scene."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.utils.data import default_collate

from data_modules.acoustics.backends import OTHER_SIMULATORS
from data_modules.acoustics.builtin import free_field, room_responses
from data_modules.acoustics.images import LEAD, moving_direct_sound
from data_modules.acoustics.measured import read_response
from data_modules.arrays import rotate
from data_modules.example import Example
from data_modules.scenes.dry import dry_signal
from data_modules.scenes.labels import labels
from data_modules.scenes.noise import sensor_starts, white
from data_modules.scenes.scene import Scene, Simulated

HUM_PERIODS_PER_S = 10


class Sensors(NamedTuple):
    """What the microphones add. In a batch each field has one more leading axis."""

    noise_starts: np.ndarray  # [channels]
    noise_level: np.float32
    gain: np.ndarray  # [channels]
    high_pass_hz: np.ndarray  # [channels]
    hum: np.ndarray  # one period
    bandwidth_hz: np.float32
    stopband_gain: np.float32
    peak: np.float32


class Parts(NamedTuple):
    """One scene. The lists have an entry for each source."""

    labels: Example
    sensors: Sensors
    dry: list[np.ndarray]
    responses: list[np.ndarray]
    powers: list[float]  # wanted at the first microphone, over the whole scene
    moving: dict[int, np.ndarray]  # by source, the direct sound of those that move
    scene: Scene


class Unmixed(NamedTuple):
    """A batch of scenes of one set and channel count, packed without padding."""

    labels: Example
    sensors: Sensors
    dry: Tensor  # [sources, samples]
    responses: Tensor  # each source's [channels, length], flattened and joined
    lengths: list[int]
    powers: Tensor  # [sources]
    owners: Tensor  # [sources]: the scene of each
    moving: Tensor  # [movers, channels, samples]
    movers: Tensor  # their places among the sources
    sample_rate: int
    filtered: bool  # whether any scene needs its `gain` and `high_pass_hz`
    limited: bool  # or its `bandwidth_hz`

    @classmethod
    def of(cls, scenes: Sequence[Parts]) -> "Unmixed":
        responses = [response for parts in scenes for response in parts.responses]
        counts = [len(parts.dry) for parts in scenes]
        moving = {
            first + source: sound
            for first, parts in zip(np.cumsum([0, *counts]), scenes, strict=False)
            for source, sound in parts.moving.items()
        }
        return cls(
            default_collate([parts.labels for parts in scenes]),
            default_collate([parts.sensors for parts in scenes]),
            default_collate([signal for parts in scenes for signal in parts.dry]),
            torch.from_numpy(np.concatenate([response.ravel() for response in responses])),
            [response.shape[1] for response in responses],
            torch.tensor([power for parts in scenes for power in parts.powers]),
            torch.from_numpy(np.repeat(np.arange(len(scenes)), counts)),
            torch.from_numpy(np.array(list(moving.values()))),
            torch.tensor(list(moving), dtype=torch.int64),
            scenes[0].scene.sample_rate,
            any(parts.scene.hardware for parts in scenes),
            any(parts.sensors.stopband_gain < 1 for parts in scenes),
        )


def parts_of(scene: Scene, slots: int) -> Parts:
    """The labels have a row for each talker, and absent ones up to `slots`."""
    rng = np.random.default_rng(scene.seed)
    noise_power = 10 ** (-scene.snr_db / 10)
    sensor_power = noise_power / (1 + 10 ** (scene.noise_sir_db / 10))
    dry = [dry_signal(turns, scene.samples) for turns in scene.talkers]
    powers = [10 ** (-sir / 10) for sir in scene.sir_db]
    if sensor_power < noise_power or not dry:
        dry.append(
            dry_signal(scene.noise, scene.samples) if scene.noise else white(rng, scene.samples)
        )
        powers.append(noise_power - sensor_power)
    setup = scene.acoustics
    if isinstance(setup, Simulated):
        responses, moving = _in_room(rng, setup, dry)
    else:
        measured = (read_response(entry)[setup.channels] for entry in setup.entries[: len(dry)])
        responses, moving = [np.pad(each, ((0, 0), (LEAD, 0))) for each in measured], {}
    sensors = _sensors(rng, scene, sensor_power**0.5, noise_power**0.5)
    return Parts(labels(scene, slots), sensors, dry, responses, powers, moving, scene)


def _in_room(
    rng: np.random.Generator, setup: Simulated, dry: list[np.ndarray]
) -> tuple[list[np.ndarray], dict[int, np.ndarray]]:
    """A moving talker's direct sound follows its path; its reverberation comes from the middle."""
    mics = setup.centre + rotate(setup.true_mics, setup.yaw_deg)
    paths = [setup.centre + rotate(path, setup.yaw_deg) for path in setup.paths[: len(dry)]]
    middles = np.array([path[len(path) // 2] for path in paths])
    if setup.backend in OTHER_SIMULATORS:
        return OTHER_SIMULATORS[setup.backend](setup.room, middles, mics), {}
    if setup.anechoic and not setup.realism:
        parts = free_field(middles, mics)
    else:
        parts = room_responses(setup.room, middles, mics, rng, setup.realism)
    responses, moving = [], {}
    for source, (part, path) in enumerate(zip(parts, paths, strict=True)):
        static = len(path) == 1
        if setup.diffuse_noise and source == len(setup.paths) - 1:
            responses.append(part.mix(direct=0, early=0))
        else:
            responses.append(part.direct * static if setup.anechoic else part.mix(direct=static))
        if not static:
            moving[source] = moving_direct_sound(dry[source], path, mics)
    return responses, moving


def _sensors(rng: np.random.Generator, scene: Scene, level: float, hum_level: float) -> Sensors:
    hardware, channels = scene.hardware, len(scene.mics)
    hum = np.zeros(scene.sample_rate // HUM_PERIODS_PER_S, np.float32)
    starts, none = sensor_starts(rng, channels), np.zeros(channels, np.float32)
    if hardware and hardware.hum_hz:
        hum += hum_level * _hum(rng, hardware.hum_hz, scene.sample_rate)
    bandwidth_hz = hardware.bandwidth_hz if hardware else np.inf
    return Sensors(
        starts,
        np.float32(level),
        10 ** ((hardware.gain_db if hardware else none) / 20).astype(np.float32),
        (hardware.high_pass_hz if hardware else none).astype(np.float32),
        hum,
        np.float32(bandwidth_hz),
        np.float32(10 ** rng.uniform(-6, -2) if np.isfinite(bandwidth_hz) else 1),
        np.float32(scene.peak),
    )


def _hum(rng: np.random.Generator, hertz: float, sample_rate: int) -> np.ndarray:
    """From 10 dB under unit power to 25 dB over, with harmonics that fall at a random pace."""
    harmonics = np.arange(1, 41)[:, None]
    phase = 2 * np.pi * hertz * np.arange(sample_rate // HUM_PERIODS_PER_S) / sample_rate
    waves = np.sin(harmonics * phase + rng.uniform(0, 2 * np.pi, harmonics.shape))
    cycles = (waves / harmonics ** rng.uniform(0.5, 4)).sum(0)
    return cycles / cycles.std() * 10 ** rng.uniform(-0.5, 1.25)
