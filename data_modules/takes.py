"""A user's recording: one file, or a mono file for each channel."""

import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from data_modules.audio import open_audio, read_together
from data_modules.errors import InputError

_BLOCK_VALUES = 2**23  # bounds the memory of a block, whatever the rate and channels


class Take:
    def __init__(self, paths: list[Path]) -> None:
        self.paths = _in_channel_order(paths)
        shapes = [_shape(path) for path in self.paths]
        self.channels = sum(channels for channels, *_ in shapes)
        first_channels, self.sample_rate, samples, codec = shapes[0]
        # Vorbis may drop the phase between two channels, as if the sound came from broadside.
        self.stereo_vorbis = (codec, first_channels) == ("VORBIS", 2)
        for path, (channels, rate, length, _) in zip(self.paths, shapes, strict=True):
            if len(paths) > 1 and channels > 1:
                raise InputError(
                    f"'{path}' has {channels} channels. Give a mono file for each channel, "
                    "or one recording at a time."
                )
            if (rate, length) != (self.sample_rate, samples):
                raise InputError(
                    f"'{path}' has {length} samples at {rate} Hz, and '{self.paths[0]}' {samples} "
                    f"at {self.sample_rate} Hz. Mono files are taken as the channels of one "
                    "recording: export them all from one recorder, over the same span."
                )
        if len({path.resolve() for path in paths}) < len(paths):
            raise InputError(f"{self} names a file twice. Give each channel's file once.")

    def __str__(self) -> str:
        first, last = self.paths[0], self.paths[-1]
        return f"'{first}'" if len(self.paths) == 1 else f"'{first}' to '{last}'"

    def blocks(self, seconds: float) -> Iterator[np.ndarray]:
        """`[channels, samples]`, each at most this long."""
        samples = min(round(seconds * self.sample_rate), _BLOCK_VALUES // self.channels)
        return read_together(self.paths, samples)


def group_files(paths: list[Path]) -> list[list[Path]]:
    """The recordings among `paths`. A mono file is none by itself, so mono files make one."""
    counts = set()
    for path in paths:
        try:
            counts.add(_shape(path)[0])
        except InputError:
            continue  # it is reported when its recording is read
        if counts != {1}:
            break
    return [_in_channel_order(paths)] if counts == {1} else [[path] for path in paths]


def _shape(path: Path) -> tuple[int, int, int, str]:
    with open_audio(path) as file:
        return file.channels, file.samplerate, file.frames, file.subtype


def _in_channel_order(paths: list[Path]) -> list[Path]:
    """As given, except that a wildcard's ch1, ch10, ch2 is put in the order of its numbers."""
    names = [str(path) for path in paths]
    numbered = len({re.sub(r"\d+", "0", name) for name in names}) == 1
    # Shells sort by code point, or pass over punctuation as a dictionary does.
    wildcard = names in (sorted(names), sorted(names, key=lambda name: re.sub(r"[\W_]", "", name)))
    if numbered and wildcard:
        return sorted(paths, key=lambda path: [int(n) for n in re.findall(r"\d+", str(path))])
    return paths
