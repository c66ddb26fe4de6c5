"""Options and output that several commands share."""

import re
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from data_modules.errors import InputError

if TYPE_CHECKING:
    from ssl_bench.streaming import Result
    from ssl_bench.tracking import Source

Audio = Annotated[
    list[Path],
    Argument(help="WAV, FLAC or Ogg recordings, or one recording as a mono file for each channel."),
]
Array = Annotated[
    str, Option(metavar="NAME|FILE", help="A preset (see `list`) or a geometry file.")
]
Unit = Annotated[str | None, Option(help="Of the geometry file, unless it says: m, cm or mm.")]
Model = Annotated[str, Option(help="A shipped or classical name, a checkpoint or a run's folder.")]
ModelClass = Annotated[str | None, Option(help="Your own class, if the checkpoint needs one.")]
Encoding = Annotated[
    str | None, Option(help="PM or FM, for a renamed file of GI-DOAEnet's authors.")
]
Channels = Annotated[str | None, Option(help="Each microphone's channel, from 0: 1-4 or 0,2,5.")]
Sources = Annotated[int | None, Option(help="The number of sources, if you know it.")]
Rotation = Annotated[float, Option(help="Degrees by which the array is turned counter-clockwise.")]
Overrides = Annotated[list[str] | None, Argument(metavar="[KEY=VALUE]...", show_default=False)]


def parse_channels(text: str | None) -> list[int] | None:
    if text is None:
        return None
    channels: list[int] = []
    for part in text.split(","):
        if not (match := re.fullmatch(r"\s*(\d{1,4})\s*(?:-\s*(\d{1,4})\s*)?", part)):
            raise InputError(f"--channels '{text}' is not understood. Write it like 1-4 or 0,2,5.")
        first, last = int(match[1]), int(match[2] or match[1])
        step = 1 if last >= first else -1
        channels += range(first, last + step, step)
    return channels


def result_json(result: "Result") -> dict[str, Any]:
    events = {"events": [event._asdict() for event in result.events]}
    return {
        "sources": [source_json(source) for source in result.sources],
        **(events if result.accdoa is not None else {}),
        "ambiguity": result.ambiguity,
        "dead_channels": result.dead_channels,
    }


def take_json(paths: list[Path]) -> dict[str, Any]:
    """`audio` is always one file's name; `files` gives the order of a recording in several."""
    files = {"files": [str(path) for path in paths]} if len(paths) > 1 else {}
    return {"audio": str(paths[0]), **files}


def source_json(source: "Source") -> dict[str, Any]:
    fields = {key: value and round(value, 3) for key, value in asdict(source).items()}
    return {**fields, "azimuth_deg": round(source.azimuth_deg, 3) % 360}
