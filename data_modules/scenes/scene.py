"""The description of a scene: everything about it but the samples."""

from dataclasses import dataclass

import numpy as np

from data_modules.acoustics.builtin import Realism
from data_modules.acoustics.room import Room
from data_modules.audio import SAMPLE_RATE
from data_modules.corpora.manifest import Entry
from data_modules.sources import Clip


@dataclass(frozen=True)
class Excerpt:
    """A stretch of a dry clip, placed in the scene's time."""

    clip: Clip
    position: float  # in [0, 1): which stretch of a clip that is longer than needed
    start: int  # in samples
    length: int
    speed: float = 1.0
    treble_db: float = 0.0


@dataclass(frozen=True)
class Simulated:
    """Sources in a shoebox room. The noise is the last source."""

    room: Room
    centre: np.ndarray  # of the array, in the room
    yaw_deg: float  # of the array, in the room
    true_mics: np.ndarray  # the coordinates with their errors
    paths: list[np.ndarray]  # each `[points, 3]` in the array's frame; one point if static
    backend: str
    realism: Realism | None = None
    anechoic: bool = False
    diffuse_noise: bool = False


@dataclass(frozen=True)
class Measured:
    """Sources heard through measured responses. The noise is the last source."""

    entries: list[Entry]
    channels: np.ndarray
    yaw_deg: float  # by which coordinates and labels are both turned


@dataclass(frozen=True)
class Hardware:
    """The imperfections of the microphones."""

    gain_db: np.ndarray  # [channels]
    high_pass_hz: np.ndarray  # [channels]; unequal corners are phase errors
    bandwidth_hz: float  # infinite for no limit
    hum_hz: float  # 0 for none


@dataclass(frozen=True)
class Scene:
    seed: int  # of the reverberant tails and the sensor noise
    samples: int  # at 16 kHz
    mics: np.ndarray
    acoustics: Simulated | Measured
    talkers: list[list[Excerpt]]
    sir_db: list[float]  # for each talker; 0 for the first
    noise: list[Excerpt]  # white noise if empty
    snr_db: float
    noise_sir_db: float  # minus infinity for sensor noise alone
    peak: float
    hardware: Hardware | None = None
    sample_rate: int = SAMPLE_RATE  # of its audio
