"""Geometry files: the reader for each suffix, and those of JSON, YAML and Acoular's XML."""

import re
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from data_modules.arrays.columns import read_columns
from data_modules.arrays.layout import AXIS, UNIT, Layout, short_unit
from data_modules.arrays.odas import read_odas
from data_modules.documents import MAX_BYTES, invalid, read_document
from data_modules.errors import InputError
from data_modules.storage import read_text
from data_modules.tables import to_number

_POSITIONS = re.compile(
    r"(?:mic(?:rophone)?[ _]?)?(?:positions|coordinates|mics|microphones|geometry)"
    rf"(?:_({UNIT}))?"
)


def read_geometry(path: Path) -> Layout:
    """The positions are not yet checked."""
    match path.suffix.lower():
        case ".json" | ".yaml" | ".yml":
            return _from_document(path, read_document(path))
        case ".xml":
            return _read_acoular(path)
        case ".cfg" if "{" in read_text(path, MAX_BYTES):
            return read_odas(path)
    return read_columns(path)


def _from_document(path: Path, document: Any) -> Layout:
    units, rows = [], document
    if isinstance(document, dict):
        entries = {key.strip().lower(): value for key, value in document.items()}
        if not (key := next(filter(None, map(_POSITIONS.fullmatch, entries)), None)):
            raise InputError(
                f"'{path}' needs a list of [x, y, z], alone or under the key 'positions_m'."
            )
        units, rows = [key[1], entries.get("unit"), entries.get("units")], entries[key[0]]
    if not isinstance(rows, list):
        raise InputError(f"'{path}' must list the microphones, in channel order, as [x, y, z].")
    positions = []
    for number, row in enumerate(rows):
        if isinstance(row, dict):
            axes = {axis: value for key, value in row.items() if (axis := AXIS.fullmatch(key))}
            named = {axis[1].lower(): value for axis, value in axes.items()}
            units += [axis[2] for axis in axes]
            row = [named.get("x"), named.get("y"), named.get("z", 0)]
        positions.append(_position(path, number, row))
    return Layout(positions, _one_unit(path, units))


def _one_unit(path: Path, stated: list[Any]) -> str | None:
    names = {str(name).strip().lower() for name in stated if name} - {"null", "~"}
    if not all(re.fullmatch(UNIT, name) for name in names) or len({*map(short_unit, names)}) > 1:
        raise InputError(
            f"'{path}' states the unit {' and '.join(map(repr, sorted(names)))}. "
            "Use one of m, cm and mm."
        )
    return short_unit(names.pop()) if names else None


def _position(path: Path, number: int, row: Any) -> list[float | None]:
    cells = row if isinstance(row, list) else [None]
    values = [
        to_number(str(cell)) if isinstance(cell, str | float | int) else None for cell in cells
    ]
    if None in values:
        raise InputError(
            f"'{path}': microphone {number} (counted from 0) lacks a coordinate, or has one that "
            "is no number. Give it x, y and perhaps z."
        )
    return values


def _read_acoular(path: Path) -> Layout:
    text = read_text(path, MAX_BYTES)
    if "<!ENTITY" in text:
        raise InputError(f"'{path}' defines XML entities. Write their values out instead.")
    try:
        root = ElementTree.fromstring(text.lstrip())
    except ElementTree.ParseError as error:
        raise invalid(path, "XML", error) from None
    mics = [
        {name.lower(): value for name, value in element.attrib.items()}
        for element in root.iter()
        if element.tag.rpartition("}")[2].lower() == "pos"
    ]
    if not mics:
        raise InputError(
            f"'{path}' is not an Acoular geometry. Give a <pos x=... y=... z=.../> for each "
            "microphone."
        )
    return _from_document(path, mics)
