"""The picture that `localize --plot` draws."""

from pathlib import Path

import numpy as np
from matplotlib.backend_bases import FigureCanvasBase
from matplotlib.figure import Figure

from data_modules.errors import InputError, unknown
from data_modules.storage import atomic
from ssl_bench.streaming import Result

_MOST_COLUMNS = 2000


def check_picture_path(path: Path) -> None:
    formats = FigureCanvasBase.get_supported_filetypes()
    if (suffix := path.suffix.lower().removeprefix(".")) not in formats:
        raise unknown("picture format", suffix, formats)
    if path.is_dir():
        raise InputError(f"'{path}' is a folder. Name a file, such as plot.png.")


def plot_results(results: list[tuple[str, Result]], path: Path) -> None:
    """For each named result, its spectrum over time with the sources' tracks."""
    figure = Figure((10, 0.4 + 3.4 * len(results)), layout="constrained")
    for axes, (name, result) in zip(
        figure.subplots(len(results), squeeze=False)[:, 0], results, strict=True
    ):
        axes.set(
            xlabel="Time (s)", ylabel="Azimuth (degrees)", yticks=range(0, 361, 45), ylim=(0, 360)
        )
        axes.set_title(name, parse_math=False)
        if not len(result.times_s):
            continue
        starts = np.arange(0, len(result.times_s), -(-len(result.times_s) // _MOST_COLUMNS))
        image = axes.imshow(
            np.maximum.reduceat(result.spectrum, starts).T,
            cmap="Greys",
            vmin=0,
            vmax=max(float(result.spectrum.max()), 0.1),
            origin="lower",
            aspect="auto",
            extent=(0, float(result.times_s[-1]), -0.5, 359.5),
        )
        figure.colorbar(image, label="Score", pad=0.01)
        for source in result.sources:
            track = [(s.time_s, s.azimuth_deg) for s in result.sightings if s.id == source.id]
            # A source that only the given count brought out has no track, just a direction.
            points = track or [(time, source.azimuth_deg) for time in result.times_s[starts]]
            label = f"Source {source.id}, {source.azimuth_deg:.0f}\N{DEGREE SIGN}"
            axes.plot(*zip(*points, strict=True), ".", markersize=2, label=label, rasterized=True)
        if result.sources:
            axes.legend(markerscale=5, fontsize="small", loc="upper right")
    with atomic(path) as scratch:
        figure.savefig(scratch, dpi=110)
