"""Drawing a room, and where the array and the sources are in it."""

from dataclasses import replace

import numpy as np

from data_modules.acoustics.builtin import Realism
from data_modules.acoustics.room import Room, shortest_rt60_s
from data_modules.arrays import Ambiguity, angles_deg, circular_distance_deg, rotate, unit_vectors
from data_modules.corpora.manifest import Entry
from data_modules.errors import InputError
from data_modules.scenes.scene import Measured, Simulated
from data_modules.scenes.settings import SceneSettings

_WALL_M = 0.1
_ROOM_TRIES = 300
_CANDIDATES = 64
_PATH_POINTS = 65
_FASTEST_DEG_PER_S = 30.0


def place_simulated(
    rng: np.random.Generator, settings: SceneSettings, mics: np.ndarray, talkers: int
) -> Simulated:
    for _ in range(_ROOM_TRIES):
        if placed := _try_room(rng, settings, mics, talkers):
            if settings.rooms == "realistic":
                return _make_realistic(rng, settings, placed)
            return replace(placed, anechoic=settings.rooms == "none")
    raise InputError(
        f"No room from {list(settings.room_min_m)} to {list(settings.room_max_m)} m with an RT60 "
        f"of {list(settings.rt60_s)} s holds the array, {talkers} talkers at "
        f"{list(settings.distance_m)} m and noise {settings.noise_distance_m} m away. "
        "Enlarge the room or rt60_s, or shorten distance_m or noise_distance_m."
    )


def _try_room(
    rng: np.random.Generator, settings: SceneSettings, mics: np.ndarray, talkers: int
) -> Simulated | None:
    x, y, z = rng.uniform(settings.room_min_m, settings.room_max_m).tolist()
    shortest = max(settings.rt60_s[0], shortest_rt60_s((x, y, z)))
    if shortest > settings.rt60_s[1]:
        return None
    room = Room((x, y, z), rng.uniform(shortest, settings.rt60_s[1]))
    centre, yaw_deg = rng.uniform(0, room.size_m), rng.uniform(0, 360)

    def inside(points: np.ndarray) -> np.ndarray:
        return room.contains(centre + rotate(points, yaw_deg), _WALL_M)

    if not inside(mics).all():
        return None
    ambiguity = Ambiguity.of(mics)
    clearance = np.linalg.norm(mics, axis=1).max() + 0.05
    paths: list[np.ndarray] = []
    for _ in range(talkers):
        candidates = _candidate_paths(rng, settings, level=ambiguity.shape == "line")
        fits = inside(candidates).all(1) & (np.linalg.norm(candidates[:, 0], axis=1) > clearance)
        azimuths = angles_deg(ambiguity.fold(candidates))[0]
        for path in paths:
            apart = circular_distance_deg(azimuths, angles_deg(ambiguity.fold(path))[0])
            fits &= apart.min(1) >= settings.separation_deg
        if not fits.any():
            return None
        paths.append(candidates[fits.argmax()])

    spots = rotate(rng.uniform(0, room.size_m, (_CANDIDATES, 3)) - centre, -yaw_deg)
    far = np.linalg.norm(spots, axis=1) >= max(settings.noise_distance_m, clearance)
    if not (fits := inside(spots) & far).any():
        return None
    return Simulated(
        room, centre, yaw_deg, mics, [*paths, spots[fits.argmax()][None]], settings.backend
    )


def _candidate_paths(rng: np.random.Generator, settings: SceneSettings, level: bool) -> np.ndarray:
    """`[candidates, points, 3]`. A moving talker walks an arc round the array."""
    shape = (_CANDIDATES, 1)
    azimuth = rng.uniform(0, 360, shape)
    if rng.random() < settings.moving_share:
        arc = rng.uniform(-1, 1, shape) * min(_FASTEST_DEG_PER_S * settings.duration_s, 180)
        azimuth = azimuth + arc * np.linspace(0, 1, _PATH_POINTS)
    # A line array confuses elevation with azimuth, so its talkers stay near its own height.
    elevation = rng.uniform(*settings.elevation_deg, shape) * (0.2 if level else 1)
    return unit_vectors(azimuth, elevation) * rng.uniform(*settings.distance_m, (*shape, 1))


def _make_realistic(
    rng: np.random.Generator, settings: SceneSettings, placed: Simulated
) -> Simulated:
    has_body = rng.random() < 0.2
    # Sound goes round a body, which lengthens delays; in the open only its speed varies.
    stretch = rng.uniform(1, 1.25) if has_body else rng.uniform(0.98, 1.02)
    error = rng.normal(0, rng.uniform(0, 0.001), placed.true_mics.shape)
    true_mics = placed.true_mics * stretch + error
    realism = Realism(
        reflection_sign=int(rng.choice([-1, 1, 1])),
        reverberation_db=rng.uniform(-6, 0),
        treble_db=rng.uniform(-6, 0),
        treble_rt60_share=rng.uniform(0.5, 1),
        shadow_db=rng.uniform(3, 15) if has_body else 0.0,
    )
    return replace(
        placed,
        true_mics=true_mics,
        realism=realism,
        anechoic=rng.random() < settings.anechoic_share,
        diffuse_noise=rng.random() < 0.25,
    )


def place_measured(
    rng: np.random.Generator, settings: SceneSettings, group: list[Entry], talkers: int
) -> Measured:
    chosen: list[Entry] = []
    for index in rng.permutation(len(group)):
        taken = [entry.azimuth_deg[0] for entry in chosen]
        apart = circular_distance_deg(taken, group[index].azimuth_deg[0])
        if len(chosen) <= talkers and (apart >= settings.separation_deg).all():
            chosen.append(group[index])
    if len(chosen) <= talkers:
        raise InputError(
            f"The responses beside '{group[0].audio}' have too few directions for {talkers} "
            "talkers and a noise. Lower talkers or separation_deg."
        )
    mics = group[0].mics
    channels = np.arange(len(mics))
    if settings.whole_array:
        return Measured(chosen, channels, 0.0)
    # A line keeps every microphone: seen from part of it, a near source has another azimuth.
    if (shape := Ambiguity.of(mics).shape) != "line":
        count = min(
            max(int(rng.choice(settings.channels)), 4 if shape == "solid" else 3), len(mics)
        )
        while True:
            channels = np.sort(rng.permutation(len(mics))[:count])
            if Ambiguity.of(mics[channels]).shape == shape:
                break
    return Measured(chosen, channels, rng.uniform(0, 360))
