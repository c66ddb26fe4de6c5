"""Commands for your own array."""

import json
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

import ssl_bench
from data_modules.errors import InputError
from ssl_bench.cli import options
from ssl_bench.cli.options import parse_channels, source_json

if TYPE_CHECKING:
    from ssl_bench.streaming import Result


def localize(
    audio: Annotated[list[Path], Argument(help="WAV, FLAC or Ogg files, at any rate.")],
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
    from data_modules.arrays import load_array

    mics, chosen = load_array(array, unit), parse_channels(channels)
    localizer = ssl_bench.load(model, model_class=model_class, encoding=encoding)
    localizer.setup(mics, "m")
    if plot:
        from ssl_bench.plots import tracks

        tracks.check_picture_path(plot)
    drawn, refused = [], False
    for path in audio:
        try:
            result = localizer.localize(
                path, array=mics, channels=chosen, sources=sources, rotation_deg=rotation, unit="m"
            )
        except InputError as error:  # one bad file must not cost the others their results
            print(f"Error: {error}", file=sys.stderr)
            refused = True
            continue
        if as_json:
            found = [source_json(source) for source in result.sources]
            print(
                json.dumps({"audio": str(path), "sources": found, "ambiguity": result.ambiguity}),
                flush=True,
            )
        else:
            _print_table(path, result)
        if plot:
            drawn.append((path.name, result))
    if plot and drawn:
        tracks.plot_results(drawn, plot)
    if refused:
        raise typer.Exit(2)


def _print_table(path: Path, result: "Result") -> None:
    print(f"{path}: {len(result.sources) or 'no'} source{'s' * (len(result.sources) != 1)}")
    if result.sources:
        print("  id  azimuth_deg  elevation_deg   start_s     end_s  confidence")
    for source in result.sources:
        elevation = "-" if source.elevation_deg is None else f"{source.elevation_deg:.0f}"
        print(
            f"{source.id:4} {round(source.azimuth_deg, 1) % 360:12.1f} {elevation:>14} "
            f"{source.start_s:9.2f} {source.end_s:9.2f} {source.confidence:11.2f}"
        )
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
