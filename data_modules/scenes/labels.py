"""A scene's labels, from its description."""

import numpy as np

from data_modules.arrays import Ambiguity, angles_deg, unit_vectors
from data_modules.events import CLASSES, SPEECH
from data_modules.example import DIRECTION_STEP, Example
from data_modules.scenes.dry import voice_activity
from data_modules.scenes.scene import Scene, Simulated


def labels(scene: Scene, slots: int) -> Example:
    """The example without its audio: a row for each talker, and absent ones up to `slots`."""
    setup, ambiguity = scene.acoustics, Ambiguity.of(scene.mics)
    if isinstance(setup, Simulated):
        paths, elevation_known = setup.paths, True
    else:
        elevations = np.array([entry.elevation_deg for entry in setup.entries])
        azimuths = np.array([entry.azimuth_deg for entry in setup.entries]) + setup.yaw_deg
        paths = list(unit_vectors(azimuths, np.nan_to_num(elevations)))
        elevation_known = not np.isnan(elevations).any()

    slots = max(slots, len(scene.talkers))
    progress = np.arange(0, scene.samples, DIRECTION_STEP) / scene.samples
    voiced, classes = np.zeros((slots, scene.samples), bool), np.full(slots, SPEECH)
    azimuth, elevation = (
        np.full((slots, len(progress)), angle, np.float32)
        for angle in angles_deg(ambiguity.fold(np.ones(3)))
    )
    for slot, (turns, path) in enumerate(zip(scene.talkers, paths, strict=False)):
        voiced[slot] = voice_activity(turns, scene.samples)
        if turns[0].clip.event:
            classes[slot] = CLASSES.index(turns[0].clip.group)
        if len(path) > 1:
            points = np.linspace(0, 1, len(path))
            path = np.stack([np.interp(progress, points, axis) for axis in path.T], 1)
        azimuth[slot], elevation[slot] = angles_deg(ambiguity.fold(path))
    if ambiguity.shape == "line" or not elevation_known:
        elevation[:] = np.nan

    diffuse = isinstance(setup, Simulated) and setup.diffuse_noise
    dominant = not scene.talkers and not diffuse and scene.noise_sir_db > -5
    noise_azimuth = float(angles_deg(ambiguity.fold(paths[-1][0]))[0]) if dominant else np.nan
    mics = scene.mics.astype(np.float32)
    return Example(mics[:, :0], mics, voiced, azimuth, elevation, noise_azimuth, classes)
