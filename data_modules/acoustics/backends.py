"""Other simulators, behind the built-in one's conventions of delay and gain."""

import threading
from collections.abc import Callable
from typing import Any

import numpy as np

from data_modules.acoustics.builtin import TAIL_UNTIL_DB, image_samples
from data_modules.acoustics.images import LEAD
from data_modules.acoustics.room import Room
from data_modules.arrays.directions import SPEED_OF_SOUND
from data_modules.audio import SAMPLE_RATE
from data_modules.errors import InputError

_ONE_CUDA_CONTEXT = threading.Lock()


def pyroomacoustics_responses(
    room: Room, sources: np.ndarray, mics: np.ndarray, until_db: float = TAIL_UNTIL_DB
) -> list[np.ndarray]:
    """Image sources alone, all the way down."""
    import pyroomacoustics as pra

    lead = pra.constants.get("frac_delay_length") // 2
    seconds = room.decay_s(until_db)
    order = int(np.ceil(SPEED_OF_SOUND * seconds * np.linalg.norm(1 / np.array(room.size_m))))
    responses = []
    for source in sources:
        walls = pra.Material(1 - room.reflection**2)
        shoebox = pra.ShoeBox(room.size_m, fs=SAMPLE_RATE, materials=walls, max_order=order)
        shoebox.set_sound_speed(SPEED_OF_SOUND)
        shoebox.add_source(source)
        shoebox.add_microphone_array(mics.T)
        shoebox.compute_rir()
        length = LEAD + max(int(seconds * SAMPLE_RATE), image_samples(room, source, mics))
        channels = [np.pad(rir[0], (LEAD - lead, length))[:length] for rir in shoebox.rir]
        responses.append((np.array(channels) / (4 * np.pi)).astype(np.float32))
    return responses


def import_gpurir() -> Any:
    try:
        import gpuRIR
    except (ImportError, OSError) as error:
        raise InputError(
            f"gpuRIR cannot be imported ({error}). It needs CUDA: install it with "
            "`make install-gpurir`, or use data.scenes.backend=builtin, which has its room model."
        ) from None
    return gpuRIR


def gpurir_responses(room: Room, sources: np.ndarray, mics: np.ndarray) -> list[np.ndarray]:
    """Its tails cannot be seeded, so they differ from one call to the next."""
    gpurir = import_gpurir()
    images_s = max(image_samples(room, source, mics) for source in sources) / SAMPLE_RATE
    with _ONE_CUDA_CONTEXT:
        responses = gpurir.simulateRIR(
            list(room.size_m),
            np.full(6, room.reflection, np.float32),
            sources,
            mics,
            gpurir.t2n(images_s, list(room.size_m), c=SPEED_OF_SOUND),
            max(room.decay_s(TAIL_UNTIL_DB), images_s),
            SAMPLE_RATE,
            Tdiff=images_s,
            c=SPEED_OF_SOUND,
        )
    return list(np.pad(responses, ((0, 0), (0, 0), (LEAD, 0))))


OTHER_SIMULATORS: dict[str, Callable[..., list[np.ndarray]]] = {
    "pyroomacoustics": pyroomacoustics_responses,
    "gpurir": gpurir_responses,
}
