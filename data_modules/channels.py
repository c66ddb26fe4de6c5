"""Which of the audio's channels are the microphones."""

from collections.abc import Iterable, Sequence

import numpy as np

from data_modules.errors import InputError


class Selection:
    """The user's choice, else the geometry file's channel map, else all channels in order."""

    def __init__(
        self, microphones: int, chosen: Sequence[int] | None, mapped: Sequence[int] | None = None
    ) -> None:
        channels = mapped if chosen is None else chosen
        self.microphones, self._from_map = microphones, chosen is None
        self.channels = None if channels is None else [int(channel) for channel in channels]
        if channels is not None and not len(set(channels)) == len(channels) == microphones:
            raise InputError(
                f"The channels {self.channels} do not fit an array of {microphones} "
                "microphones. Choose one different channel for each, in the array's order."
            )

    def numbers(self, microphones: Iterable[int]) -> list[int]:
        """The channel of each of these microphones."""
        return [int(m) if self.channels is None else self.channels[m] for m in microphones]

    def take(self, audio: np.ndarray) -> np.ndarray:
        """`[channels, samples]` to `[microphones, samples]`."""
        wanted, found = self.microphones, len(audio)
        if self.channels is not None:
            if min(self.channels) < 0 or max(self.channels) >= found:
                remedy = (
                    "They come from the geometry file's channel map: override it with --channels."
                    if self._from_map
                    else "Correct --channels."
                )
                raise InputError(
                    f"The audio has {found} channels, numbered 0 to {found - 1}, so channels "
                    f"{self.channels} cannot be taken. {remedy}"
                )
            return audio[self.channels]
        if found == wanted:
            return audio
        if audio.shape[1] == wanted:
            remedy = "If it is [samples, channels], transpose it."
        elif found > wanted:
            remedy = f"Say which are the microphones, counting from 0, as in --channels 1-{wanted}."
        else:
            remedy = (
                "Give the raw channel of every microphone, in one file or in a mono file each, "
                "or give the right array."
            )
        raise InputError(
            f"The audio has {found} channel{'s' * (found != 1)} and the array {wanted} "
            f"microphones. {remedy}"
        )


def named(channels: Sequence[int]) -> str:
    """As in "channel 2" or "channels 0, 1 and 3"."""
    *others, last = channels
    return f"channels {', '.join(map(str, others))} and {last}" if others else f"channel {last}"
