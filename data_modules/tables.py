"""Rows of cells from text, as spreadsheets and editors save it."""

import csv
import math
from pathlib import Path
from typing import NamedTuple

from data_modules.storage import read_text


class Row(NamedTuple):
    line: int
    cells: list[str]


def split_rows(path: Path, delimiter: str) -> list[Row]:
    """The rows that hold something, without `#` comment lines. A space means any white space."""
    rows = []
    for number, line in enumerate(read_text(path).splitlines(), 1):
        if delimiter == " ":
            cells = line.split()
        else:
            cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
        cells = [cell.strip() for cell in cells]
        if any(cells) and not cells[0].startswith("#"):
            rows.append(Row(number, cells))
    return rows


def to_number(cell: str) -> float | None:
    """A cell's finite value, with a decimal point or comma; None if it holds none."""
    try:
        value = float(cell.replace(",", ".").replace("\N{MINUS SIGN}", "-"))
    except ValueError:
        return None
    return value if math.isfinite(value) else None
