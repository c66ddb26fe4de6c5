"""Rows of cells as text: read as spreadsheets and editors save it, and written safely."""

import csv
import io
import math
import re
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from data_modules.storage import read_text


class Row(NamedTuple):
    line: int
    cells: list[str]
    comment: bool  # the line starts with "# "; a bare # may begin a file's name or #DIV/0!


def split_rows(path: Path, delimiter: str) -> list[Row]:
    """The rows that hold something. A space as the delimiter means any white space."""
    rows = []
    for number, line in enumerate(read_text(path).splitlines(), 1):
        comment = re.match(r"\s*#+(\s|$)", line)
        line = line[comment.end() :] if comment else line
        if delimiter == " ":
            cells = line.split()
        else:
            cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
        cells = [cell.strip() for cell in cells]
        if any(cells):
            rows.append(Row(number, cells, bool(comment)))
    return rows


def to_number(cell: str) -> float | None:
    """A cell's finite value, with a decimal point or comma; None if it holds none."""
    try:
        value = float(cell.replace(",", ".").replace("\N{MINUS SIGN}", "-"))
    except ValueError:
        return None
    return value if math.isfinite(value) else None


def csv_text(rows: Iterable[Iterable[object]]) -> str:
    """Text that a spreadsheet would run as a formula gets a leading apostrophe."""

    def plain(value: object) -> object:
        formula = isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@"))
        return f"'{value}" if formula else value

    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(map(plain, row) for row in rows)
    return text.getvalue()
