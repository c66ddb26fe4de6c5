"""A table's formats. In each, names that users chose stay plain text."""

import base64
import csv
import io
import re
from pathlib import Path

import jinja2
import rich.box
import rich.table
from rich.console import Group
from rich.text import Text

from data_modules.storage import write_text
from ssl_bench.bench.results import Results, Row
from ssl_bench.plots import error_bars_svg

Lines = list[str]

_CSV_COLUMNS = (
    "method dataset mae_deg acc10_percent mae_low_deg mae_high_deg acc10_low_percent "
    "acc10_high_percent training_scenes budget paper_mae_deg paper_acc10_percent test_scenes "
    "label note table_notes"
).split()
_LATEX_NAMES = {
    "\\": "textbackslash",
    "~": "textasciitilde",
    "^": "textasciicircum",
    "<": "textless",
    ">": "textgreater",
    "|": "textbar",
}


def write_reports(results: Results, folder: Path) -> None:
    formats = {"md": markdown, "csv": as_csv, "tex": latex, "html": html}
    for suffix, render in formats.items():
        write_text(folder / f"{results.name}.{suffix}", render(results))


def terminal(results: Results) -> Group:
    table = rich.table.Table(
        title=Text(results.title), box=rich.box.HORIZONTALS, show_lines=True, padding=0
    )
    for heading in _headings(results):
        table.add_column(Text(heading), overflow="fold")
    for row in _grid(results):
        table.add_row(*(Text("\n".join(lines)) for lines in row))
    return Group(table, *map(Text, results.notes))


def markdown(results: Results) -> str:
    def plain(text: str) -> str:
        return re.sub(r"([\\`*_\[\]<>|&~$])", r"\\\1", " ".join(text.split()))

    header = [plain(heading) for heading in _headings(results)]
    body = [["<br>".join(map(plain, lines)) for lines in row] for row in _grid(results)]
    table = "".join(f"| {' | '.join(row)} |\n" for row in [header, ["---"] * len(header), *body])
    notes = "".join(f"- {plain(note)}\n" for note in results.notes)
    return f"# {plain(results.title)}\n\n{table}\n{notes}"


def latex(results: Results) -> str:
    """A fragment for `\\input` that needs no package."""

    def plain(text: str) -> str:
        def escape(match: re.Match[str]) -> str:
            return (
                f"\\{_LATEX_NAMES[match[0]]}{{}}" if match[0] in _LATEX_NAMES else f"\\{match[0]}"
            )

        return re.sub(r"[\\~^<>|&%$#_{}]", escape, " ".join(text.split()))

    def stacked(lines: Lines) -> str:
        inner = r" \\ ".join(f"{{{plain(line)}}}" for line in lines)
        return rf"\begin{{tabular}}[t]{{@{{}}l@{{}}}} {inner} \end{{tabular}}"

    rows = [[[heading] for heading in _headings(results)], *_grid(results)]
    lines = [
        r"\begin{table*}\centering\footnotesize",
        rf"\caption{{{plain(results.title)}}}",
        rf"\begin{{tabular}}{{{'l' * len(rows[0])}}}\hline",
        *(" & ".join(map(stacked, row)) + r" \\ \hline" for row in rows),
        r"\end{tabular}\par\smallskip\raggedright",
        *(plain(note) for note in results.notes),
        r"\end{table*}",
    ]
    return "\n".join(lines) + "\n"


def html(results: Results) -> str:
    """One page that loads nothing else."""
    bars = {
        heading: [
            (
                row.label,
                row.cells[column].mae_deg,
                row.published.get(column, [None])[0],
                row.barely_trained,
            )
            for row in results.rows
        ]
        for column, heading in results.headings.items()
    }
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent), autoescape=True
    )
    return templates.get_template("table.html").render(
        results=results,
        headings=_headings(results),
        rows=zip(results.rows, _grid(results), strict=True),
        chart=base64.b64encode(error_bars_svg(bars)).decode(),
    )


def as_csv(results: Results) -> str:
    """One line for each cell."""

    def plain(value: object) -> object:
        if isinstance(value, str):  # a spreadsheet would run these as formulas
            return f"'{value}" if value.lstrip().startswith(("=", "+", "-", "@")) else value
        return round(value, 3) if isinstance(value, float) else value

    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(_CSV_COLUMNS)
    for row in results.rows:
        for column, cell in row.cells.items():
            mae, acc = cell.mae_deg or (None,) * 3, cell.acc10_percent or (None,) * 3
            figures = [mae[0], acc[0], *mae[1:], *acc[1:], row.training_scenes, row.budget]
            context = [cell.scenes, row.label, cell.note, " ".join(results.notes[1:])]
            published = row.published.get(column, [None, None])
            writer.writerow(map(plain, [row.name, column, *figures, *published, *context]))
    return text.getvalue()


def _headings(results: Results) -> list[str]:
    return ["Method", *results.headings.values()]


def _grid(results: Results) -> list[list[Lines]]:
    return [
        [[row.label, row.budget], *(_lines(row, column) for column in row.cells)]
        for row in results.rows
    ]


def _lines(row: Row, column: str) -> Lines:
    cell = row.cells[column]
    figures = [figure for figure in (cell.mae_deg, cell.acc10_percent) if figure]
    lines = [f"{figure.mean:.1f} ({figure.low:.1f}-{figure.high:.1f})" for figure in figures] or [
        "-"
    ]
    if published := row.published.get(column):
        lines.append("paper {:.2f}/{:.2f}".format(*published))
    return [*lines, cell.note] if cell.note else lines
