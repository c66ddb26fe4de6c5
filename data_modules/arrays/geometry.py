"""The one entrance for a geometry: presets, files and positions, checked and centred."""

import json
import os
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import numpy.typing

from data_modules.arrays.files import read_geometry
from data_modules.arrays.layout import METRES_PER_UNIT, Layout
from data_modules.errors import InputError, unknown

ArrayLike = str | os.PathLike[str] | Layout | numpy.typing.ArrayLike

MAX_MICROPHONES = 64
_MAX_SPAN_M = 2.5
_MAX_CLOSEST_M = 1.0  # two microphones 2 cm apart, in centimetres, stay under the span
_MIN_SPACING_M = 0.001


@cache
def presets() -> dict[str, dict[str, Any]]:
    """By name, each preset's `positions_m` and `source`."""
    return json.loads(Path(__file__).with_name("presets.json").read_text(encoding="utf-8"))


def load_array(array: ArrayLike, unit: str | None = None) -> np.ndarray:
    """Centred positions in metres, from a preset's name, a geometry file or positions."""
    return load_layout(array, unit).positions


def load_layout(array: ArrayLike, unit: str | None = None) -> Layout:
    """As `load_array`, with what a file says about the microphones' channels.

    Its result may be given again as the array, so that a pipe is read only once.
    """
    if unit is not None and unit not in METRES_PER_UNIT:
        raise unknown("unit", unit, METRES_PER_UNIT)
    if isinstance(array, Layout):
        return array
    if not isinstance(array, str | os.PathLike):
        return Layout(_checked(array, unit, "The array"), "m")
    if isinstance(array, str) and array.lower() in presets():
        positions = presets()[array.lower()]["positions_m"]
        return Layout(_checked(positions, "m", f"The preset '{array}'"), "m")
    path = Path(array)
    if not path.exists() and not path.suffix and len(path.parts) < 2:
        raise unknown("array (neither a file nor a preset)", str(array), presets())
    layout = read_geometry(path)
    if unit and layout.unit and unit != layout.unit:
        raise InputError(
            f"'{path}' states its unit as {layout.unit}, not {unit}. Leave out --unit."
        )
    mics = _checked(layout.positions, layout.unit or unit, f"The array in '{path}'")
    return layout._replace(positions=mics, unit="m")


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
    closest = np.sort(apart, None)[len(mics)]  # after the diagonal's zeros
    if unit is None and (apart.max() > _MAX_SPAN_M or closest > _MAX_CLOSEST_M):
        raise InputError(
            f"{what} is {apart.max():.3g} m across, which looks like millimetres or centimetres. "
            "Give metres, or state the unit in the header (x_mm,y_mm,z_mm) or with --unit."
        )
    if unit in ("cm", "mm") and apart.max() < _MIN_SPACING_M:
        raise InputError(f"{what} is under 1 mm across. If it is in metres, not {unit}, say so.")
    for first, second in np.argwhere(np.triu(apart < _MIN_SPACING_M, 1)):
        raise InputError(
            f"{what} has microphones {first} and {second} (counted from 0) within 1 mm of each "
            "other. Correct the coordinates, or remove one and its channel."
        )
    return mics - mics.mean(0)
