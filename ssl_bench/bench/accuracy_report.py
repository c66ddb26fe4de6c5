"""The report of a table of errors, such as Table V."""

from functools import partial

from ssl_bench.bench.figures import table_figures
from ssl_bench.bench.reports import Line, Report
from ssl_bench.bench.results import Row, folding_note, training_notes
from ssl_bench.bench.table import TableRun
from ssl_bench.decoding import PICKERS

_LEGEND = (
    "Each cell gives MAE in degrees, then ACC10 in percent, with bootstrap 95% intervals over "
    "utterances, and then the paper's MAE/ACC10. The number of talkers is given."
)


def accuracy_report(run: TableRun, rows: list[Row], title: str) -> Report:
    notes = _notes(run, rows)
    return Report(
        title,
        headings=["Method", *map(run.heading, run.table.columns)],
        lines=[
            Line(
                [
                    [row.label, row.budget, *row.marks],
                    *(_text(row, column) for column in row.cells),
                ],
                row.barely_trained,
            )
            for row in rows
        ],
        records=[
            _record(row, column, run.stood_in.get(column, column), notes)
            for row in rows
            for column in row.cells
        ],
        notes=[_LEGEND, *notes],
        figures=partial(table_figures, run, rows),
        empty_headings=list(map(run.heading, run.missing)),
    )


def _text(row: Row, column: str) -> list[str]:
    cell = row.cells[column]
    lines = [str(mean) for mean in (cell.mae_deg, cell.acc10_percent) if mean] or ["-"]
    if published := row.published.get(column):
        lines.append("paper {:.2f}/{:.2f}".format(*published))
    return [*lines, cell.note] if cell.note else lines


def _record(row: Row, column: str, dataset: str, notes: list[str]) -> dict[str, object]:
    cell = row.cells[column]
    mae, acc = cell.mae_deg or (None,) * 3, cell.acc10_percent or (None,) * 3
    published = row.published.get(column) or (None, None)
    return {
        "method": row.run.experiment.name,
        "dataset": dataset,
        "mae_deg": mae[0],
        "acc10_percent": acc[0],
        "mae_low_deg": mae[1],
        "mae_high_deg": mae[2],
        "acc10_low_percent": acc[1],
        "acc10_high_percent": acc[2],
        "training_scenes": row.training_scenes,
        "budget": row.budget,
        "paper_mae_deg": published[0],
        "paper_acc10_percent": published[1],
        "utterances": len(cell.scores),
        "label": row.label,
        "note": "; ".join(filter(None, [*row.marks, cell.note])),
        "table_notes": " ".join(notes),
    }


def _notes(run: TableRun, rows: list[Row]) -> list[str]:
    counts = ", ".join(
        f"{run.heading(column)} {corpus.size}" for column, corpus in run.corpora.items()
    )
    notes = [
        f"Utterances, the same for every row: {counts}. Peak picker: {PICKERS[run.table.picker]}."
    ]
    for column, corpus in run.corpora.items():
        fullest = max((row.cells[column].scores for row in rows), key=len)
        notes += [*corpus.notes, *folding_note(run.heading(column), fullest)]
    if run.missing:
        notes.append(
            "Empty, since their corpora were not found: "
            f"{', '.join(map(run.heading, run.missing))}."
        )
    return [*dict.fromkeys(notes), *training_notes(rows), *run.table.notes]
