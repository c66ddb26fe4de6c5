"""A table's formats. In each, names that users chose stay plain text."""

import base64
import io
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import jinja2
import rich.box
import rich.table
from rich.console import Group
from rich.text import Text

from data_modules.storage import write_text
from data_modules.tables import csv_text
from ssl_bench.config.schema import Wandb

_LATEX_NAMES = {
    "\\": "textbackslash",
    "~": "textasciitilde",
    "^": "textasciicircum",
    "<": "textless",
    ">": "textgreater",
    "|": "textbar",
}


class Line(NamedTuple):
    cells: list[list[str]]  # each cell's lines of text
    faint: bool = False


class Picture(NamedTuple):
    caption: str
    figure: Any  # of matplotlib


@dataclass(frozen=True)
class Report:
    title: str
    headings: list[str]
    lines: list[Line]
    records: Sequence[dict[str, Any]]  # one for each cell, for machines
    notes: list[str]
    figures: Callable[[], Iterable[Picture]] = tuple
    empty_headings: Sequence[str] = ()  # columns that a terminal has no room for


def write_reports(report: Report, stem: Path) -> None:
    for suffix, render in {"md": markdown, "csv": as_csv, "tex": latex, "html": html}.items():
        write_text(stem.with_name(f"{stem.name}.{suffix}"), render(report))


def terminal(report: Report) -> Group:
    shown = [
        at for at, heading in enumerate(report.headings) if heading not in report.empty_headings
    ]
    table = rich.table.Table(
        title=Text(report.title), box=rich.box.HORIZONTALS, show_lines=True, padding=0
    )
    for at in shown:
        table.add_column(Text(report.headings[at]), overflow="fold")
    for line in report.lines:
        table.add_row(*(Text("\n".join(line.cells[at])) for at in shown))
    return Group(table, *map(Text, report.notes))


def markdown(report: Report) -> str:
    def plain(text: str) -> str:
        return re.sub(r"([\\`*_\[\]<>|&~$])", r"\\\1", " ".join(text.split()))

    header = [plain(heading) for heading in report.headings]
    body = [["<br>".join(map(plain, cell)) for cell in line.cells] for line in report.lines]
    table = "".join(f"| {' | '.join(row)} |\n" for row in [header, ["---"] * len(header), *body])
    notes = "".join(f"- {plain(note)}\n" for note in report.notes)
    return f"# {plain(report.title)}\n\n{table}\n{notes}"


def latex(report: Report) -> str:
    """A fragment for `\\input` that needs no package."""

    def escape(match: re.Match[str]) -> str:
        return f"\\{_LATEX_NAMES[match[0]]}{{}}" if match[0] in _LATEX_NAMES else f"\\{match[0]}"

    def plain(text: str) -> str:
        return re.sub(r"[\\~^<>|&%$#_{}]", escape, " ".join(text.split()))

    def stacked(cell: list[str]) -> str:
        inner = r" \\ ".join(f"{{{plain(text)}}}" for text in cell)
        return rf"\begin{{tabular}}[t]{{@{{}}l@{{}}}} {inner} \end{{tabular}}"

    rows = [[[heading] for heading in report.headings], *(line.cells for line in report.lines)]
    lines = [
        r"\begin{table*}\centering\tiny\setlength{\tabcolsep}{2pt}",
        rf"\caption{{{plain(report.title)}}}",
        rf"\begin{{tabular}}{{{'l' * len(rows[0])}}}\hline",
        *(" & ".join(map(stacked, row)) + r" \\ \hline" for row in rows),
        r"\end{tabular}\par\smallskip\raggedright",
        *(plain(note) for note in report.notes),
        r"\end{table*}",
    ]
    return "\n".join(lines) + "\n"


def html(report: Report) -> str:
    """One page that loads nothing else."""
    pictures = []
    for caption, figure in report.figures():
        figure.savefig(svg := io.BytesIO(), format="svg", metadata={"Date": None})
        pictures.append((caption, base64.b64encode(svg.getvalue()).decode()))
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent), autoescape=True
    )
    return templates.get_template("table.html").render(report=report, pictures=pictures)


def as_csv(report: Report) -> str:
    rows = (
        [round(v, 3) if isinstance(v, float) else v for v in record.values()]
        for record in report.records
    )
    return csv_text([list(report.records[0]), *rows])


def log_to_wandb(report: Report, settings: Wandb, stem: Path) -> None:
    import wandb

    table = wandb.Table(
        list(report.records[0]), [list(record.values()) for record in report.records]
    )
    with wandb.init(
        entity=settings.entity,
        project=settings.project,
        name=stem.name,
        dir=stem.parent,
        notes=" ".join(report.notes),
    ) as run:
        run.log({stem.name: table})
