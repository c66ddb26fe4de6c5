"""Measured room responses, listed in a manifest."""

from dataclasses import dataclass
from fnmatch import fnmatch
from functools import lru_cache
from pathlib import Path

import numpy as np

from data_modules.audio import read_audio
from data_modules.corpora.folders import MissingCorpus
from data_modules.corpora.manifest import Entry, read_manifest
from data_modules.errors import InputError


@dataclass
class ResponseGroup:
    """Responses of one array in one room, which may therefore be mixed in one scene."""

    manifest: str  # relative to the data root
    files: str = "*"  # a pattern for the file names


def read_group(group: ResponseGroup, root: Path) -> list[Entry]:
    manifest = root / group.manifest
    if not manifest.exists():
        raise MissingCorpus(
            f"'{manifest}' is missing. See 'Measured responses' in docs/corpora.md."
        )
    entries = [e for e in read_manifest(manifest) if fnmatch(e.audio.name, group.files)]
    if len(entries) < 2:
        raise InputError(
            f"'{manifest}' has {len(entries)} responses named '{group.files}'. A scene needs one "
            "for a talker and one for the noise: widen the pattern."
        )
    for entry in entries:
        if len(entry.azimuth_deg) != 1 or not np.array_equal(entry.mics, entries[0].mics):
            raise InputError(
                f"'{entry.audio}' must have one direction, and the array of the rest of its group."
            )
    return entries


def read_response(entry: Entry) -> np.ndarray:
    response = _read_cached(entry.audio)
    if len(response) != len(entry.mics):
        raise InputError(
            f"'{entry.audio}' has {len(response)} channels and its array {len(entry.mics)} "
            "microphones. Correct the manifest."
        )
    return response


_read_cached = lru_cache(maxsize=256)(read_audio)
