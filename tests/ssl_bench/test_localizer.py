import pickle
import subprocess
import sys
from dataclasses import astuple
from pathlib import Path

import numpy as np
import pytest
import soundfile
import soxr
import torch
from scipy.spatial.transform import Rotation

import ssl_bench
from data_modules.arrays import rotate, unit_vectors
from ssl_bench import InputError
from ssl_bench.saved import find_weights
from tests.helpers import LINE, SOLID, SQUARE, off_by, plane_wave, speech, talker, with_hiss

every_ready_model = pytest.mark.parametrize("name", ["beamvote", "srp-phat", "music"])


def only_source(name, audio, mics, rate=16_000, **options):
    (source,) = ssl_bench.load(name).localize(audio, rate, mics, **options).sources
    return source


@every_ready_model
@pytest.mark.parametrize(("early", "late", "azimuth"), [(0, 2, 0), (1, 3, 90), (2, 0, 180)])
def test_hand_computed_delays(name, early, late, azimuth):
    """Microphones two samples' travel from the centre, on the +x, +y, -x and -y axes."""
    signal = speech(1.5)
    audio = np.array([signal] * 4)
    audio[early], audio[late] = np.roll(signal, -2), np.roll(signal, 2)
    mics = SQUARE / 0.03 * 2 * 343 / 16_000
    assert off_by(only_source(name, with_hiss(audio), mics).azimuth_deg, azimuth) <= 1


@every_ready_model
def test_the_answer_follows_rotation_and_ignores_gain_and_order(name):
    audio, order = talker(SOLID, 43, 15), [3, 0, 5, 1, 4, 2]
    answer = only_source(name, audio, SOLID).azimuth_deg
    assert off_by(answer, 43) <= 2
    assert off_by(only_source(name, audio, rotate(SOLID, 127)).azimuth_deg, answer + 127) <= 2
    assert off_by(only_source(name, audio, SOLID, rotation_deg=-90).azimuth_deg, answer - 90) < 0.01
    assert off_by(only_source(name, 1e-4 * audio[order], SOLID[order]).azimuth_deg, answer) < 0.5
    assert (
        off_by(only_source(name, (audio * 32767).astype(np.int16), SOLID).azimuth_deg, answer) < 0.5
    )


@pytest.mark.parametrize("rate", [8000, 44_100, 96_000])
def test_any_rate_gives_the_same_direction_and_times(rate):
    audio = with_hiss(np.pad(plane_wave(speech(1.5), SOLID, 200), ((0, 0), (16_000, 0))))
    soundfile.write("take.flac", soxr.resample(audio.T, 16_000, rate), rate, "PCM_24")
    source, native = (
        only_source("beamvote", "take.flac", SOLID, None),
        only_source("beamvote", audio, SOLID),
    )
    assert off_by(source.azimuth_deg, 200) <= 2
    assert 1.0 < native.start_s < 1.25 and source.start_s == pytest.approx(native.start_s, abs=0.05)


@pytest.mark.parametrize("rate", [16_000, 48_000])
def test_streaming_finds_the_offline_sources(rate):
    audio = np.concatenate([talker(SOLID, 30), talker(SOLID, 250, clip=20)], 1)
    audio = soxr.resample(audio.T, 16_000, rate).T
    localizer = ssl_bench.load("beamvote")
    offline, stream = localizer.localize(audio, rate, SOLID), localizer.stream(rate, SOLID)
    cuts = np.sort(np.random.default_rng(0).integers(audio.shape[1], size=60))
    results = [*map(stream.push, np.split(audio, cuts, axis=1)), stream.flush()]
    np.testing.assert_allclose(
        np.concatenate([r.spectrum for r in results]), offline.spectrum, atol=1e-4
    )
    np.testing.assert_array_equal(np.concatenate([r.times_s for r in results]), offline.times_s)
    assert len(offline.sources) == 2
    np.testing.assert_allclose(
        [*map(astuple, results[-1].sources)], [*map(astuple, offline.sources)], atol=0.1
    )
    with pytest.raises(InputError, match="flushed"):
        stream.push(audio)


def test_beamvote_is_small_and_prompt():
    localizer = ssl_bench.load("beamvote")
    assert sum(p.numel() for p in localizer.model.parameters()) < 1e6
    assert find_weights("beamvote").stat().st_size < 5e6
    assert localizer.localize(np.zeros((4, 768)), 16_000, SQUARE).times_s.tolist() == [0.032, 0.048]


@pytest.mark.parametrize(
    ("channels", "span_m"), [(3, 0.03), (4, 0.5), (8, 0.2), (32, 0.1), (32, 0.5)]
)
def test_beamvote_takes_any_size_of_array(channels, span_m):
    ring = unit_vectors(np.arange(channels) * 360 / channels, 0) * span_m / 2
    assert off_by(only_source("beamvote", talker(ring, 305, 10), ring).azimuth_deg, 305) <= 3


@pytest.mark.parametrize("elevation", [-35, 0, 40])
def test_elevation_is_found_and_a_flat_array_reports_its_upper_side(elevation):
    solid = ssl_bench.load().localize(talker(SOLID, 100, elevation), 16_000, SOLID)
    assert solid.ambiguity is None and abs(solid.sources[0].elevation_deg - elevation) < 8
    flat = ssl_bench.load().localize(talker(SQUARE, 100, elevation), 16_000, SQUARE)
    assert "up from down" in flat.ambiguity
    assert 0 <= flat.sources[0].elevation_deg == pytest.approx(abs(elevation), abs=15)


@every_ready_model
@pytest.mark.parametrize("mics", [LINE, LINE[[0, 3]]])
def test_a_line_array_reports_its_front_and_says_so(name, mics):
    result = ssl_bench.load(name).localize(talker(mics, 300), 16_000, mics, sources=1)
    assert "front from back" in result.ambiguity and not result.spectrum[:, 181:].any()
    if name == "beamvote" or len(mics) > 2:
        assert off_by(result.sources[0].azimuth_deg, 60) <= 3
    assert result.sources[0].elevation_deg is None


@every_ready_model
@pytest.mark.parametrize("tilt_deg", [20, 51, 75])
def test_a_tilted_flat_array_reports_the_upper_of_two_mirror_images(name, tilt_deg):
    mics = Rotation.from_euler("y", tilt_deg, degrees=True).apply(SQUARE * 1.5)
    source = only_source(name, talker(mics, 20, 15), mics, sources=1)
    assert off_by(source.azimuth_deg, 20) <= 4


def test_a_stated_unit_allows_a_wide_array_and_beamvote_warns_of_it():
    assert (
        ssl_bench.load("srp-phat")
        .localize(np.zeros((4, 512)), 16_000, SQUARE * 50, unit="m")
        .sources
        == []
    )
    with pytest.warns(UserWarning, match="this one is 120 cm"):
        ssl_bench.load("beamvote").setup(SQUARE * 20)


def test_a_talker_who_pauses_keeps_its_id_and_ends_when_it_stops():
    quiet = np.zeros((6, 48_000))
    audio = np.concatenate([talker(SOLID, 80), quiet, talker(SOLID, 82), quiet, quiet], 1)
    source = only_source("beamvote", with_hiss(audio), SOLID)
    assert source.start_s < 0.3 and 5.8 < source.end_s < 6.4


def test_three_microphones_find_four_talkers():
    triangle, azimuths = unit_vectors([0, 120, 240], 0) * 0.05, [20, 110, 190, 290]
    voices = [
        plane_wave(speech(4, clip), triangle, a)
        for a, clip in zip(azimuths, (0, 16, 6, 24), strict=True)
    ]
    sources = ssl_bench.load().localize(with_hiss(sum(voices)), 16_000, triangle).sources
    assert sorted(source.azimuth_deg for source in sources) == pytest.approx(azimuths, abs=6)


def test_steady_noise_is_no_source_unless_the_count_says_so():
    hiss = with_hiss(np.zeros((6, 64_000)))
    hum = 0.05 * np.sin(2 * np.pi * 50 * np.arange(64_000) / 16_000) ** 3
    fan = plane_wave(np.random.default_rng(1).normal(0, 0.1, 64_000), SOLID, 140)
    for audio in (hiss, hiss + hum, hiss + fan):
        assert ssl_bench.load().localize(audio, 16_000, SOLID).sources == []
    source = only_source("beamvote", hiss + fan, SOLID, sources=1)
    assert off_by(source.azimuth_deg, 140) <= 3 and source.confidence < 0.2


def test_a_given_count_keeps_the_most_heard():
    audio = np.concatenate(
        [talker(SOLID, 30, seconds=0.8), talker(SOLID, 250, seconds=2, clip=20)], 1
    )
    assert off_by(only_source("beamvote", audio, SOLID, sources=1).azimuth_deg, 250) <= 2
    assert len(ssl_bench.load().localize(audio, 16_000, SOLID, sources=3).sources) == 3


@pytest.mark.parametrize(
    ("audio", "options", "cause"),
    [
        (np.zeros((6, 999)), {}, "6 channels and the array 4.*--channels"),
        (np.zeros((2, 999)), {}, "2 channels and the array 4"),
        (np.zeros((999, 4)), {}, "transpose"),
        (np.zeros(999), {}, r"\[channels, samples\]"),
        (np.full((4, 999), np.nan), {}, "NaN"),
        (np.zeros((4, 999)), {"channels": [1, 2, 3, 4]}, "numbered 0 to 3"),
        (np.zeros((6, 999)), {"channels": [1, 1, 2, 3]}, "different channel"),
        (np.zeros((4, 999)), {"sources": 0}, "number of sources"),
        (np.zeros((4, 999)), {"sample_rate": 16}, "sample rate is 16"),
        (np.zeros((4, 999)), {"sample_rate": None}, "sample_rate"),
    ],
)
def test_bad_input_names_its_cause(audio, options, cause):
    with pytest.raises(InputError, match=cause):
        ssl_bench.load("srp-phat").localize(
            audio, **{"sample_rate": 16_000, "array": SQUARE, **options}
        )


class Trap:
    def __reduce__(self):
        return Path.touch, (Path("sprung"),)


def test_opening_a_checkpoint_runs_no_code():
    torch.save({"format_version": 1, "about": Trap()}, "trap.pt")
    Path("plain.pt").write_bytes(pickle.dumps(Trap(), protocol=2))
    for name in ("trap.pt", "plain.pt"):
        with pytest.raises(InputError, match="more than plain data"):
            ssl_bench.load(name)
    assert not Path("sprung").exists()
    torch.save({"format_version": 1, "model": {"name": "this.Model", "options": {}}}, "class.pt")
    with pytest.raises(InputError, match="may not import"):
        ssl_bench.load("class.pt")
    assert "this" not in sys.modules


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("beamvot", "Did you mean"),
        ("ipdnet", "No weights are shipped"),
        ("x.pt", "no weights at"),
    ],
)
def test_an_unknown_model_gets_a_remedy(name, cause):
    with pytest.raises(InputError, match=cause):
        ssl_bench.load(name)


def test_localizing_imports_nothing_for_training():
    script = "import ssl_bench, sys; ssl_bench.load(); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "torch" in modules and not {"lightning", "numba", "scipy", "matplotlib"} & set(modules)
