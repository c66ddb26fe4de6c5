"""Geometry files: columns of text, JSON or YAML."""

import json
import re
from pathlib import Path
from typing import Any

import yaml

from data_modules.errors import InputError
from data_modules.storage import read_text
from data_modules.tables import Row, split_rows, to_number

METRES_PER_UNIT = {"m": 1.0, "cm": 0.01, "mm": 0.001}

_AXIS = re.compile(r"([xyz])[\s_(\[/]*(m|cm|mm)?[)\]]?", re.IGNORECASE)
_POSITIONS = re.compile(r"(?:positions|mics|microphones)(?:_(m|cm|mm))?", re.IGNORECASE)


def read_geometry(path: Path) -> tuple[Any, str | None]:
    """The file's positions, unchecked, and their unit if it states one."""
    if path.suffix.lower() in (".json", ".yaml", ".yml"):
        return _read_document(path)
    return _read_columns(path)


def _read_document(path: Path) -> tuple[Any, str | None]:
    parse = json.loads if path.suffix.lower() == ".json" else yaml.safe_load
    try:
        document = parse(read_text(path))
    except (json.JSONDecodeError, yaml.YAMLError) as error:
        cause = " ".join(str(error).split())
        raise InputError(f"'{path}' cannot be parsed: {cause}. Correct its syntax.") from None
    if not isinstance(document, dict):
        return document, None
    for key, positions in document.items():
        if match := _POSITIONS.fullmatch(str(key)):
            unit = str(match[1] or document.get("unit") or "").strip().lower() or None
            if unit is not None and unit not in METRES_PER_UNIT:
                raise InputError(f"'{path}' states the unit '{unit}'. Use m, cm or mm.")
            return positions, unit
    raise InputError(f"'{path}' needs a list of [x, y, z], alone or under the key 'positions_m'.")


def _read_columns(path: Path) -> tuple[list[list[float]], str | None]:
    # Semicolons and tabs go first, since commas between them are decimal commas.
    readings = [split_rows(path, delimiter) for delimiter in ";\t, "]
    for rows in readings:
        for at, row in enumerate(rows):
            axes = {
                match[1].lower(): (column, match[2] and match[2].lower())
                for column, cell in enumerate(row.cells)
                if (match := _AXIS.fullmatch(cell))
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
            return _without_header(path, rows, numeric[0]), None
    raise InputError(
        f"'{path}' holds no coordinates. Write one line for each microphone, under a header x,y,z."
    )


def _below_header(
    path: Path, header: Row, axes: dict[str, tuple[int, str]], rows: list[Row]
) -> tuple[list[list[float]], str | None]:
    units = {unit for _, unit in axes.values() if unit}
    if len(units) > 1:
        raise InputError(f"'{path}', line {header.line}: the columns differ in unit. Use one.")
    for column, cell in enumerate(header.cells):
        if re.match(r"[xyz][\s_(\[]", cell.lower()) and not _AXIS.fullmatch(cell):
            raise InputError(
                f"'{path}', line {header.line}: column {column + 1}, '{cell}', is not understood. "
                "Name it like x, x_m, x_cm or x_mm."
            )
    columns = [axes[axis][0] for axis in "xyz" if axis in axes]
    positions = [_coordinates(path, row, columns, len(header.cells)) for row in rows]
    return positions, next(iter(units), None)


def _without_header(path: Path, rows: list[Row], first: int) -> list[list[float]]:
    width = sum(map(bool, rows[first].cells))
    if width > 3:
        raise InputError(
            f"'{path}', line {rows[first].line}: {width} numbers, where x, y and z were expected. "
            "Add a header that names the x, y and z columns."
        )
    # Lines above the first position are titles, unless they are themselves mistyped positions.
    body = [
        row
        for at, row in enumerate(rows)
        if at >= first or any(to_number(cell) is not None for cell in row.cells)
    ]
    return [_coordinates(path, row, list(range(width)), width) for row in body]


def _is_position(row: Row) -> bool:
    filled = [cell for cell in row.cells if cell]
    return len(filled) > 1 and all(to_number(cell) is not None for cell in filled)


def _coordinates(path: Path, row: Row, columns: list[int], width: int) -> list[float]:
    cells = row.cells + [""] * width
    values = [value for column in columns if (value := to_number(cells[column])) is not None]
    if len(values) < len(columns) or any(cells[width:]):
        raise InputError(
            f"'{path}', line {row.line}: expected {len(columns)} coordinates in {width} cells, "
            f"found {row.cells}. Correct the line, or start it with '# ' to leave it out."
        )
    return values
