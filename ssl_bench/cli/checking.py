"""The command that checks an array against its recordings."""

import json
import math
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Option

from data_modules.errors import InputError
from ssl_bench.cli import options
from ssl_bench.cli.options import parse_channels, take_json

if TYPE_CHECKING:
    from ssl_bench.array_check.report import Correction, Report

_MOST_PRINTED = 4


def check_array(
    audio: options.Audio,
    array: options.Array,
    azimuth: Annotated[
        list[float] | None,
        Option(metavar="DEG", help="Where the one talker is. Give it once for each recording."),
    ] = None,
    channels: options.Channels = None,
    unit: options.Unit = None,
    output: Annotated[
        Path | None, Option("--output", "-o", help="A new CSV file for the corrected geometry.")
    ] = None,
    as_json: Annotated[bool, Option("--json", help="Print one JSON object.")] = False,
) -> None:
    """Find wiring and geometry faults. The exit status is 1 if there are any."""
    from data_modules.arrays import load_layout
    from data_modules.channels import Selection
    from data_modules.storage import write_text
    from data_modules.takes import Take, group_files
    from ssl_bench.array_check.report import check

    layout, azimuths = load_layout(array, unit), azimuth or []
    selection = Selection(len(layout.positions), parse_channels(channels), layout.channels)
    if output and (output.exists() or output.suffix.lower() != ".csv"):
        raise InputError(f"The output '{output}' exists or is no .csv. Name a new CSV file.")
    groups = group_files(audio)
    if len(groups) < len(azimuths) and len(audio) % len(azimuths) == 0 and len(groups[0]) > 1:
        size = len(audio) // len(azimuths)  # mono files, one recording after another
        groups = [audio[start : start + size] for start in range(0, len(audio), size)]
    if len(azimuths) not in (0, len(groups)) or not all(map(math.isfinite, azimuths)):
        raise InputError(
            f"There are {len(groups)} recordings and the azimuths {azimuths}. "
            "Give --azimuth, in degrees, once for each recording and in their order."
        )
    takes = [Take(paths) for paths in groups]
    report = check(takes, layout.positions, selection, [a % 360 for a in azimuths])
    if report.corrections and selection.channels:
        chosen = ",".join(map(str, selection.channels))
        report.notes.append(f"Use the corrected geometry with --channels {chosen}.")
    if output and report.settled:
        write_text(output, _csv(report.corrections[0]))
    elif output:
        report.notes.append(f"There is no certain correction, so '{output}' was not written.")
    if as_json:
        found = {
            "recordings": [take_json(take.paths) for take in takes],
            "ok": not report.faults,
            "faults": [fault._asdict() for fault in report.faults],
            "notes": report.notes,
            "corrections": [correction._asdict() for correction in report.corrections],
            "positions_m": report.corrections[0].positions_m if report.settled else None,
        }
        print(json.dumps(found))
    else:
        _print_report(report)
    if report.faults:
        raise typer.Exit(1)


def _print_report(report: "Report") -> None:
    for line in [fault.message for fault in report.faults] or ["No fault found."]:
        print(line)
    for note in report.notes:
        print(note)
    for correction in report.corrections[:_MOST_PRINTED]:
        print(f"\n{_csv(correction)}", end="")


def _csv(correction: "Correction") -> str:
    rows = [",".join(f"{value:.6f}" for value in row) for row in correction.positions_m]
    return "\n".join([f"# The geometry if {correction.cause}", "x_m,y_m,z_m", *rows, ""])
