"""Commands for your own array."""

import json
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Option

import ssl_bench
from data_modules.errors import InputError
from ssl_bench.cli import options
from ssl_bench.cli.options import parse_channels, result_json, take_json

if TYPE_CHECKING:
    from ssl_bench.streaming import Result


def localize(
    audio: options.Audio,
    array: options.Array,
    model: options.Model = "beamvote",
    channels: options.Channels = None,
    sources: options.Sources = None,
    rotation: options.Rotation = 0.0,
    unit: options.Unit = None,
    as_json: Annotated[bool, Option("--json", help="One JSON object for each file.")] = False,
    plot: Annotated[Path | None, Option(help="Draw spectra and tracks to this picture.")] = None,
    model_class: options.ModelClass = None,
    encoding: options.Encoding = None,
) -> None:
    """Find the talkers in recordings."""
    from data_modules.arrays import load_layout
    from data_modules.channels import Selection
    from data_modules.takes import group_files

    layout, chosen = load_layout(array, unit), parse_channels(channels)
    Selection(len(layout.positions), chosen, layout.channels)
    localizer = ssl_bench.load(model, model_class=model_class, encoding=encoding)
    localizer.setup(layout.positions, "m")
    if plot:
        from ssl_bench.plots import tracks

        tracks.check_picture_path(plot)
    drawn, refused = [], False
    for paths in group_files(audio):
        try:
            result = localizer.localize(
                paths, array=layout, channels=chosen, sources=sources, rotation_deg=rotation
            )
        except InputError as error:  # one bad file must not cost the others their results
            print(f"Error: {error}", file=sys.stderr)
            refused = True
            continue
        if as_json:
            print(json.dumps(take_json(paths) | result_json(result)), flush=True)
        else:
            _print_table(" + ".join(map(str, paths)), result)
        if plot:
            drawn.append((paths[0].name, result))
    if plot and drawn:
        tracks.plot_results(drawn, plot)
    if refused:
        raise typer.Exit(2)


def _print_table(name: str, result: "Result") -> None:
    print(f"{name}: {len(result.sources) or 'no'} source{'s' * (len(result.sources) != 1)}")
    if result.sources:
        print("  id  azimuth_deg  elevation_deg   start_s     end_s  confidence")
    for source in result.sources:
        elevation = "-" if source.elevation_deg is None else f"{source.elevation_deg:.0f}"
        print(
            f"{source.id:4} {round(source.azimuth_deg, 1) % 360:12.1f} {elevation:>14} "
            f"{source.start_s:9.2f} {source.end_s:9.2f} {source.confidence:11.2f}"
        )
    for event in result.events:
        print(
            f"  {event.label} at {event.azimuth_deg:.0f} degrees, "
            f"from {event.start_s:.1f} to {event.end_s:.1f} s"
        )
    if result.dead_channels:
        print(f"  Dead channels, left out: {', '.join(map(str, result.dead_channels))}.")
    if result.ambiguity and result.sources:
        print(f"  {result.ambiguity}")


def export(
    array: options.Array,
    model: options.Model = "beamvote",
    output: Annotated[
        Path | None, Option("--output", "-o", help="By default MODEL-ARRAY.onnx.")
    ] = None,
    frames: Annotated[int, Option(help="Frames a call: more are faster, fewer are sooner.")] = 1,
    unit: options.Unit = None,
    model_class: options.ModelClass = None,
    encoding: options.Encoding = None,
) -> None:
    """Write an ONNX graph with explicit state, for one array."""
    from data_modules.arrays import load_array
    from ssl_bench.export import export_onnx

    output = output or Path(f"{Path(model).stem}-{Path(array).stem}.onnx")
    if output.suffix.lower() != ".onnx":
        raise InputError(f"The output '{output}' must end in .onnx.")
    localizer = ssl_bench.load(model, model_class=model_class, encoding=encoding)
    export_onnx(localizer, load_array(array, unit), output, frames)
    print(output)
