"""What a geometry file says, in any of its formats."""

import re
from typing import Any, NamedTuple

METRES_PER_UNIT = {"m": 1.0, "cm": 0.01, "mm": 0.001}

UNIT = r"(?:mm|cm|m|(?:milli|centi)?met(?:re|er)s?)"
"""Matches each spelling that `short_unit` takes."""

AXIS = re.compile(rf"(?:pos(?:ition)?[\s_]?)?([xyz])[\s_(\[/]*(?:in )?({UNIT})?[)\]]?", re.I)


class Layout(NamedTuple):
    positions: Any
    unit: str | None = None
    channels: list[int] | None = None  # the audio's channel for each microphone, from 0
    device_channels: int | None = None  # how many channels the device delivers


def short_unit(name: str) -> str:
    """The key in `METRES_PER_UNIT` of a spelling that `UNIT` matches."""
    name = name.lower()
    return {"mil": "mm", "cen": "cm", "met": "m"}.get(name[:3], name)
