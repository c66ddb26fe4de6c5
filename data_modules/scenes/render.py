"""Turning a scene's description into audio and labels."""

import numpy as np
import scipy.fft
import scipy.special

from data_modules.acoustics.backends import OTHER_SIMULATORS
from data_modules.acoustics.builtin import room_responses
from data_modules.acoustics.images import LEAD, moving_direct_sound
from data_modules.acoustics.measured import read_response
from data_modules.arrays import Ambiguity, angles_deg, rotate, unit_vectors
from data_modules.audio import SAMPLE_RATE
from data_modules.example import DIRECTION_STEP, Example
from data_modules.scenes.dry import dry_signal, voice_activity
from data_modules.scenes.scene import Hardware, Measured, Scene, Simulated

_QUANTILES = scipy.special.ndtri((np.arange(2**16) + 0.5) / 2**16).astype(np.float32)


def render(scene: Scene, slots: int = 0) -> Example:
    """The labels have a row for each talker, and absent ones up to `slots`."""
    rng = np.random.default_rng(scene.seed)
    dry = [dry_signal(turns, scene.samples) for turns in scene.talkers]
    dry.append(
        dry_signal(scene.noise, scene.samples) if scene.noise else _white(rng, scene.samples)
    )
    if isinstance(scene.acoustics, Simulated):
        heard, size = _through_room(rng, scene.acoustics, dry)
    else:
        heard, size = _through_measured(scene.acoustics, dry)
    if scene.hardware:
        transfer = _transfer(scene.hardware, size)
        heard = [np.multiply(spectrum, transfer, out=spectrum) for spectrum in heard]
    return Example(
        _mix(rng, scene, heard, size), scene.mics.astype(np.float32), *_labels(scene, slots)
    )


def _white(rng: np.random.Generator, shape: int | tuple[int, ...]) -> np.ndarray:
    """Gaussian noise from a table of quantiles, several times as fast as `standard_normal`."""
    return _QUANTILES.take(rng.integers(len(_QUANTILES), size=shape, dtype=np.uint16))


def _convolve(dry: list[np.ndarray], responses: list[np.ndarray]) -> tuple[list[np.ndarray], int]:
    """Each source's spectrum at the microphones, delayed by `LEAD`, and the transform's size."""
    longest = max(response.shape[1] for response in responses)
    size = 2 * scipy.fft.next_fast_len((len(dry[0]) + longest + 1) // 2, real=True)
    heard = [scipy.fft.rfft(response, size) for response in responses]
    for spectrum, signal in zip(heard, scipy.fft.rfft(dry, size), strict=True):
        spectrum *= signal
    return heard, size


def _through_room(
    rng: np.random.Generator, setup: Simulated, dry: list[np.ndarray]
) -> tuple[list[np.ndarray], int]:
    """A moving talker's direct sound follows its path; its reverberation comes from the middle."""
    mics = setup.centre + rotate(setup.true_mics, setup.yaw_deg)
    paths = [setup.centre + rotate(path, setup.yaw_deg) for path in setup.paths]
    middles = np.array([path[len(path) // 2] for path in paths])
    if setup.backend in OTHER_SIMULATORS:
        return _convolve(dry, OTHER_SIMULATORS[setup.backend](setup.room, middles, mics))
    parts = room_responses(setup.room, middles, mics, rng, setup.realism)
    responses = []
    for part, path in zip(parts, paths, strict=True):
        static = len(path) == 1
        if setup.diffuse_noise and part is parts[-1]:
            responses.append(part.mix(direct=0, early=0))
        else:
            responses.append(part.direct * static if setup.anechoic else part.mix(direct=static))
    heard, size = _convolve(dry, responses)
    for spectrum, signal, path in zip(heard, dry, paths, strict=True):
        if len(path) > 1:
            direct = moving_direct_sound(signal, path, mics)
            spectrum += scipy.fft.rfft(np.pad(direct, ((0, 0), (LEAD, 0))), size)
    return heard, size


def _through_measured(setup: Measured, dry: list[np.ndarray]) -> tuple[list[np.ndarray], int]:
    responses = [read_response(entry)[setup.channels] for entry in setup.entries]
    return _convolve(dry, [np.pad(response, ((0, 0), (LEAD, 0))) for response in responses])


def _transfer(hardware: Hardware, size: int) -> np.ndarray:
    """`[channels, bins]`: a high-pass of second order, which also removes the images' offset."""
    hertz = np.linspace(1e-3, SAMPLE_RATE / 2, size // 2 + 1, dtype=np.float32)
    ratio = hardware.high_pass_hz.astype(np.float32)[:, None] / hertz
    gain = (10 ** (hardware.gain_db / 20)).astype(np.float32)[:, None]
    return gain / (1 - ratio**2 - np.complex64(1.414j) * ratio)


def _mix(rng: np.random.Generator, scene: Scene, heard: list[np.ndarray], size: int) -> np.ndarray:
    """Levels are powers at the first microphone, over the whole scene."""
    audible = slice(LEAD, LEAD + scene.samples)
    first_mic = scipy.fft.irfft([spectrum[0] for spectrum in heard], size)[:, audible]
    noise_power = 10 ** (-scene.snr_db / 10)
    sensor_power = noise_power / (1 + 10 ** (scene.noise_sir_db / 10))
    wanted = [10 ** (-sir / 10) for sir in scene.sir_db] + [noise_power - sensor_power]
    mixture = np.zeros_like(heard[0])
    for spectrum, power, goal in zip(heard, np.square(first_mic).mean(1), wanted, strict=True):
        if power > 0:  # an excerpt can be digital silence
            mixture += np.multiply(
                spectrum, np.float32(goal**0.5 / float(power) ** 0.5), out=spectrum
            )
    audio = _white(rng, (len(scene.mics), scene.samples))
    audio *= np.float32(sensor_power**0.5)
    audio += scipy.fft.irfft(mixture, size)[:, audible]
    if scene.hardware and scene.hardware.hum_hz:
        audio += _hum(rng, scene.hardware.hum_hz, scene.samples) * np.float32(noise_power**0.5)
    if scene.hardware and scene.hardware.bandwidth_hz < SAMPLE_RATE / 2:
        spectrum = scipy.fft.rfft(audio)
        lost = int(scene.hardware.bandwidth_hz * scene.samples / SAMPLE_RATE)
        spectrum[:, lost:] *= np.float32(10 ** rng.uniform(-6, -2))
        audio = scipy.fft.irfft(spectrum, scene.samples)
    audio *= np.float32(scene.peak / np.abs(audio).max())
    return audio


def _hum(rng: np.random.Generator, hertz: float, samples: int) -> np.ndarray:
    """From 10 dB under unit power to 25 dB over, with harmonics that fall at a random pace."""
    harmonics = np.arange(1, 41)[:, None]
    phase = 2 * np.pi * hertz * np.arange(SAMPLE_RATE // 10) / SAMPLE_RATE
    waves = np.sin(harmonics * phase + rng.uniform(0, 2 * np.pi, harmonics.shape))
    cycles = (waves / harmonics ** rng.uniform(0.5, 4)).sum(0)
    return np.resize(cycles / cycles.std() * 10 ** rng.uniform(-0.5, 1.25), samples).astype(
        np.float32
    )


def _labels(scene: Scene, slots: int) -> tuple[np.ndarray, np.ndarray, np.ndarray, float]:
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
    voiced = np.zeros((slots, scene.samples), bool)
    vectors = np.ones((slots, len(progress), 3))
    for slot, (turns, path) in enumerate(zip(scene.talkers, paths, strict=False)):
        voiced[slot] = voice_activity(turns, scene.samples)
        for axis in range(3):
            vectors[slot, :, axis] = np.interp(
                progress, np.linspace(0, 1, len(path)), path[:, axis]
            )
    azimuth, elevation = (a.astype(np.float32) for a in angles_deg(ambiguity.fold(vectors)))
    if ambiguity.shape == "line" or not elevation_known:
        elevation[:] = np.nan

    diffuse = isinstance(setup, Simulated) and setup.diffuse_noise
    dominant = not scene.talkers and not diffuse and scene.noise_sir_db > -5
    noise_azimuth = float(angles_deg(ambiguity.fold(paths[-1][0]))[0]) if dominant else np.nan
    return voiced, azimuth, elevation, noise_azimuth
