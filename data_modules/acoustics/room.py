"""A shoebox room with equal walls."""

from dataclasses import dataclass

import numpy as np

from data_modules.errors import InputError

Size = tuple[float, float, float]


def shortest_rt60_s(size_m: Size) -> float:
    """Sabine's reverberation time with walls that absorb everything."""
    x, y, z = size_m
    return 0.161 * x * y * z / (2 * (x * y + y * z + z * x))


@dataclass(frozen=True)
class Room:
    size_m: Size
    rt60_s: float

    def __post_init__(self) -> None:
        shortest = shortest_rt60_s(self.size_m)
        if self.rt60_s < shortest:
            raise InputError(
                f"A room of {' x '.join(f'{side:g}' for side in self.size_m)} m cannot have an "
                f"RT60 of {self.rt60_s:g} s: its minimum is {shortest:.3f} s. "
                "Raise rt60_s or shrink the room."
            )

    @property
    def reflection(self) -> float:
        """The share of the amplitude that a wall returns."""
        return float(np.sqrt(1 - shortest_rt60_s(self.size_m) / self.rt60_s))

    def decay_s(self, attenuation_db: float) -> float:
        return self.rt60_s * attenuation_db / 60

    def contains(self, points: np.ndarray, margin_m: float = 0.0) -> np.ndarray:
        """Whether each of `[..., 3]` points is more than `margin_m` inside."""
        return ((points > margin_m) & (points < np.array(self.size_m) - margin_m)).all(-1)
