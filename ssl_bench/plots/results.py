"""Charts of a table's results. Labels are users' text, and are never parsed as mathematics."""

from collections.abc import Mapping, Sequence
from itertools import cycle, pairwise
from typing import NamedTuple

import numpy as np
from matplotlib import colormaps
from matplotlib.figure import Figure
from matplotlib.ticker import LogFormatter
from numpy.typing import ArrayLike

_ACROSS = 3
_STAGE_COLOURS = ("#eeeeee", "#ece3f5", "#fbf6dc")


class Bar(NamedTuple):
    label: str
    mae_deg: tuple[float, float, float] | None  # with its interval
    published_deg: float | None
    faint: bool


class Panel(NamedTuple):
    x_label: str
    y_label: str
    lines: Mapping[str, tuple[ArrayLike, ArrayLike]]
    log: str = ""  # the axes that are logarithmic: "x", "y" or both
    stages: Sequence[float] = ()  # the edges of shaded stretches


def bars_figure(columns: Mapping[str, Sequence[Bar]]) -> Figure:
    rows = len(next(iter(columns.values())))
    figure = Figure((10, 0.9 + 0.28 * rows), layout="constrained")
    panels = figure.subplots(1, len(columns), sharex=True, sharey=True, squeeze=False)[0]
    for axes, (heading, bars) in zip(panels, columns.items(), strict=True):
        for place, bar in enumerate(bars):
            if bar.mae_deg:
                axes.barh(place, bar.mae_deg[0], color="#c5cbd3" if bar.faint else "#5b9bd5")
                axes.plot(bar.mae_deg[1:], [place, place], color="black", linewidth=1)
            if bar.published_deg is not None:
                axes.plot(bar.published_deg, place, "D", color="#c0392b", markersize=4)
        axes.set_title(heading, size="medium", parse_math=False)
        axes.set_yticks(range(rows), [bar.label for bar in bars], parse_math=False)
        axes.set_ylim(rows - 0.5, -0.5)
    figure.supxlabel("MAE (degrees)", size="medium")
    return figure


def violins_figure(errors_deg: Mapping[str, Sequence[float]]) -> Figure:
    figure = Figure((10, 0.8 + 0.4 * len(errors_deg)), layout="constrained")
    axes, samples = (
        figure.add_subplot(xlabel="MAE of an utterance (degrees)"),
        list(errors_deg.values()),
    )
    axes.violinplot(samples, orientation="horizontal", showextrema=False, widths=0.9)
    axes.boxplot(
        samples,
        orientation="horizontal",
        widths=0.3,
        showmeans=True,
        meanline=True,
        showfliers=False,
    )
    axes.set_yticks(range(1, len(samples) + 1), errors_deg, parse_math=False)
    axes.invert_yaxis()
    return figure


def lines_figure(panels: Sequence[Panel]) -> Figure:
    """The panels share one legend."""
    labels = list(dict.fromkeys(label for panel in panels for label in panel.lines))
    across, down = min(len(panels), _ACROSS), -(-len(panels) // _ACROSS)
    figure = Figure((10, 0.6 + 2.8 * down + 0.11 * len(labels)), layout="constrained")
    handles = {}
    for place, panel in enumerate(panels, 1):
        scales = {f"{axis}scale": "log" for axis in panel.log}
        axes = figure.add_subplot(
            down, across, place, xlabel=panel.x_label, ylabel=panel.y_label, **scales
        )
        for axis in (getattr(axes, f"{name}axis") for name in panel.log):
            axis.set_major_formatter("{x:g}")
            axis.set_minor_formatter(LogFormatter(minor_thresholds=(2, 0.5)))
        for colour, (start, end) in zip(cycle(_STAGE_COLOURS), pairwise(panel.stages)):
            axes.axvspan(start, end, color=colour, linewidth=0)
        for label, (x, y) in panel.lines.items():
            turn, colour_index = divmod(labels.index(label), 10)
            style = ("-", "--", ":", "-.")[turn % 4]
            (handles[label],) = axes.plot(
                np.asarray(x),
                np.asarray(y),
                style,
                marker=".",
                color=colormaps["tab10"](colour_index),
            )
    legend = figure.legend(
        handles.values(), handles, loc="outside lower center", ncols=2, fontsize="small"
    )
    for text in legend.get_texts():
        text.set_parse_math(False)
    return figure
