import json
from pathlib import Path

import numpy as np
import pytest
import soundfile

from data_modules.arrays import load_array, rotate
from data_modules.corpora.manifest import read_manifest
from data_modules.scenes import SceneSet, SceneSettings
from tests.helpers import LINE, RATE, RING, SOLID, talker, with_hiss


@pytest.fixture
def check(command):
    def run(mics, recordings, azimuths=(), options=("--json",)):
        np.savetxt("mics.txt", mics)
        names = [f"{number}.wav" for number in range(len(recordings))]
        for name, audio in zip(names, recordings, strict=True):
            soundfile.write(name, audio.T, RATE, "FLOAT")
        directions = [f"--azimuth={azimuth}" for azimuth in azimuths]
        outcome = command("check-array", *names, "--array", "mics.txt", *directions, *options)
        if "--json" not in options:
            return outcome
        report = json.loads(outcome.out)
        assert outcome.status == int(not report["ok"])
        return report

    return run


def faults(report):
    return [(fault["kind"], fault["channels"]) for fault in report["faults"]]


@pytest.mark.parametrize(
    ("kind", "channels", "damage"),
    [
        ("dead", [2], lambda audio: 0),
        ("duplicate", [2, 3], lambda audio: 0.5 * audio[3]),
        ("delay", [2], lambda audio: np.roll(audio[2], 80)),
        ("unrelated", [2], lambda audio: with_hiss(0 * audio[2], 0.02, seed=1)),
        ("polarity", [2], lambda audio: -audio[2]),
    ],
)
def test_a_faulty_channel_is_named(check, kind, channels, damage):
    audio = talker(RING, 40)
    audio[2] = damage(audio)
    assert faults(check(RING, [audio])) == [(kind, channels)]
    assert faults(check(RING, [audio], [40])) == [(kind, channels)]


def test_swapped_channels_are_found_and_the_printed_geometry_reads_back(check):
    order = [0, 2, 1, 3, 4, 5]
    outcome = check(RING, [talker(RING, 40)[order]], [40], ["-o", "fixed.csv"])
    assert outcome.status == 1 and "channels 1 and 2 are swapped" in outcome.out
    Path("printed.csv").write_text(outcome.out)
    for name in ("fixed.csv", "printed.csv"):
        np.testing.assert_allclose(load_array(name), RING[order], atol=1e-6)


@pytest.mark.parametrize(
    ("true", "given", "cause"),
    [
        (SOLID, rotate(SOLID, -50), "turned 50"),
        (SOLID, SOLID * [-1, 1, 1], "mirrored"),
        (RING, RING[[3, 0, 5, 1, 2, 4]], "out of order"),
        (LINE, LINE[::-1], "turned 180"),
    ],
)
def test_a_second_direction_settles_what_one_cannot(check, true, given, cause):
    recordings = [talker(true, 40), talker(true, 110, 10)]
    one = check(given, recordings[:1], [40])
    assert "cannot tell" in one["faults"][0]["message"]
    assert one["positions_m"] is None and one["corrections"]
    two = check(given, recordings, [40, 110])
    assert cause in two["faults"][0]["message"]
    Path("fixed.json").write_text(json.dumps(two))
    np.testing.assert_allclose(load_array("fixed.json"), load_array(true), atol=0.002)


def test_a_fitting_geometry_says_what_one_direction_cannot_show(check):
    recordings = [talker(RING, 40), talker(RING, 110)]
    one, two = check(RING, recordings[:1], [45]), check(RING, recordings, [45, 104])
    assert one["ok"] and "mirrored" in one["notes"][1]
    assert two["ok"] and len(two["notes"]) == 1


def test_a_wrong_size_gets_no_correction(check):
    for scale, kind in ((1 / 3, "delay"), (3, "geometry")):
        report = check(RING * scale, [talker(RING, 40)], [40])
        assert report["faults"][0]["kind"] == kind and report["corrections"] == []


def test_bad_options_are_refused(check):
    for azimuths, options in (([1, 2], []), (["nan"], []), ([], ["-o", "mics.txt"])):
        outcome = check(RING, [talker(RING, 40)], azimuths, options)
        assert outcome.status == 2 and outcome.err.count("\n") == 1


def test_no_false_alarm_in_simulated_rooms(check, embedded):
    settings = SceneSettings(talkers=[1], snr_db=(10, 20), rt60_s=(0.3, 0.6), elevation_deg=(0, 30))
    for example in map(SceneSet(settings, embedded, "test").example, range(4)):
        assert check(example.mics, [example.audio], [example.azimuth_deg[0, 0]])["ok"]


@pytest.mark.parametrize("corpus", ["kuleuven-ula5", "respeaker-usb-multissl"])
def test_no_false_alarm_on_real_recordings(command, real_data, corpus):
    folder = real_data(f"recordings/{corpus}")
    for entry in read_manifest(folder / "manifest.csv"):
        direction = ["--azimuth", *entry.azimuth_deg] if len(entry.azimuth_deg) == 1 else []
        outcome = command("check-array", entry.audio, "--array", folder / "array.csv", *direction)
        assert outcome.status == 0, (entry.audio.name, outcome.out)
