"""Microphone geometries: `[channels, 3]` in metres."""

from data_modules.arrays.ambiguity import Ambiguity
from data_modules.arrays.directions import angles_deg, circular_distance_deg, unit_vectors
from data_modules.arrays.geometry import (
    ArrayLike,
    load_array,
    load_layout,
    presets,
    rotate,
    spacings,
)

__all__ = [
    "Ambiguity",
    "ArrayLike",
    "angles_deg",
    "circular_distance_deg",
    "load_array",
    "load_layout",
    "presets",
    "rotate",
    "spacings",
    "unit_vectors",
]
