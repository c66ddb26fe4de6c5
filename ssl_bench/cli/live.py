"""Localizing standard input as it arrives."""

import json
import math
import sys
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING, Annotated

from typer import Option

import ssl_bench
from data_modules.errors import InputError
from ssl_bench.cli import options
from ssl_bench.cli.options import parse_channels, result_json, source_json

if TYPE_CHECKING:
    from soundfile import SoundFile

    from ssl_bench.streaming import Result, Stream
    from ssl_bench.tracking import Source

_RADIUS = 8  # of the compass, in lines
_SHADES = ".:oO@"


def stream(
    array: options.Array,
    model: options.Model = "beamvote",
    rate: Annotated[
        int | None, Option(help="Of raw PCM, in hertz. Without it, input is WAV.")
    ] = None,
    format: Annotated[
        str | None, Option(help="Of raw PCM: s16le (default), s24le, s32le, f32le.")
    ] = None,
    input_channels: Annotated[
        int | None, Option(help="Of raw PCM; by default ODAS's count, or one a microphone.")
    ] = None,
    channels: options.Channels = None,
    sources: options.Sources = None,
    rotation: options.Rotation = 0.0,
    unit: options.Unit = None,
    interval: Annotated[float, Option(min=0.008, max=60, help="Seconds between reports.")] = 0.064,
    as_json: Annotated[bool, Option("--json", help="Print JSON lines even on a terminal.")] = False,
    model_class: options.ModelClass = None,
    encoding: options.Encoding = None,
) -> None:
    """Follow the talkers in WAV or raw PCM on standard input."""
    from data_modules.arrays import load_layout
    from data_modules.audio import open_pipe

    if sys.stdin.isatty():
        raise InputError(
            "Pipe audio in, as in: arecord -c 4 -r 16000 -f S16_LE | ssl-bench stream ..."
        )
    if rate is None and (format or input_channels):
        raise InputError("Raw PCM needs --rate. For WAV, leave out --format and --input-channels.")
    layout, chosen = load_layout(array, unit), parse_channels(channels)
    localizer = ssl_bench.load(model, model_class=model_class, encoding=encoding)
    input_channels = input_channels or layout.device_channels or len(layout.positions)
    raw = None if rate is None else (rate, format or "s16le", input_channels)
    with open_pipe(sys.stdin.fileno(), raw) as pipe:
        live = localizer.stream(
            pipe.samplerate, layout, channels=chosen, sources=sources, rotation_deg=rotation
        )
        show = _print_lines if as_json or not sys.stdout.isatty() else _draw_compass
        with suppress(KeyboardInterrupt):
            show(_results(live, pipe, interval))
    print(json.dumps({"final": True, **result_json(live.flush())}))


def _results(live: "Stream", pipe: "SoundFile", interval_s: float) -> Iterator["Result"]:
    from data_modules.audio import read_blocks

    results = map(live.push, read_blocks(pipe, round(interval_s * pipe.samplerate)))
    return (result for result in results if len(result.times_s))


def _as_now(result: "Result") -> list["Source"]:
    """The sources, each at its latest azimuth instead of its mean."""
    latest = {sighting.id: sighting.azimuth_deg for sighting in result.sightings}
    return [replace(source, azimuth_deg=latest[source.id]) for source in result.sources]


def _print_lines(results: Iterator["Result"]) -> None:
    for result in results:
        found = [source_json(source) for source in _as_now(result)]
        print(
            json.dumps({"time_s": round(float(result.times_s[-1]), 3), "sources": found}),
            flush=True,
        )


def _draw_compass(results: Iterator["Result"]) -> None:
    from rich.live import Live
    from rich.text import Text

    with Live(auto_refresh=False) as screen:
        for result in results:
            screen.update(Text(compass(result)), refresh=True)


def compass(result: "Result") -> str:
    """From above, 0 degrees to the right. The ring is the spectrum; digits are sources."""
    canvas = [[" "] * (4 * _RADIUS + 13) for _ in range(2 * _RADIUS + 3)]

    def put(azimuth_deg: float, radius: float, text: str) -> None:
        row = _RADIUS + 1 - round(radius * math.sin(math.radians(azimuth_deg)))
        column = (
            2 * _RADIUS
            + 6
            + round(2 * radius * math.cos(math.radians(azimuth_deg)))
            - len(text) // 2
        )
        canvas[row][column : column + len(text)] = text

    ring = result.spectrum.max(0)
    for azimuth in ring.argsort():  # the highest bin of each character is drawn last
        put(azimuth, _RADIUS, _SHADES[min(int(ring[azimuth] * 6), len(_SHADES) - 1)])
    for azimuth, beyond in ((0, 1), (90, 1), (180, 1.5), (270, 1)):
        put(azimuth, _RADIUS + beyond, str(azimuth))
    put(0, 0, "+")
    lines = [f"{result.times_s[-1]:.1f} s", result.ambiguity or ""]
    for source in _as_now(result):
        put(source.azimuth_deg, _RADIUS - 2, f"[{source.id}]")
        lines.append(
            f"[{source.id}] azimuth {source.azimuth_deg:3.0f}, confidence {source.confidence:.2f}"
        )
    return "\n".join(["".join(row).rstrip() for row in canvas] + lines)
