import hashlib
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
import soundfile

import ssl_bench
from data_modules.acoustics.measured import ResponseGroup
from data_modules.arrays import Ambiguity, angles_deg, rotate
from data_modules.errors import InputError
from data_modules.scenes import SceneSet, SceneSettings
from data_modules.scenes.render import render
from ssl_bench.config import load_experiment
from tests.helpers import SOLID, off_by, plane_wave

CLEAR = {
    "talkers": [1],
    "duration_s": 2,
    "snr_db": (30, 30),
    "rt60_s": (0.2, 0.25),
    "distance_m": (0.6, 1),
}


def found_azimuth(example):
    result = ssl_bench.load("srp-phat").localize(example.audio, 16_000, example.mics)
    return result.spectrum.sum(0).argmax()


def test_a_scene_depends_only_on_seed_split_epoch_and_index(embedded):
    def digest(seed=0, split="test", epoch=0, index=7):
        example = SceneSet(SceneSettings(duration_s=1), embedded, split, seed).example(index, epoch)
        return hashlib.sha256(example.audio.tobytes()).hexdigest()

    assert (
        len({digest(), digest(seed=1), digest(split="val"), digest(epoch=1), digest(index=16)}) == 5
    )
    elsewhere = (
        "import hashlib; from data_modules.scenes import *; from data_modules.sources import *;"
        "scenes = SceneSet(SceneSettings(duration_s=1), open_sources('embedded'), 'test');"
        "print(hashlib.sha256(scenes.example(7).audio.tobytes()).hexdigest())"
    )
    assert subprocess.check_output([sys.executable, "-c", elsewhere], text=True).strip() == digest()


def test_scenes_obey_table_3(embedded):
    scenes = SceneSet(SceneSettings(array="nao_benchmark2"), embedded, "train")
    drawn = [scenes.draw(index) for index in range(500)]
    for scene in drawn:
        setup = scene.acoustics
        *talkers, noise = (path[0] for path in setup.paths)
        everything = np.array([*talkers, noise, *scene.mics])
        assert setup.room.contains(setup.centre + rotate(everything, setup.yaw_deg), 0.1).all()
        assert 0.2 <= setup.room.rt60_s <= 1.3 and -5 <= scene.snr_db <= 30
        assert np.linalg.norm(noise) >= 2.5
        azimuths, elevations = angles_deg(np.array(talkers))
        assert all(0.3 <= np.linalg.norm(t) <= 2.5 for t in talkers) and all(abs(elevations) <= 60)
        if len(talkers) == 2:
            assert off_by(*azimuths) >= 10
            assert scene.talkers[0][0].clip.group != scene.talkers[1][0].clip.group
    assert 200 < sum(len(scene.talkers) == 2 for scene in drawn) < 300


def test_the_mixture_has_the_drawn_snr(embedded):
    scene = SceneSet(SceneSettings(talkers=[1]), embedded, "test").draw(0)
    noisy, clean = (render(replace(scene, snr_db=snr)).audio[0] for snr in (3, 200))
    speech = clean * (noisy @ clean) / (clean @ clean)
    assert 10 * np.log10(speech.var() / (noisy - speech).var()) == pytest.approx(3, abs=0.3)


@pytest.mark.parametrize("rooms", ["paper", "realistic"])
def test_labels_agree_with_srp_phat(embedded, rooms):
    scenes = SceneSet(SceneSettings(array="nao_benchmark2", rooms=rooms, **CLEAR), embedded, "test")
    examples = [scenes.example(index) for index in range(6)]
    assert max(off_by(found_azimuth(e), e.azimuth_deg[0, 0]) for e in examples) < 4


def test_a_moving_talker_is_heard_where_the_labels_say(embedded):
    settings = SceneSettings(array="nao_benchmark2", moving_share=1, **CLEAR)
    examples = map(SceneSet(settings, embedded, "test").example, range(5))
    example = max(examples, key=lambda e: off_by(*e.azimuth_deg[0, [0, -1]]))
    assert off_by(*example.azimuth_deg[0, [0, -1]]) > 30
    for start in (0, 24_000):
        piece = example._replace(audio=example.audio[:, start : start + 8000])
        assert off_by(found_azimuth(piece), example.azimuth_deg[0, (start + 3000) // 128]) < 8


def test_realistic_scenes_have_up_to_four_talkers_on_the_reported_side(embedded):
    settings = replace(load_experiment(None).data.sets["realistic"], duration_s=0.5)
    scenes, counts = SceneSet(settings, embedded, "train"), set()
    for index in range(40):
        example = scenes.example(index)
        counts.add(len(scenes.draw(index).talkers))
        assert np.isfinite(example.audio).all() and 0 < np.abs(example.audio).max() < 1
        if (front := Ambiguity.of(example.mics).front_deg) is not None:
            assert off_by(example.azimuth_deg, front).max() <= 90.01
    assert counts == {0, 1, 2, 3, 4}


def test_measured_responses_keep_their_directions(embedded, tmp_path):
    np.savetxt("array.csv", SOLID, delimiter=",")
    lines = ["audio,array,azimuth_deg,elevation_deg"]
    for azimuth in (0, 100, 230):
        soundfile.write(f"{azimuth}.wav", plane_wave(np.eye(256)[64], SOLID, azimuth).T, 16_000)
        lines.append(f"{azimuth}.wav,array.csv,{azimuth},")
    (tmp_path / "manifest.csv").write_text("\n".join(lines))
    settings = SceneSettings(
        backend="measured", responses=[ResponseGroup("manifest.csv")], channels=[4, 5], **CLEAR
    )
    for example in map(SceneSet(settings, embedded, "test", root=".").example, range(4)):
        assert len(example.mics) in (4, 5) and Ambiguity.of(example.mics).shape == "solid"
        assert off_by(found_azimuth(example), example.azimuth_deg[0, 0]) < 4


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"rt60_s": (0.01, 0.02)}, "minimum is"),
        ({"room_min_m": (1, 1, 1), "room_max_m": (1.2, 1.2, 1.2)}, "No room"),
        ({"snr_db": (10, 0)}, "lower end first"),
        ({"rooms": "real"}, "Unknown kind of rooms"),
    ],
)
def test_impossible_settings_fail_at_once(embedded, changes, cause):
    with pytest.raises(InputError, match=cause):
        SceneSet(SceneSettings(**changes), embedded, "test")
