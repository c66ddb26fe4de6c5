"""gpuRIR's room model, image sources followed by a diffuse tail, and its realistic variation."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from data_modules.acoustics.images import LEAD, direct_paths, reflections
from data_modules.acoustics.room import Room
from data_modules.acoustics.tails import DiffuseField, decay, independent_tail
from data_modules.arrays.directions import SPEED_OF_SOUND
from data_modules.audio import SAMPLE_RATE
from data_modules.errors import InputError

IMAGES_UNTIL_DB = 12
TAIL_UNTIL_DB = 40
_JOIN = SAMPLE_RATE // 100  # the tail continues the power of the images' last 10 ms


@dataclass(frozen=True)
class Realism:
    """How a room departs from gpuRIR's model. Its tail also has a diffuse field's coherence."""

    reflection_sign: int
    reverberation_db: float  # below 0, as from a talker who faces the array
    treble_db: float  # further change of the reverberation at 8 kHz
    treble_rt60_share: float
    shadow_db: float  # loss at 8 kHz for a microphone on the far side of the array's body


class Response(NamedTuple):
    """Each part is `[channels, samples]`, with time zero at sample `LEAD`."""

    direct: np.ndarray
    early: np.ndarray
    late: np.ndarray

    def mix(self, direct: float = 1.0, early: float = 1.0) -> np.ndarray:
        return np.concatenate([direct * self.direct + early * self.early, self.late], axis=1)


def image_samples(room: Room, source: np.ndarray, mics: np.ndarray) -> int:
    """Images last at least until the direct sound has passed, however dry the room."""
    arrival_s = np.linalg.norm(mics - source, axis=1).max() / SPEED_OF_SOUND
    shortest = int(arrival_s * SAMPLE_RATE) + LEAD + _JOIN
    return max(int(room.decay_s(IMAGES_UNTIL_DB) * SAMPLE_RATE), shortest)


def room_responses(
    room: Room,
    sources: np.ndarray,
    mics: np.ndarray,
    rng: np.random.Generator,
    realism: Realism | None = None,
) -> list[Response]:
    """One response for each of `[sources, 3]`. Positions are in the room's frame."""
    if not (room.contains(sources).all() and room.contains(mics).all()):
        raise InputError(f"A source or microphone lies outside the room of {room.size_m} m.")
    field = DiffuseField(mics) if realism else None
    responses = []
    for source in sources:
        samples = image_samples(room, source, mics)
        tail_samples = max(int(room.decay_s(TAIL_UNTIL_DB) * SAMPLE_RATE) - samples, 1)
        direct = direct_paths(source, mics, samples)
        early = reflections(room, source, mics, samples, realism.reflection_sign if realism else -1)
        last = early[:, -_JOIN:]
        if realism and field:
            treble_rt60_s = room.rt60_s * realism.treble_rt60_share
            tail = field.tail(rng, tail_samples, room.rt60_s, treble_rt60_s)
            # Reflections of one sign pile up at 0 Hz; that offset is no part of the level.
            level = np.sqrt(last.var(1).mean())
        else:
            tail = independent_tail(rng, len(mics), tail_samples, room.rt60_s)
            level = np.sqrt(np.square(last).mean(1, keepdims=True))
        response = Response(direct, early, tail * level * decay(_JOIN // 2, room.rt60_s)[-1])
        responses.append(_colour(response, realism, source, mics) if realism else response)
    return responses


def free_field(sources: np.ndarray, mics: np.ndarray) -> list[Response]:
    """The direct sound alone."""
    farthest_m = np.linalg.norm(sources[:, None] - mics, axis=-1).max()
    samples = int(farthest_m / SPEED_OF_SOUND * SAMPLE_RATE) + LEAD
    paths = (direct_paths(source, mics, samples) for source in sources)
    return [Response(direct, 0 * direct, direct[:, :0]) for direct in paths]


def _colour(response: Response, realism: Realism, source: np.ndarray, mics: np.ndarray) -> Response:
    centre = mics.mean(0)
    depth = (centre - mics) @ (source - centre)
    behind = ((depth - depth.min()) / (np.ptp(depth) + 1e-9))[:, None]
    gain = np.float32(10 ** (realism.reverberation_db / 20))
    return Response(
        tilt(response.direct, -realism.shadow_db * behind**2),
        gain * tilt(response.early, realism.treble_db),
        gain * tilt(response.late, realism.treble_db),
    )


def tilt(signal: np.ndarray, treble_db: float | np.ndarray) -> np.ndarray:
    """Change the level smoothly, from nothing at 0 Hz to `treble_db` at 8 kHz, with no delay."""
    side = np.asarray((1 - 10 ** (treble_db / 20)) / 4, np.float32)
    tilted = (1 - 2 * side) * signal
    tilted[..., 1:] += side * signal[..., :-1]
    tilted[..., :-1] += side * signal[..., 1:]
    return tilted
