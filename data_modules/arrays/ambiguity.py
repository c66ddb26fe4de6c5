"""Which directions a geometry cannot tell apart, and the one side that is reported."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from data_modules.arrays.directions import angles_deg, unit_vectors
from data_modules.errors import InputError

_FLAT_M = 0.001
_FLAT_SHARE = 0.02
_NEGLIGIBLE_LEAN = 0.1


@dataclass(frozen=True)
class Ambiguity:
    """A flat array hears a direction and its mirror image alike; a line hears a whole cone."""

    shape: Literal["line", "plane", "solid"]
    normal: np.ndarray  # of the mirror, towards the reported side; zeros for a solid

    @classmethod
    def of(cls, mics: np.ndarray) -> "Ambiguity":
        centred = mics.astype(np.float64) - mics.mean(0)
        axes = np.linalg.svd(centred)[2]
        reach = np.abs(centred @ axes.T).max(0)
        flat = reach < max(_FLAT_M, 2 * _FLAT_SHARE * reach[0])
        if flat[1] and flat[2]:
            normal = np.cross([0.0, 0.0, 1.0], axes[0])
            if np.linalg.norm(normal) < _NEGLIGIBLE_LEAN:
                raise InputError(
                    "The microphones lie on a vertical line, which cannot measure azimuth. "
                    "Give the coordinates with z pointing up."
                )
            return cls("line", _towards_reported_side(normal))
        if flat[2]:
            return cls("plane", _towards_reported_side(axes[2]))
        return cls("solid", np.zeros(3))

    @property
    def front_deg(self) -> float | None:
        """The middle of the reported half circle, if the mirror stands upright."""
        if self.shape == "solid" or abs(self.normal[2]) > _NEGLIGIBLE_LEAN:
            return None
        return float(angles_deg(self.normal)[0])

    @property
    def level(self) -> bool:
        """Whether the mirror is horizontal, and so leaves azimuths alone."""
        return bool(self.normal[2] > 0.999)

    @property
    def note(self) -> str | None:
        """What a user must know about the reported directions."""
        if self.shape == "solid":
            return None
        if self.front_deg is None:
            return "A flat array cannot tell up from down: directions are given on its upper side."
        start, end = (round(self.front_deg - 90) % 360, round(self.front_deg + 90) % 360)
        kind = "A line array" if self.shape == "line" else "An upright flat array"
        return (
            f"{kind} cannot tell front from back: "
            f"azimuths are given from {start} counter-clockwise to {end} degrees."
        )

    def shows(self, directions: np.ndarray) -> np.ndarray:
        """Whether each of `[..., 3]` unit vectors lies on the reported side, its edge included."""
        return directions @ self.normal > -0.05

    def fold(self, directions: np.ndarray) -> np.ndarray:
        """Mirror `[..., 3]` vectors to the reported side."""
        return directions - 2 * np.minimum(directions @ self.normal, 0)[..., None] * self.normal

    def fold_angles(
        self, azimuth_deg: np.ndarray, elevation_deg: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """Azimuths and elevations on the reported side. An unknown elevation counts as level."""
        return angles_deg(self.fold(unit_vectors(azimuth_deg, np.nan_to_num(elevation_deg))))


def _towards_reported_side(normal: np.ndarray) -> np.ndarray:
    """The reported side faces +z; for an upright mirror +y, and failing that +x."""
    normal = normal / np.linalg.norm(normal)
    decisive = next(value for value in normal[::-1] if abs(value) > _NEGLIGIBLE_LEAN)
    return normal * np.sign(decisive)
