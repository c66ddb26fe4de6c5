"""Spectra of one recording, side by side."""

from collections.abc import Mapping

import numpy as np
from matplotlib.figure import Figure

_ACROSS = 3


def spectra_figure(panels: Mapping[str, np.ndarray], duration_s: float) -> Figure:
    """Each `[frames, 360]` is drawn to its own scale."""
    across, down = min(len(panels), _ACROSS), -(-len(panels) // _ACROSS)
    figure = Figure((3.4 * across, 0.3 + 2.2 * down), layout="constrained")
    for place, (title, spectrum) in enumerate(panels.items(), 1):
        axes = figure.add_subplot(down, across, place, yticks=range(0, 361, 90))
        axes.imshow(
            spectrum.T, cmap="magma", origin="lower", aspect="auto", extent=(0, duration_s, 0, 360)
        )
        axes.set_title(title, size="medium", parse_math=False)
    figure.supxlabel("Time (s)", size="medium")
    figure.supylabel("Azimuth (degrees)", size="medium")
    return figure
