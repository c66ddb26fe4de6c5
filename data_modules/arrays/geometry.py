"""The one entrance for a geometry: presets, files and positions, checked and centred."""

import json
import os
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import numpy.typing

from data_modules.arrays.files import METRES_PER_UNIT, read_geometry
from data_modules.errors import InputError, unknown

ArrayLike = str | os.PathLike[str] | numpy.typing.ArrayLike

MAX_MICROPHONES = 64
_MAX_SPAN_M = 2.5
_MIN_SPACING_M = 0.001


@cache
def presets() -> dict[str, dict[str, Any]]:
    """By name, each preset's `positions_m` and `source`."""
    return json.loads(Path(__file__).with_name("presets.json").read_text(encoding="utf-8"))


def load_array(array: ArrayLike, unit: str | None = None) -> np.ndarray:
    """Centred positions in metres, from a preset's name, a geometry file or positions."""
    if unit is not None and unit not in METRES_PER_UNIT:
        raise unknown("unit", unit, METRES_PER_UNIT)
    if not isinstance(array, str | os.PathLike):
        return _checked(array, unit, "The array")
    if isinstance(array, str) and array.lower() in presets():
        return _checked(presets()[array.lower()]["positions_m"], "m", f"The preset '{array}'")
    path = Path(array)
    if not path.exists() and not path.suffix and len(path.parts) < 2:
        raise unknown("array (neither a file nor a preset)", str(array), presets())
    positions, stated = read_geometry(path)
    if unit and stated and unit != stated:
        raise InputError(f"'{path}' states its unit as {stated}, not {unit}. Leave out --unit.")
    return _checked(positions, stated or unit, f"The array in '{path}'")


def spacings(mics: np.ndarray) -> np.ndarray:
    """`[channels, channels]` distances."""
    return np.linalg.norm(mics[:, None] - mics[None], axis=-1)


def rotate(vectors: np.ndarray, degrees: float) -> np.ndarray:
    """Turn `[..., 3]` counter-clockwise about z."""
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    return vectors @ np.array([[cos, sin, 0], [-sin, cos, 0], [0, 0, 1]])


def _checked(positions: Any, unit: str | None, what: str) -> np.ndarray:
    try:
        mics = np.asarray(positions, dtype=np.float64) * METRES_PER_UNIT[unit or "m"]
    except (TypeError, ValueError):
        mics = np.empty(0)
    if mics.ndim != 2 or mics.shape[1] not in (2, 3) or not np.isfinite(mics).all():
        raise InputError(
            f"{what} must have one row for each microphone, of numbers x, y and perhaps z."
        )
    if not 2 <= len(mics) <= MAX_MICROPHONES:
        raise InputError(f"{what} has {len(mics)} microphones; give 2 to {MAX_MICROPHONES}.")
    mics = np.pad(mics, ((0, 0), (0, 3 - mics.shape[1])))
    apart = spacings(mics)
    if unit is None and apart.max() > _MAX_SPAN_M:
        raise InputError(
            f"{what} is {apart.max():.3g} m across, which looks like millimetres or centimetres. "
            "Give metres, or state the unit in the header (x_mm,y_mm,z_mm) or with --unit."
        )
    for first, second in np.argwhere(np.triu(apart < _MIN_SPACING_M, 1)):
        raise InputError(
            f"{what} has microphones {first} and {second} (counted from 0) within 1 mm of each "
            "other. Correct the coordinates, or remove one and its channel."
        )
    return mics - mics.mean(0)
