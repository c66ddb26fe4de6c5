from itertools import permutations

import numpy as np
import pytest
import torch

from data_modules.example import Truth
from ssl_bench.decoding import pick_peaks
from ssl_bench.labels import beams, frame_labels
from ssl_bench.metrics import (
    Accuracy10,
    MeanAbsoluteError,
    bootstrap_interval,
    frame_errors,
    matched_error_deg,
)
from ssl_bench.timing import Timing
from tests.helpers import off_by


def labelled(voiced, azimuths):
    steps = np.repeat(np.array(azimuths, np.float32)[:, None], voiced.shape[1] // 128, 1)
    return Truth(voiced, steps, steps * np.nan)


def test_errors_are_circular_and_take_the_best_pairing():
    assert matched_error_deg(np.array([359]), np.array([1])) == 2
    assert matched_error_deg(np.array([10, 200]), np.array([198, 13])) == 2.5
    truth, estimates = np.random.default_rng(0).uniform(0, 360, (2, 200, 4))
    brute = np.min(
        [off_by(truth, estimates[:, order]).mean(1) for order in permutations(range(4))], 0
    )
    np.testing.assert_allclose(matched_error_deg(truth, estimates), brute)


def test_metrics_average_each_utterance_first():
    mae, accuracy = MeanAbsoluteError(), Accuracy10()
    for errors in ([2.0, 10.0, 12.0, 16.0], [], [40.0]):
        mae.update(torch.tensor(errors))
        accuracy.update(torch.tensor(errors))
    assert (mae.compute(), accuracy.compute()) == (25, 25)


def test_a_label_frame_is_scored_on_the_latest_estimate_made_by_then():
    spectrum = np.eye(360)[[100, 120, 150]]
    errors = frame_errors(
        spectrum, np.array([640, 896, 2000]) / 16_000, labelled(np.ones((1, 1024), bool), [90])
    )
    assert errors.tolist() == [90, 10, 10, 30, 30]


def test_only_active_talkers_count():
    voiced = np.zeros((2, 1024), bool)
    voiced[0, :512], voiced[1, :342] = True, True  # two thirds of the first frame
    example = labelled(voiced, [10, 200])
    assert frame_labels(example, Timing()).active.sum(1).tolist() == [2, 1]
    spectrum = np.tile(np.eye(360)[12] + 0.5 * np.eye(360)[204], (5, 1))
    assert frame_errors(spectrum, Timing().times_s(5), example).tolist() == [3, 2]


def test_the_papers_picker_takes_a_shoulder_where_ours_takes_a_peak():
    spectrum = (beams(torch.tensor([358.0]), 20) + 0.4 * beams(torch.tensor([180.0]), 5)).numpy()
    assert pick_peaks(spectrum, 2).tolist() == [[358, 180]]
    assert off_by(pick_peaks(spectrum, 2, "paper")[0], 358).tolist() == [0, 11]


def test_a_soft_label_is_3_db_down_at_its_beamwidth():
    assert beams(torch.tensor(2.0), 16)[[2, 18, 346]].tolist() == pytest.approx(
        [1, 0.7071, 0.7071], abs=1e-3
    )


def test_the_interval_matches_the_normal_one_for_a_large_sample():
    values = np.random.default_rng(0).normal(20, 10, 400)
    margin = 1.96 * values.std() / 20
    assert bootstrap_interval(values) == pytest.approx(
        (values.mean() - margin, values.mean() + margin), abs=0.1
    )
