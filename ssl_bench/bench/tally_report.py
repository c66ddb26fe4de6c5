"""The report of a table whose columns are measures, such as Tables I to IV."""

import warnings
from collections.abc import Iterator
from functools import partial

import numpy as np

from ssl_bench.bench.complexity import time_ms
from ssl_bench.bench.reports import Line, Picture, Report
from ssl_bench.bench.results import Cell, Mean, Row, training_notes
from ssl_bench.bench.table import TableRun
from ssl_bench.bench.tallies import TASKS, USUAL_THRESHOLD
from ssl_bench.config.schema import MEASURES
from ssl_bench.hardware import device_name
from ssl_bench.metrics import Msld
from ssl_bench.metrics.intervals import resampled_totals
from ssl_bench.plots.results import Panel, lines_figure

_DEFINITIONS = {
    "he": "Scores follow He et al., to within 5 degrees; the paper's come from its own variant "
    f"(variant=paper). Precision and recall are at a threshold of {USUAL_THRESHOLD}.",
    "paper": "Scores follow the paper's own variant of He et al.'s metrics. "
    f"Precision and recall are at a threshold of {USUAL_THRESHOLD}.",
    "seld": "Scores are DCASE2021's, to within 20 degrees, in segments of 1 s.",
    "delays": "A pair's frame counts if its highest bin lies within one of a source's delay.",
}


def tally_report(run: TableRun, rows: list[Row], title: str) -> Report:
    table = run.table
    counts = ", ".join(f"{run.heading(c)} {corpus.size}" for c, corpus in run.corpora.items())
    notes = [
        _DEFINITIONS[table.variant if table.kind == "msld" else table.kind],
        f"Brackets hold bootstrap 95% intervals over the recordings, the same for all: {counts}.",
        *dict.fromkeys(note for corpus in run.corpora.values() for note in corpus.notes),
        *training_notes(rows),
        *table.notes,
    ]
    lines, records = [], []
    for column in table.columns:
        for row in rows:
            cell = row.cells[column]
            means = _means(table.kind, cell)
            published = dict(
                zip(table.published_measures, row.published.get(column, []), strict=False)
            )
            name = [row.label, row.budget, *row.marks, cell.note]
            name += [run.heading(column)] * (len(table.columns) > 1)
            texts = (_text(means.get(key), published.get(key), key) for key in table.measures)
            lines.append(Line([[*filter(None, name)], *texts], row.barely_trained))
            records += [
                {"method": row.run.experiment.name, "dataset": run.stood_in.get(column, column)}
                | {"measure": key}
                | dict(zip(("value", "low", "high"), means.get(key) or [None] * 3, strict=True))
                | {"paper": published.get(key), "training_scenes": row.training_scenes}
                | {"budget": row.budget, "label": row.label, "note": cell.note}
                | {"table_notes": " ".join(notes)}
                for key in table.measures
            ]
    headings = ["Method", *(MEASURES[table.kind][key] for key in table.measures)]
    return Report(title, headings, lines, records, notes, partial(_figures, run, rows))


def _means(kind: str, cell: Cell) -> dict[str, Mean]:
    """Those that are defined."""
    if cell.tallies is None:
        return {}
    values, spread = map(TASKS[kind].figures, (cell.tallies.sum(0), resampled_totals(cell.tallies)))
    with warnings.catch_warnings(action="ignore"):
        return {
            key: Mean(float(value), *np.nanpercentile(spread[key], [2.5, 97.5]).tolist())
            for key, value in values.items()
            if np.isfinite(value)
        }


def _text(mean: Mean | None, published: float | None, key: str) -> list[str]:
    ours = mean.text(1 if key.endswith(("_deg", "_percent")) else 2).split(" ") if mean else ["-"]
    return ours if published is None else [*ours, f"paper {published:.2f}"]


def _figures(run: TableRun, rows: list[Row]) -> Iterator[Picture]:
    column = next(iter(run.corpora))
    totals = [(row, t.sum(0)) for row in rows if (t := row.cells[column].tallies) is not None]
    if run.table.kind == "msld" and totals:
        curves = {}
        for row, total in totals:
            found = Msld.summary(total)
            curves[f"{row.label} ({row.budget})"] = found["recall"], found["precision"]
        caption = f"Fig. 4. Precision and recall as the threshold varies, on {run.heading(column)}."
        yield Picture(caption, lines_figure([Panel("Recall", "Precision", curves)]))
    studied = [t for t in totals if t[0].run.experiment.name in run.table.groups.get("depths", [])]
    if run.table.kind == "seld" and len(studied) > 1:
        yield _depth_study(run, studied)


def _depth_study(run: TableRun, studied: list[tuple[Row, np.ndarray]]) -> Picture:
    points, budgets = [], set()
    for row, total in studied:
        model = row.run.final_model()
        assert model.fixed_array is not None
        devices = dict.fromkeys(["cpu", row.run.experiment.machine.device])
        times = [time_ms(model.to(d), len(model.fixed_array), run.table.timing_s) for d in devices]
        depth = len(list(model.get_submodule("network.layers").children()))
        points.append([depth, TASKS["seld"].figures(total)["seld"], *times])
        budgets.add(row.budget)
    depths, scores, *columns = np.array(sorted(points)).T
    speeds = {device_name(d): (depths, times) for d, times in zip(devices, columns, strict=True)}
    panels = [
        Panel("Depth", "ms for 1 s of audio", speeds),
        Panel("Depth", "SELD score", {"SELD score": (depths, scores)}),
    ]
    caption = f"Fig. 6. HiFTA-net's depth, one CPU thread. Budgets: {'; '.join(sorted(budgets))}."
    return Picture(caption, lines_figure(panels))
