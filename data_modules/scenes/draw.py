"""Drawing a scene's description from its settings."""

import numpy as np

from data_modules.arrays import rotate
from data_modules.audio import SAMPLE_RATE
from data_modules.corpora.manifest import Entry
from data_modules.scenes.placement import place_measured, place_simulated
from data_modules.scenes.scene import Excerpt, Hardware, Measured, Scene, Simulated
from data_modules.scenes.settings import SceneSettings
from data_modules.sources import Clip, Pool

_NOISE_PIECE = 5 * SAMPLE_RATE


def draw_scene(
    rng: np.random.Generator,
    settings: SceneSettings,
    speech: Pool,
    noise: Pool,
    setup: np.ndarray | list[Entry],
) -> Scene:
    """`setup` is the array for a simulated room, or a group of measured responses."""
    samples = round(settings.duration_s * SAMPLE_RATE)
    count = int(rng.choice(settings.talkers))
    acoustics: Simulated | Measured
    if isinstance(setup, list):
        acoustics = place_measured(rng, settings, setup, count)
        mics = rotate(setup[0].mics[acoustics.channels], acoustics.yaw_deg)
    else:
        acoustics, mics = place_simulated(rng, settings, setup, count), setup

    speakers: list[str] = []
    for _ in range(count):
        speakers.append(speech.draw_group(rng, avoid=speakers))
    realistic = settings.rooms == "realistic"
    white = not settings.noise_source or (realistic and rng.random() < (0.05 if count else 0.3))
    return Scene(
        seed=int(rng.integers(2**63)),
        samples=samples,
        mics=mics - mics.mean(0),
        acoustics=acoustics,
        talkers=[_draw_turns(rng, settings, speech, speaker, samples) for speaker in speakers],
        sir_db=[0.0, *rng.uniform(*settings.sir_db, count).tolist()][:count],
        noise=[] if white else _draw_noise(rng, settings, noise, samples),
        snr_db=rng.uniform(*settings.snr_db),
        noise_sir_db=rng.uniform(*settings.noise_sir_db) if settings.noise_source else -np.inf,
        peak=rng.uniform(0.01, 0.99),
        hardware=_draw_hardware(rng, len(mics), settings.hum_share) if realistic else None,
        sample_rate=settings.sample_rate,
    )


def _draw_turns(
    rng: np.random.Generator, settings: SceneSettings, speech: Pool, speaker: str, samples: int
) -> list[Excerpt]:
    turns: list[Excerpt] = []
    length = min(round(rng.uniform(*settings.turn_s) * SAMPLE_RATE), samples)
    latest = samples - length
    if settings.pause_s:
        latest = min(latest, round(settings.pause_s[1] * SAMPLE_RATE))
    start = int(rng.integers(latest + 1))
    while length > 0:
        turns.append(_excerpt(rng, settings, speech.draw_clip(rng, speaker), start, length, 0.15))
        if not settings.pause_s:
            break
        start += length + round(rng.uniform(*settings.pause_s) * SAMPLE_RATE)
        length = min(round(rng.uniform(*settings.turn_s) * SAMPLE_RATE), samples - start)
    return turns


def _draw_noise(
    rng: np.random.Generator, settings: SceneSettings, noise: Pool, samples: int
) -> list[Excerpt]:
    clip = noise.draw_clip(rng, noise.draw_group(rng))
    return [
        _excerpt(rng, settings, clip, start, min(_NOISE_PIECE, samples - start), 0.6)
        for start in range(0, samples, _NOISE_PIECE)
    ]


def _excerpt(
    rng: np.random.Generator,
    settings: SceneSettings,
    clip: Clip,
    start: int,
    length: int,
    log_speed: float,
) -> Excerpt:
    if not settings.augment:
        return Excerpt(clip, rng.random(), start, length)
    speed = float(np.exp(rng.triangular(-log_speed, 0, log_speed)))
    return Excerpt(clip, rng.random(), start, length, speed, rng.uniform(-6, 12))


def _draw_hardware(rng: np.random.Generator, channels: int, hum_share: float) -> Hardware:
    return Hardware(
        gain_db=rng.normal(0, rng.uniform(0, 1.5), channels),
        high_pass_hz=rng.uniform(60, 140) * np.exp(rng.normal(0, rng.uniform(0, 0.1), channels)),
        bandwidth_hz=rng.uniform(3400, 7000) if rng.random() < 0.12 else np.inf,
        hum_hz=rng.choice([50.0, 60.0]) if rng.random() < hum_share else 0.0,
    )
