"""Test signals that owe nothing to the simulator."""

from functools import cache

import numpy as np

from data_modules.sources import open_sources

RATE = 16_000
SQUARE = np.array([[0.03, 0, 0], [0, 0.03, 0], [-0.03, 0, 0], [0, -0.03, 0]])
SOLID = np.array([[4, 0, -1], [0, 4, 2], [-4, 1, -2], [-1, -4, 0], [1, 0, 4], [2, -2, -3]]) / 100
RING = 0.05 * np.array([[np.cos(k * np.pi / 3), np.sin(k * np.pi / 3), 0] for k in range(6)])
LINE = np.array([[-0.06, 0, 0], [-0.02, 0, 0], [0.02, 0, 0], [0.06, 0, 0]])


@cache
def _four_clips(first):
    clips = open_sources("embedded").speech["test"].clips
    return np.concatenate([clip.samples() for clip in clips[first : first + 4]])


def speech(seconds, clip=0):
    return _four_clips(clip)[: round(seconds * RATE)].copy()


def plane_wave(signal, mics, azimuth_deg, elevation_deg=0.0):
    """A microphone nearer the source hears it sooner, by its offset along the direction over c."""
    azimuth, elevation = np.radians([azimuth_deg, elevation_deg])
    x, y, z = np.transpose(mics)
    nearer_m = (x * np.cos(azimuth) + y * np.sin(azimuth)) * np.cos(elevation)
    nearer_m = nearer_m + z * np.sin(elevation)
    advance = np.exp(2j * np.pi * np.fft.rfftfreq(len(signal), 1 / RATE) * nearer_m[:, None] / 343)
    return (0.3 * np.fft.irfft(np.fft.rfft(signal) * advance, len(signal))).astype(np.float32)


def with_hiss(audio, level=1e-3, seed=0):
    return (audio + np.random.default_rng(seed).normal(0, level, audio.shape)).astype(np.float32)


def talker(mics, azimuth_deg, elevation_deg=0.0, seconds=1.5, clip=0):
    return with_hiss(plane_wave(speech(seconds, clip), mics, azimuth_deg, elevation_deg))


def streamed(stream, audio, seed=0):
    """The results for blocks of random sizes, from none to thousands of samples, and the flush."""
    sizes = np.exp(np.random.default_rng(seed).uniform(-1, 8.5, audio.shape[1])).astype(int)
    cuts = sizes.cumsum()
    return [*map(stream.push, np.split(audio, cuts[cuts < audio.shape[1]], 1)), stream.flush()]


def off_by(a, b):
    return abs((a - b + 180) % 360 - 180)
