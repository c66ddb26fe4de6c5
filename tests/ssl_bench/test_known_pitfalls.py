"""Faults that users of other localization and simulation tools have met."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import soundfile
import soxr
import torch
from scipy.spatial.transform import Rotation

import ssl_bench
from data_modules.arrays import Ambiguity, angles_deg, unit_vectors
from data_modules.audio import read_audio
from data_modules.scenes import SceneSet, SceneSettings
from data_modules.vad import voiced_samples
from ssl_bench.metrics import Accuracy10, MeanAbsoluteError
from ssl_bench.metrics.detection import talkers_found
from tests.helpers import RATE, SQUARE, off_by, plane_wave, speech, talker, with_hiss

every_ready_model = pytest.mark.parametrize("name", ["beamvote", "srp-phat", "music"])


@every_ready_model
def test_a_small_array_hears_all_round(name):
    localizer, mics = ssl_bench.load(name), SQUARE / 0.03 * 0.032
    for azimuth in range(0, 360, 30):
        (source,) = localizer.localize(talker(mics, azimuth, seconds=1), RATE, mics).sources
        assert off_by(source.azimuth_deg, azimuth) <= 2


@every_ready_model
@pytest.mark.parametrize(("tilt_deg", "within_deg"), [(20, 2.5), (51, 4)])
def test_tilting_a_flat_array_does_not_bias_its_azimuth(name, tilt_deg, within_deg):
    localizer = ssl_bench.load(name)
    mics = Rotation.from_euler("y", tilt_deg, degrees=True).apply(SQUARE * 1.5)
    for azimuth in (20, 140, 310):
        expected = angles_deg(Ambiguity.of(mics).fold(unit_vectors(azimuth, 0)))[0]
        (source,) = localizer.localize(talker(mics, azimuth), RATE, mics).sources
        assert off_by(source.azimuth_deg, expected) <= within_deg, azimuth


@pytest.mark.parametrize("name", ["srp-phat", "music"])
@pytest.mark.parametrize(("tilt_deg", "azimuth"), [(35, 140), (35, 200), (51, 180), (51, 0)])
def test_a_talker_that_a_tilt_mirrors_high_up_is_one_source(name, tilt_deg, azimuth):
    mics = Rotation.from_euler("y", tilt_deg, degrees=True).apply(SQUARE * 1.5)
    expected = angles_deg(Ambiguity.of(mics).fold(unit_vectors(azimuth, 0)))[0]
    (source,) = ssl_bench.load(name).localize(talker(mics, azimuth), RATE, mics).sources
    assert off_by(source.azimuth_deg, expected) <= 3


def test_music_states_its_limit_on_sources():
    audio, localize = talker(SQUARE, 20, seconds=0.5), ssl_bench.load("music").localize
    with pytest.raises(ssl_bench.InputError, match="at most 3 sources, not 4"):
        localize(audio, RATE, SQUARE, sources=4)
    assert len(localize(audio, RATE, SQUARE, sources=3).sources) == 3


@every_ready_model
@pytest.mark.parametrize("rate", [RATE, 48_000])
def test_an_onset_is_reported_in_seconds(name, rate):
    voice = speech(2)
    voice = voice[np.argmax(np.abs(voice) > 0.2 * np.abs(voice).max()) :]
    audio = with_hiss(np.pad(plane_wave(voice, SQUARE, 70), ((0, 0), (3 * RATE, 0))))
    result = ssl_bench.load(name).localize(soxr.resample(audio.T, RATE, rate).T, rate, SQUARE)
    assert 3.0 <= result.sources[0].start_s <= 3.0 + (0.064 if name == "beamvote" else 0.15)


def test_a_scene_is_the_same_after_others(embedded):
    alone, in_turn = (SceneSet(SceneSettings(duration_s=0.3), embedded, "test") for _ in range(2))
    expected = alone.example(7).audio
    np.testing.assert_array_equal([in_turn.example(k).audio for k in range(8)][-1], expected)


def test_a_loud_44_khz_clip_is_labelled_to_its_end():
    voice = soxr.resample(speech(1.013), RATE, 44_100)
    soundfile.write("loud.wav", voice * 1.2 / np.abs(voice).max(), 44_100, "FLOAT")
    voiced = voiced_samples(read_audio(Path("loud.wav"))[0])
    assert len(voiced) == 16_208 and (voiced == voiced_samples(speech(1.013))).mean() > 0.95


def test_voice_activity_needs_no_setuptools():
    blocked = "import sys; sys.modules.update(pkg_resources=None, setuptools=None)"
    subprocess.run([sys.executable, "-c", f"{blocked}; import data_modules.vad"], check=True)


@pytest.mark.parametrize("metric", [MeanAbsoluteError, Accuracy10])
@pytest.mark.filterwarnings("ignore:The ``compute`` method")
def test_a_score_does_not_depend_on_how_clips_are_batched(metric):
    rng = np.random.default_rng(0)
    clips = [torch.tensor(rng.uniform(0, 30, rng.integers(1, 9))) for _ in range(100)]
    scores = []
    for size in (100, 7, 1):
        total = metric()
        for start in range(0, 100, size):
            part = metric()
            for clip in clips[start : start + size]:
                part.update(clip)
            total.merge_state(part)
        scores.append(float(total.compute()))
    assert scores == pytest.approx([np.mean([metric.of_utterance(clip) for clip in clips])] * 3)


def test_an_empty_prediction_finds_nobody():
    assert talkers_found([10, 200], [198, 13]) == 2 and talkers_found([10, 200], []) == 0
