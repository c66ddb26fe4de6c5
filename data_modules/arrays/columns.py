"""Geometry as columns of text."""

import re
from pathlib import Path

from data_modules.arrays.layout import AXIS, UNIT, Layout, short_unit
from data_modules.documents import MAX_BYTES
from data_modules.errors import InputError
from data_modules.storage import read_text
from data_modules.tables import Row, rows_of, to_number

_MAX_LINES = 10_000
_UNIT_LINE = re.compile(rf"^[#\s]{{0,9}}units?[ \t:=,;]+({UNIT})[ \t,;]*$", re.I | re.M)


def read_columns(path: Path) -> Layout:
    text = read_text(path, MAX_BYTES)
    if text.count("\n") > _MAX_LINES:
        raise InputError(f"'{path}' has over {_MAX_LINES:,} lines. Give one for each microphone.")
    stated = _UNIT_LINE.search(text)
    layout = _read_table(path, text)
    return layout._replace(unit=short_unit(stated[1])) if stated and not layout.unit else layout


def _read_table(path: Path, text: str) -> Layout:
    # Semicolons and tabs go first, since commas between them are decimal commas.
    readings = [list(rows_of(text, delimiter, f"'{path}'")) for delimiter in ";\t,| "]
    for rows in readings:
        for at, row in enumerate(rows):
            axes = {
                match[1].lower(): (column, match[2] and short_unit(match[2]))
                for column, cell in enumerate(row.cells)
                if (match := AXIS.fullmatch(cell))
            }
            # NumPy writes its header as a comment; one with other words in it is just a comment.
            if "x" in axes and "y" in axes and (not row.comment or len(axes) == len(row.cells)):
                body = [row for row in rows[at + 1 :] if not row.comment]
                if not row.comment or (body and _is_position(body[0])):
                    return _below_header(path, row, axes, body)
    for reading in readings:
        rows = [row for row in reading if not row.comment]
        numeric = [at for at, row in enumerate(rows) if _is_position(row)]
        if numeric:
            return Layout(_without_header(path, rows, numeric[0]))
    raise InputError(
        f"'{path}' holds no coordinates. Write one line for each microphone, under a header x,y,z."
    )


def _below_header(
    path: Path, header: Row, axes: dict[str, tuple[int, str]], rows: list[Row]
) -> Layout:
    units = {unit for _, unit in axes.values() if unit}
    below = [_cell(rows[0], column).strip("()[]") for column, _ in axes.values()] if rows else [""]
    if all(re.fullmatch(UNIT, cell, re.I) for cell in below):  # a row of units
        units, rows = units | set(map(short_unit, below)), rows[1:]
    if len(units) > 1:
        raise InputError(f"'{path}', line {header.line}: the columns differ in unit. Use one.")
    for column, cell in enumerate(header.cells):
        if re.match(r"[xyz][\s_(\[]", cell.lower()) and not AXIS.fullmatch(cell):
            raise InputError(
                f"'{path}', line {header.line}: column {column + 1}, '{cell}', is not understood. "
                "Name it like x, x_m, x_cm or x_mm."
            )
    columns = [axes[axis][0] for axis in "xyz" if axis in axes]
    positions = [_coordinates(path, row, columns, len(header.cells)) for row in rows]
    return Layout(positions, next(iter(units), None), _channel_order(header, rows))


def _channel_order(header: Row, rows: list[Row]) -> list[int] | None:
    """Each row's channel, if a column numbers them all and the rows were sorted another way."""
    for column, name in enumerate(header.cells):
        if name.lower() in ("channel", "ch"):
            numbers = [to_number(_cell(row, column)) for row in rows]
            whole = [int(number) for number in numbers if number is not None]
            if numbers != sorted(whole) and len(whole) == len(rows) and _counts(sorted(whole)):
                return [number - min(whole) for number in whole]
    return None


def _counts(numbers: list[float] | list[int]) -> bool:
    return numbers in (list(range(len(numbers))), list(range(1, len(numbers) + 1)))


def _without_header(path: Path, rows: list[Row], first: int) -> list[list[float]]:
    width = sum(map(bool, rows[first].cells))
    if width > 3:
        raise InputError(
            f"'{path}', line {rows[first].line}: {width} numbers, where x, y and z were expected. "
            "Give one line for each microphone, under a header that names the x, y and z columns."
        )
    # Lines above the first position are titles, unless they are themselves mistyped positions.
    body = [
        row
        for at, row in enumerate(rows)
        if at >= first or any(to_number(cell) is not None for cell in row.cells)
    ]
    start = min(next(column for column, cell in enumerate(row.cells) if cell) for row in body)
    columns = list(range(start, start + width))
    positions = [_coordinates(path, row, columns, start + width) for row in body]
    numbered = len(positions) > 2 and _counts([position[0] for position in positions])
    if numbered and len({tuple(position[1:]) for position in positions}) > 2:
        raise InputError(
            f"'{path}': the first column seems to number the microphones. "
            "Add a header that names the x, y and z columns."
        )
    return positions


def _cell(row: Row, column: int) -> str:
    return row.cells[column] if column < len(row.cells) else ""


def _is_position(row: Row) -> bool:
    filled = [cell for cell in row.cells if cell]
    return len(filled) > 1 and all(to_number(cell) is not None for cell in filled)


def _coordinates(path: Path, row: Row, columns: list[int], width: int) -> list[float]:
    values = [value for column in columns if (value := to_number(_cell(row, column))) is not None]
    if len(values) < len(columns) or any(row.cells[width:]):
        raise InputError(
            f"'{path}', line {row.line}: expected {len(columns)} coordinates in {width} cells, "
            f"found {row.cells}. Correct the line, or start it with '# ' to leave it out."
        )
    return values
