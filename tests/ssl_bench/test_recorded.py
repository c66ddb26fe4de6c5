"""Each reader's angles are confirmed by SRP-PHAT, through `evaluate`."""

import json
from pathlib import Path

import numpy as np
import pytest

from data_modules.corpora.locata import read_locata
from tests.corpora import write_audio, write_locata, write_realman, write_rsl2019


@pytest.fixture
def evaluate(command):
    def run(data, *more):
        outcome = command("evaluate", "srp-phat", "--data", data, "--json", "data.root=.", *more)
        assert outcome.status == 0, outcome.err
        result = json.loads(outcome.out)
        return result["recordings"], result["models"][0]["mae_deg"], " ".join(result["notes"])

    return run


@pytest.mark.parametrize(
    ("name", "array"),
    [("nao", "benchmark2"), ("eigenmike", "eigenmike"), ("dicit", "dicit"), ("dummy", "dummy")],
)
def test_locata_for_each_array_and_quadrant(evaluate, tmp_path, name, array):
    for task, azimuth in zip((1, 3, 5, 6), (20, 130, 190, 310), strict=True):
        write_locata(tmp_path, "dev", task, array, [azimuth])
    count, mae, notes = evaluate(f"locata-{name}")
    assert count == 4 and mae < 2 and "LOCATA/eval' is missing" in notes and "dev/task4" in notes
    assert ("folded" in notes) == (array == "dicit")


def test_table_v_takes_the_first_two_tasks_of_locata(evaluate, tmp_path):
    write_locata(tmp_path, "dev", 1, "benchmark2", [20])
    write_locata(tmp_path, "eval", 2, "benchmark2", [20, 200])
    write_locata(tmp_path, "eval", 3, "benchmark2", [20])
    count, mae, _ = evaluate("locata")
    assert count == 2 and mae < 5


def test_locata_labels_follow_a_turning_array_and_skip_invalid_poses(tmp_path):
    write_locata(tmp_path, "dev", 5, "benchmark2", [20], yaw_deg=lambda time_s: 40 * time_s)
    truth = read_locata(tmp_path, "benchmark2", [5], ["dev"]).recording(0).truth()
    assert truth.azimuth_deg[0, [25, 125]] == pytest.approx([12, 340], abs=0.1)
    assert np.flatnonzero(truth.voiced[0])[[0, -1]] / 16_000 == pytest.approx([0.108, 1], abs=0.002)


@pytest.mark.parametrize(
    ("channel_deg", "name"), [((135, 45, 315, 225), "135cw"), ((315, 45, 135, 225), "315ccw")]
)
def test_rsl2019s_channel_order_is_found_and_reported(evaluate, tmp_path, channel_deg, name):
    write_rsl2019(tmp_path, channel_deg)
    write_rsl2019(tmp_path, channel_deg, "eval")
    for data in ("rsl-dev", "rsl-eval"):
        count, mae, notes = evaluate(data)
        assert count == 3 and mae < 5 and f"orientation {name}," in notes
    assert evaluate("rsl-dev", "data.recorded.rsl-dev.orientation=45ccw")[1] > 30


def test_realman_static_and_moving(evaluate, tmp_path):
    write_realman(tmp_path)
    count, mae, notes = evaluate("realman")
    assert count == 2 and mae < 3.5 and "1 more are listed" in notes


@pytest.mark.parametrize(
    ("data", "pattern", "damage"),
    [
        ("locata", "VAD_benchmark2_talker1.txt", Path.unlink),
        ("locata", "VAD_benchmark2_talker1.txt", lambda path: path.write_text("VAD\n1\n")),
        ("locata", "position_source_talker1.txt", Path.unlink),
        ("locata", "required_time.txt", lambda path: path.write_text("")),
        ("locata", "audio_array_benchmark2.wav", Path.unlink),
        (
            "locata",
            "audio_array_benchmark2.wav",
            lambda path: write_audio(path, np.zeros((11, 999))),
        ),
        ("rsl-dev", "RSL_100_65_F001_01.wav", lambda path: write_audio(path, np.zeros((6, 999)))),
        ("realman", "test_moving_source_location.csv", Path.unlink),
        ("realman", "TEST_S_GYM_0010_0003_CH3.flac", Path.unlink),
    ],
)
def test_a_damaged_corpus_names_the_file(command, tmp_path, data, pattern, damage):
    writers = {
        "locata": lambda root: write_locata(root, "dev", 1, "benchmark2", [20]),
        "rsl-dev": write_rsl2019,
        "realman": write_realman,
    }
    writers[data](tmp_path)
    damage(next(tmp_path.rglob(pattern)))
    outcome = command("evaluate", "srp-phat", "--data", data, "data.root=.")
    assert outcome.status == 2 and pattern in outcome.err
