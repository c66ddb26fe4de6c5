"""Audio as people record it."""

import json
from dataclasses import astuple
from pathlib import Path

import numpy as np
import pytest
import soundfile
import soxr

import ssl_bench
from data_modules.arrays import load_array, unit_vectors
from ssl_bench import InputError
from ssl_bench.models import build_model
from tests.helpers import (
    LINE,
    RATE,
    RING,
    SOLID,
    SQUARE,
    off_by,
    plane_wave,
    speech,
    streamed,
    talker,
    with_hiss,
)

pytestmark = pytest.mark.filterwarnings("error::UserWarning")
PAIR = LINE[[0, 3]]


@pytest.fixture(scope="module", params=["beamvote", "srp-phat", "music"])
def localizer(request):
    return ssl_bench.load(request.param)


def azimuths(result):
    return [source.azimuth_deg for source in result.sources]


def hum(samples, harmonics, hertz=50):
    phase = 2 * np.pi * hertz * np.arange(samples) / RATE
    return sum(0.02 / k * np.sin(k * phase + k * k) for k in range(1, harmonics + 1))


@pytest.mark.parametrize(
    ("mics", "suffix", "subtype", "rate", "change"),
    [
        (PAIR, "wav", "PCM_16", 8000, lambda x: x),
        (SOLID, "flac", "PCM_24", 96_000, lambda x: x),
        (SOLID, "ogg", "VORBIS", 44_100, lambda x: x),
        (SOLID, "wav", "PCM_16", RATE, lambda x: x * 1e-3),
        (SOLID, "wav", "FLOAT", 22_050, lambda x: x * 1e-7),
        (SOLID, "wav", "PCM_16", RATE, lambda x: (20 * x).clip(-1, 1)),
        (SQUARE, "wav", "PCM_24", 48_000, lambda x: 0.01 * x + [[0.1], [0.4], [-0.2], [0]]),
        (SQUARE, "flac", "PCM_16", RATE, lambda x: np.pad(x, ((0, 0), (5 * RATE, RATE)))),
    ],
    ids=["8k", "96k", "ogg", "quiet", "quiet float", "clipped", "offset", "silence"],
)
def test_a_file_gives_the_clean_answer(localizer, mics, suffix, subtype, rate, change):
    audio, name = talker(mics, 50), f"prise n° 1 é.{suffix}"
    (clean,) = azimuths(localizer.localize(audio, RATE, mics))
    soundfile.write(
        name, soxr.resample(change(audio / abs(audio).max()).T, RATE, rate), rate, subtype
    )
    assert azimuths(localizer.localize(name, array=mics)) == pytest.approx([clean], abs=2)


@pytest.mark.parametrize("rotation_deg", [0, 270])
def test_a_source_that_stereo_vorbis_may_have_made_is_named(localizer, rotation_deg):
    audio = talker(PAIR * 0.8, 50)
    options = {"array": PAIR * 0.8, "rotation_deg": rotation_deg}
    soundfile.write("poor.ogg", 0.8 * audio.T / abs(audio).max(), RATE, compression_level=1)
    with pytest.warns(UserWarning, match="may be false: 'poor.ogg' is stereo Vorbis"):
        localizer.localize("poor.ogg", **options)

    soundfile.write("good.ogg", 0.8 * audio.T / abs(audio).max(), RATE, compression_level=0.2)
    soundfile.write("ahead.flac", talker(PAIR, 90).T, RATE)
    for name, truth in (("good.ogg", 50), ("ahead.flac", 90)):  # a warning would be an error
        (found,) = azimuths(localizer.localize(name, **options))
        assert off_by(found, truth + rotation_deg) < 4


def test_a_stretch_of_pure_dc_leaves_no_source_at_broadside(localizer):
    audio = np.pad(talker(PAIR, 50), ((0, 0), (RATE, 0))) + np.float32(0.1)
    assert azimuths(localizer.localize(audio, RATE, PAIR)) == pytest.approx([50], abs=2)


@pytest.mark.parametrize("mics", [PAIR, SOLID], ids=["pair", "solid"])
def test_silence_hum_and_sensor_noise_give_no_source(localizer, mics):
    rng, samples = np.random.default_rng(1), 2 * RATE
    hiss, gains = with_hiss(np.zeros((len(mics), samples))), rng.uniform(0.5, 1, (len(mics), 1))
    noises = {
        "silence": (0 * hiss, RATE),
        "offset": (0 * hiss + gains, 48_000),
        "hiss": (hiss, 8000),
        "hum": (gains * hum(samples, 7), RATE),
        "hum out of phase": ([np.roll(hum(samples, 3), 20 * k) for k in range(len(mics))], RATE),
        "buzz": (hiss + gains * hum(samples, 60, 60), RATE),
        "shared hiss": (hiss + rng.normal(0, 1e-3, samples), RATE),
    }
    for name, (audio, rate) in noises.items():
        result = localizer.localize(audio, rate, mics)
        assert result.sources == [] and np.isfinite(result.spectrum).all(), name


@pytest.mark.parametrize(("mics", "azimuth"), [(PAIR, 90), (SQUARE, 200)])
def test_a_source_ends_with_its_sound_and_hum_brings_no_other(localizer, mics, azimuth):
    audio = np.pad(plane_wave(speech(2), mics, azimuth), ((0, 0), (0, 4 * RATE)))
    (source,) = localizer.localize(with_hiss(audio + hum(6 * RATE, 7)), RATE, mics).sources
    assert off_by(source.azimuth_deg, azimuth) <= 2 and 1.7 < source.end_s < 2.5


@pytest.mark.parametrize("name", ["srp-phat", "music"])
def test_a_fan_is_a_source_to_a_classical_method(name):
    fan = plane_wave(np.random.default_rng(1).normal(0, 0.01, RATE), SQUARE, 140)
    result = ssl_bench.load(name).localize(with_hiss(fan), RATE, SQUARE)
    assert azimuths(result) == pytest.approx([140], abs=2)


def test_one_signal_on_every_channel_gives_no_direction(localizer):
    with pytest.warns(UserWarning, match="same samples"):
        result = localizer.localize([speech(1)] * 6, RATE, SOLID)
    assert result.sources == [] and np.isfinite(result.spectrum).all()


@pytest.mark.parametrize(
    "dead", [0.0, 0.25, np.random.default_rng(2).normal(0, 1e-4, 24_000)], ids=["0", "dc", "hiss"]
)
def test_a_dead_channel_is_left_out_and_named(localizer, dead):
    audio, live = np.pad(talker(RING, 40), ((1, 0), (0, 0))), [0, 1, 3, 4, 5]
    audio[3] = dead
    with pytest.warns(UserWarning, match="Left out channel 3 "):
        result = localizer.localize(audio, RATE, RING, channels=range(1, 7))
    without = localizer.localize(audio[1:][live], RATE, RING[live])
    assert result.dead_channels == (3,) and result.ambiguity == without.ambiguity
    assert azimuths(result) == pytest.approx(azimuths(without), abs=0.5)
    assert azimuths(result) == pytest.approx([40], abs=2)
    np.testing.assert_array_equal(result.times_s, without.times_s)


@pytest.mark.parametrize("rate", [RATE, 44_100])
def test_a_channel_that_dies_and_returns_streams_as_it_does_offline(localizer, rate):
    triangle = unit_vectors([90, 210, 330], 0) * 0.04
    audio = talker(triangle, 300, seconds=4.5)
    audio[0, 9000:22_000] = 0
    audio = soxr.resample(audio.T, RATE, rate).T
    with pytest.warns(UserWarning, match="channel 0.*front from back"):
        offline = localizer.localize(audio, rate, triangle)
        results = streamed(localizer.stream(rate, triangle), audio)
    for name in ("times_s", "spectrum"):
        joined = np.concatenate([getattr(result, name) for result in results])
        np.testing.assert_allclose(joined, getattr(offline, name), atol=1e-4)
    assert [astuple(s)[3:5] for s in results[-1].sources] == [
        astuple(s)[3:5] for s in offline.sources
    ]
    assert azimuths(offline) == pytest.approx([300, 60], abs=4) and offline.sources[0].end_s > 4
    assert "Without channel 0: A line array" in offline.ambiguity
    assert "up from down" in results[-2].ambiguity


def test_too_few_live_channels_and_a_fixed_array_are_refused():
    audio = talker(PAIR, 40) * [[1], [0]]
    with pytest.warns(UserWarning), pytest.raises(InputError, match="no signal on channel 1"):
        ssl_bench.load().localize(audio, RATE, PAIR)
    mics = load_array("pepper")
    fixed = ssl_bench.Localizer(build_model("crnn", {"array": "pepper"}))
    with pytest.raises(InputError, match=r"channel 2.*needs every microphone"):
        fixed.localize(talker(mics, 40, seconds=0.5) * [[1], [1], [0], [1]], RATE, mics)


@pytest.fixture
def tracks():
    """Twelve mono files, in the order in which a shell expands `mic*.wav`."""
    mics = unit_vectors(np.arange(12) * 30, 0) * 0.05
    np.savetxt("mics.txt", mics)
    for number, channel in enumerate(talker(mics, 100), 1):
        soundfile.write(f"mic{number}.wav", channel, RATE)
    return sorted(map(str, Path().glob("mic*.wav")))


def test_mono_files_are_one_recording_in_the_order_of_their_numbers(command, tracks):
    printed = json.loads(command("localize", *tracks, "--array", "mics.txt", "--json").out)
    assert printed["files"] == [f"mic{number}.wav" for number in range(1, 13)]
    assert [s["azimuth_deg"] for s in printed["sources"]] == pytest.approx([100], abs=2)
    localize = ssl_bench.load().localize
    assert azimuths(localize(tracks, array="mics.txt")) == pytest.approx([100], abs=2)
    turned = printed["files"][3:] + printed["files"][:3]  # an order that was typed is kept
    assert azimuths(localize(turned, array="mics.txt")) == pytest.approx([10], abs=2)


def test_mono_files_that_make_no_recording_are_refused(command, tracks):
    soundfile.write("short.wav", np.zeros(99), RATE)
    for files, cause in [
        (tracks[:11], "11 channels and the array 12"),
        (tracks[:1], "a mono file each"),
        ([*tracks[:11], "short.wav"], "'short.wav' has 99 samples"),
        ([*tracks[:11], tracks[0]], "twice"),
        ([*tracks[:11], "gone.wav"], "no audio file 'gone.wav'"),
    ]:
        outcome = command("localize", *files, "--array", "mics.txt")
        assert outcome.status == 2 and cause in outcome.err and outcome.err.count("\n") == 1


def test_an_odas_map_selects_the_channels_unless_they_are_given(command):
    mics = ", ".join(f"{{ mu = {tuple(mic)}; }}" for mic in SQUARE.tolist())
    Path("a.cfg").write_text(
        f"raw: {{ nChannels = 6 }} mapping: {{ map: (5, 2, 3, 4) }} general: {{ mics = ({mics}) }}"
    )
    audio = talker(SQUARE, 120)
    six = np.pad(audio[[1, 2, 3, 0]], ((1, 1), (0, 0))).T
    soundfile.write("six.wav", six, RATE)
    soundfile.write("six.raw", six, RATE, "PCM_16")
    soundfile.write("four.wav", audio.T, RATE)

    def sources(*arguments, **options):
        out = command(*arguments, "--array", "a.cfg", "--json", **options).out
        return [source["azimuth_deg"] for source in json.loads(out.splitlines()[-1])["sources"]]

    (expected,) = sources("localize", "four.wav", "--channels", "0-3")
    assert off_by(expected, 120) <= 2 and sources("localize", "six.wav") == [expected]
    assert sources("stream", "--rate", RATE, stdin="six.raw") == pytest.approx([expected], abs=0.1)
    assert command("check-array", "six.wav", "--array", "a.cfg", "--azimuth", 120).status == 0
    assert "channel map" in command("localize", "four.wav", "--array", "a.cfg").err


@pytest.mark.parametrize(
    ("options", "cause"),
    [(["--rate", 10**12], "4000 to 384000"), (["--rate", RATE, "--input-channels", 9999], "1024")],
)
def test_a_stream_beyond_the_limits_is_refused(command, options, cause):
    Path("empty").touch()
    outcome = command("stream", "--array", "pepper", *options, stdin="empty")
    assert outcome.status == 2 and cause in outcome.err
