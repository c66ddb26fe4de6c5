"""Figures 4 to 9 of the GI-DOAEnet paper, drawn from a table's own rows."""

from collections.abc import Iterator, Sequence
from functools import partial
from importlib.metadata import version

import numpy as np

from data_modules.audio import SAMPLE_RATE
from data_modules.example import Truth
from data_modules.storage import cached_json
from ssl_bench.bench.complexity import giga_macs
from ssl_bench.bench.curves import progress_panels, validation_curve
from ssl_bench.bench.reports import Picture
from ssl_bench.bench.results import Row
from ssl_bench.bench.scoring import Score, frames_of
from ssl_bench.bench.table import TableRun
from ssl_bench.labels import FrameLabels, frame_labels, talker_beams
from ssl_bench.localizer import Localizer
from ssl_bench.metrics.doa import LABEL_TIMING
from ssl_bench.models import SpectrumModel
from ssl_bench.plots.results import Bar, Panel, bars_figure, lines_figure, violins_figure
from ssl_bench.plots.spectra import spectra_figure

_CHANNELS = range(4, 13)
_BINS = 10
_SHOWN_S = 4.0
_ORACLE_BEAMWIDTH_DEG = 2.5
_CONDITIONS = {"snr_db": "SNR (dB)", "rt60_s": "RT60 (s)", "channels": "Channels"}
_METRICS = {"mae_deg": "MAE (degrees)", "acc10_percent": "ACC10 (%)"}


def table_figures(run: TableRun, rows: list[Row]) -> Iterator[Picture]:
    """A figure for which the table has nothing to show is left out."""
    yield _overview(run, rows)
    column = "dynamic" if "dynamic" in run.corpora else list(run.corpora)[-1]
    heading, scored = run.heading(column), [row for row in rows if row.cells[column].scores]
    # With many rows, lines are drawn for the featured ones and for the user's own.
    packaged = {name for group in run.table.groups.values() for name in group} - set(
        run.table.featured
    )
    few = [row for row in scored if row.run.experiment.name not in packaged]
    few = few if few and len(scored) > len(run.table.featured) else scored

    if scored:
        errors = {
            row.label: [score.mae_deg for score in row.cells[column].scores] for row in scored
        }
        yield Picture(
            f"Fig. 4. Errors on {heading}. Solid line: median. Dashed: mean.",
            violins_figure(errors),
        )
        yield from _spectra(run, few, "locata" if "locata" in run.corpora else column)
    if curves := {
        row.label: validation_curve(row.run.folder, "val/loss") for row in rows if row.run.trains
    }:
        recipe = max(
            (row.run.experiment.training for row in rows if row.run.trains),
            key=lambda r: len(r.stages),
        )
        edges = [
            min(start, recipe.epochs) + 0.5
            for start in (*recipe.stage_starts[: len(recipe.stages)], recipe.epochs)
        ]
        panel = Panel("Epoch", "Validation loss", curves, "y", edges)
        yield Picture(
            "Fig. 6. Validation loss. The shading marks the geometry stages.", lines_figure([panel])
        )
    yield from _progress(rows)
    if not scored:
        return
    panels = [
        Panel(x_label, y_label, {row.label: _binned(row.cells[column].scores, x, y) for row in few})
        for y, y_label in _METRICS.items()
        for x, x_label in _CONDITIONS.items()
        if np.isfinite(getattr(few[0].cells[column].scores[0], x))
    ]
    yield Picture(f"Fig. 7. {heading}, by condition.", lines_figure(panels))
    yield from _costs(few, column, heading)


def _overview(run: TableRun, rows: list[Row]) -> Picture:
    bars = {
        run.heading(column): [
            Bar(
                row.label,
                row.cells[column].mae_deg,
                row.published.get(column, [None])[0],
                row.barely_trained,
            )
            for row in rows
        ]
        for column in run.corpora
    }
    return Picture(
        "Lines: 95% intervals. Diamonds: the paper's figures. Grey: barely trained.",
        bars_figure(bars),
    )


def _spectra(run: TableRun, rows: list[Row], column: str) -> Iterator[Picture]:
    recording = run.corpora[column].recording(0)
    if not isinstance(truth := recording.truth(), Truth):
        return
    start = max(0, int(truth.voiced.any(0).argmax()) - SAMPLE_RATE) / SAMPLE_RATE

    def shown(times_s: np.ndarray) -> np.ndarray:
        return (start <= times_s) & (times_s <= start + _SHOWN_S)

    labels = frame_labels(truth, LABEL_TIMING)
    within = shown(LABEL_TIMING.times_s(labels.active.shape[1]))
    panels = {
        "Oracle": talker_beams(
            FrameLabels(*(part[:, within] for part in labels)), _ORACLE_BEAMWIDTH_DEG
        )
        .amax(0)
        .numpy()
    }
    for row in rows:
        if row.cells[column].scores:
            pieces = []
            for frames in frames_of(Localizer(row.run.final_model()), recording):
                pieces.append(frames.spectrum[shown(frames.times_s)])
                if (frames.times_s > start + _SHOWN_S).any():
                    break
            panels[row.label] = np.concatenate(pieces)
    caption = (
        f"Fig. 5. Spatial spectra of utterance {recording.name} of {run.heading(column)}, "
        f"from {start:.1f} s."
    )
    yield Picture(caption, spectra_figure(panels, within.sum() * LABEL_TIMING.hop / SAMPLE_RATE))


def _progress(rows: list[Row]) -> Iterator[Picture]:
    """Stored weights carry their own curves."""
    abouts = {
        row.label: {"curve_mae_deg": validation_curve(row.run.folder, "val/mae_deg")[1]} | row.about
        for row in rows
        if "core_hours" in row.about or not row.barely_trained
    }
    if panels := progress_panels(abouts):
        yield Picture(
            "Error on each run's own validation scenes, as it trained.", lines_figure(panels)
        )


def _binned(scores: Sequence[Score], x: str, y: str) -> tuple[list[float], list[float]]:
    """Means of x and y in each of ten equal bins of x, or for each number of channels."""
    xs, ys = (np.array([getattr(score, name) for score in scores]) for name in (x, y))
    bins = (
        xs if x == "channels" else np.digitize(xs, np.linspace(xs.min(), xs.max(), _BINS + 1)[1:-1])
    )
    groups = [bins == value for value in np.unique(bins)]
    return [xs[group].mean() for group in groups], [ys[group].mean() for group in groups]


def _costs(rows: list[Row], column: str, heading: str) -> Iterator[Picture]:
    by_channels, against_error = {}, {}
    for row in rows:
        model = row.run.initial
        if model.fixed_array is None and model.max_channels >= _CHANNELS[-1]:
            path = row.run.folder / f"gmacs-{version('ssl-bench')}.json"
            costs = cached_json(path, partial(_cost_curve, model))
            by_channels[row.label] = (list(_CHANNELS), costs)
            channels, errors = _binned(row.cells[column].scores, "channels", "mae_deg")
            against_error[row.label] = (
                np.interp(channels, _CHANNELS, costs, np.nan, np.nan),
                errors,
            )
    if by_channels:
        cost = "GMAC a second of audio"
        yield Picture(
            "Fig. 8. Cost by number of channels.",
            lines_figure([Panel("Channels", cost, by_channels, "y")]),
        )
        if any(np.isfinite(costs).any() for costs, _ in against_error.values()):
            caption = (
                f"Fig. 9. Error on {heading} against cost, "
                "with a point for each number of channels."
            )
            yield Picture(caption, lines_figure([Panel(cost, "MAE (degrees)", against_error, "x")]))


def _cost_curve(model: SpectrumModel) -> list[float]:
    return [giga_macs(model, count) for count in _CHANNELS]
