"""The ranges that scenes are drawn from. The defaults are Table III of the GI-DOAEnet paper."""

from dataclasses import dataclass, field

import numpy as np

from data_modules.acoustics.backends import import_gpurir
from data_modules.acoustics.measured import ResponseGroup
from data_modules.acoustics.room import Room, Size
from data_modules.arrays import Ambiguity, load_array
from data_modules.errors import InputError, unknown

Range = tuple[float, float]

RANDOM_ARRAYS = ("dynamic", "varied")
ROOMS = ("paper", "realistic", "none")
SOUNDS = ("speech", "events")
SAMPLE_RATES = (16_000, 24_000, 32_000, 48_000)
BACKENDS = ("builtin", "pyroomacoustics", "gpurir", "measured")


@dataclass
class SceneSettings:
    array: str = "dynamic"  # a preset, a file, "dynamic" (eq. 25) or "varied"
    channels: list[int] = field(default_factory=lambda: list(range(4, 13)))  # equally likely
    flat_share: float = 0.0  # of dynamic arrays, pressed into the horizontal plane
    rooms: str = "paper"  # "realistic", or "none" for the direct sound alone
    backend: str = "builtin"  # what makes the room responses
    responses: list[ResponseGroup] = field(default_factory=list)  # for backend=measured
    whole_array: bool = False  # keep a measured array as it is: every microphone, and not turned
    validation_only: bool = False  # take the validation sounds even in a test
    sounds: str = "speech"  # or "events": each talker is then a class of sound
    sample_rate: int = 16_000
    duration_s: float = 4.0
    talkers: list[int] = field(default_factory=lambda: [1, 2])  # equally likely
    turn_s: Range = (2.0, 4.0)  # how long a talker speaks
    pause_s: Range | None = None  # between a talker's turns; without it, each has one turn
    moving_share: float = 0.0
    separation_deg: float = 10.0
    distance_m: Range = (0.3, 2.5)
    elevation_deg: Range = (-60.0, 60.0)
    room_min_m: Size = (3.0, 3.0, 2.5)
    room_max_m: Size = (10.0, 8.0, 6.0)
    rt60_s: Range = (0.2, 1.3)
    noise_source: bool = True  # without it, all noise is white sensor noise
    noise_distance_m: float = 2.5  # at least
    snr_db: Range = (-5.0, 30.0)  # first talker over all noise
    sir_db: Range = (-5.0, 5.0)  # first talker over each other one
    noise_sir_db: Range = (-15.0, 15.0)  # the noise source over white sensor noise
    peak: Range = (0.01, 0.99)  # of the mixture
    anechoic_share: float = 0.04  # of realistic rooms
    hum_share: float = 0.0  # of realistic rooms, with mains hum in every channel alike
    augment: bool = False  # vary the speed and colour of the dry sounds

    def check(self) -> None:
        """Refuse settings from which no scene can be drawn."""
        if self.rooms not in ROOMS:
            raise unknown("kind of rooms", self.rooms, ROOMS)
        if self.sounds not in SOUNDS:
            raise unknown("kind of sounds", self.sounds, SOUNDS)
        if self.sample_rate not in SAMPLE_RATES:
            raise unknown("sample_rate", str(self.sample_rate), map(str, SAMPLE_RATES))
        if self.backend not in BACKENDS:
            raise unknown("backend", self.backend, BACKENDS)
        if (self.backend == "measured") != bool(self.responses):
            raise InputError("backend=measured and a list of responses go together: give both.")
        if self.backend != "builtin" and (self.rooms != "paper" or self.moving_share):
            raise InputError("Moving talkers, and rooms but the paper's, need backend=builtin.")
        if self.backend == "gpurir":
            import_gpurir()
        for name, value in vars(self).items():
            if isinstance(value, tuple | float) and not np.isfinite(value).all():
                raise InputError(f"{name} is {value}: give finite numbers.")
            if isinstance(value, tuple) and len(value) == 2 and value[0] > value[1]:
                raise InputError(f"{name} is {list(value)}: give the lower end first.")
        lowest = {
            "duration_s": (self.duration_s, 0.1),
            "turn_s": (self.turn_s[0], 0.05),
            "pause_s": (self.pause_s[0] if self.pause_s else 0, 0),
            "distance_m": (self.distance_m[0], 0.05),
            "room_min_m": (min(self.room_min_m), 0.5),
            "peak": (self.peak[0], 1e-6),
            "channels": (min(self.channels, default=0), 2),
            "talkers": (min(self.talkers, default=-1), 0),
        }
        for name, (value, limit) in lowest.items():
            if value < limit:
                raise InputError(f"{name} is {getattr(self, name)}: it must be at least {limit}.")
        if max(map(abs, self.elevation_deg)) > 90:
            raise InputError("elevation_deg counts up from the horizontal plane, from -90 to 90.")
        if max(self.channels) > 32:
            raise InputError(f"channels is {self.channels}: random arrays have at most 32.")
        if any(low > high for low, high in zip(self.room_min_m, self.room_max_m, strict=True)):
            raise InputError(
                f"room_min_m {list(self.room_min_m)} exceeds room_max_m {list(self.room_max_m)}. "
                "Set both."
            )
        Room(self.room_min_m, self.rt60_s[1])  # the likeliest room to be possible
        if self.array not in RANDOM_ARRAYS:
            Ambiguity.of(load_array(self.array))
