"""The microphones and channel map of an ODAS configuration, which is in libconfig's syntax."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from data_modules.arrays.layout import Layout
from data_modules.documents import MAX_BYTES, invalid
from data_modules.errors import InputError
from data_modules.storage import read_text

_TOKEN = re.compile(r'(?:#|//)[^\n]*|/\*.*?(?:\*/|\Z)|("(?:\\.|[^"\\])*"?|[\w.+*-]+|\S)', re.S)
_SEPARATORS = {"", "=", ":", ";", ","}
_CLOSERS = {"{": "}", "(": ")", "[": "]"}


def read_odas(path: Path) -> Layout:
    """The unit is left open: ODAS wants metres, but its users write millimetres too."""
    tokens = (t for t in _TOKEN.findall(read_text(path, MAX_BYTES)) if t not in _SEPARATORS)
    try:
        settings = _group(_items(tokens, None))
    except (ValueError, RecursionError) as error:
        raise invalid(path, "libconfig", error) from None
    try:
        positions = [mic["mu"] for mic in settings["general"]["mics"]]
        mapped = [int(n) for n in settings["mapping"]["map"]] if "mapping" in settings else None
        delivered = int(settings.get("raw", {}).get("nchannels", 0)) or None
    except (KeyError, TypeError, ValueError, AttributeError):
        raise InputError(
            f"'{path}' is not an ODAS configuration. Give general.mics, each with mu = (x, y, z), "
            "and whole numbers in mapping.map and raw.nChannels."
        ) from None
    if mapped is None:
        return Layout(positions, device_channels=delivered)
    used = [channel - 1 for channel in mapped if channel]
    if len(mapped) != len(positions) or len(set(used)) < len(used) or min(mapped, default=0) < 0:
        raise InputError(
            f"'{path}': mapping.map does not fit the {len(positions)} microphones of general.mics. "
            "Give each a different channel, counting from 1, or 0 to leave it out."
        )
    kept = [position for position, channel in zip(positions, mapped, strict=True) if channel]
    return Layout(kept, None, used, delivered)


def _items(tokens: Iterator[str], closer: str | None) -> list[Any]:
    items: list[Any] = []
    for token in tokens:
        if token == closer:
            return items
        if token in _CLOSERS.values():
            raise ValueError(f"a '{token}' closes nothing")
        if token in _CLOSERS:
            inner = _items(tokens, _CLOSERS[token])
            items.append(_group(inner) if token == "{" else inner)
        elif token[0] == '"' and items and isinstance(items[-1], str) and items[-1][0] == '"':
            continue  # adjacent strings are one value, and no string is needed here
        else:
            items.append(token)
    if closer:
        raise ValueError(f"a '{closer}' is missing")
    return items


def _group(items: list[Any]) -> dict[str, Any]:
    names = items[::2]
    if len(items) % 2 or not all(isinstance(name, str) for name in names):
        raise ValueError("a setting lacks its name or its value")
    return dict(zip(map(str.lower, names), items[1::2], strict=True))
