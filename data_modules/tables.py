"""Rows of cells as text: read as spreadsheets and editors save it, and written safely."""

import csv
import io
import math
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from data_modules.errors import InputError
from data_modules.storage import read_text


class Row(NamedTuple):
    line: int
    cells: list[str]
    comment: bool  # the line starts with "# "; a bare # may begin a file's name or #DIV/0!


def split_rows(path: Path, delimiter: str) -> list[Row]:
    return list(rows_of(read_text(path), delimiter, f"'{path}'"))


def rows_of(text: str, delimiter: str, what: str) -> Iterator[Row]:
    """The rows that hold something. A space as the delimiter means any white space."""
    lines, comments = text.split("\n"), set()

    def uncommented() -> Iterator[str]:
        for number, line in enumerate(lines, 1):
            if comment := re.match(r"\s*#+(\s|$)", line):
                comments.add(number)
                line = line[comment.end() :].replace('"', "")
            yield line + "\n"

    # A quoted cell may run over several lines, as a spreadsheet writes a note with a line break.
    reader = csv.reader(uncommented(), delimiter=delimiter, skipinitialspace=True)
    first = 1
    try:
        for cells in map(str.split, uncommented()) if delimiter == " " else reader:
            last = first if delimiter == " " else reader.line_num
            if last > first and sum(line.count('"') for line in lines[first - 1 : last]) % 2:
                raise csv.Error("a quotation mark is not closed")
            if any(cells := [cell.strip() for cell in cells]):
                yield Row(first, cells, first in comments)
            first = last + 1
    except csv.Error as error:
        raise InputError(f"{what}, line {first}: {error}. Correct the line.") from None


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
