"""What earlier releases stored, and what this one ships, still gives the same output."""

from pathlib import Path

import numpy as np
import pytest

import ssl_bench
from data_modules.arrays import load_array
from ssl_bench.bench.curves import validation_curve
from ssl_bench.bench.scoring import read_scores
from ssl_bench.saved import about_weights, find_weights, shipped_names
from tests.helpers import talker

TESTS = Path(__file__).parents[1]
OLD = TESTS / "format_1"
(RUN,) = OLD.glob("beamvote-base-*")


def last_frame(model, array, seconds=0.5):
    audio = talker(load_array(array), 40, seconds=seconds)
    return ssl_bench.load(model).localize(audio, 16_000, array).spectrum[-1]


@pytest.mark.parametrize(
    ("path", "key"), [(RUN, "run"), (RUN / "last.ckpt", "run"), (OLD / "crnn.pt", "crnn")]
)
def test_format_1_gives_the_output_that_it_gave(path, key):
    expected = np.load(OLD / "spectra.npz")[key]
    np.testing.assert_allclose(last_frame(path, "pepper"), expected, atol=1e-5)


def test_a_format_1_run_is_read_scored_and_trained_further(command):
    assert len(read_scores(next(RUN.glob("scores/*.csv")))) == 3
    assert validation_curve(RUN, "val/loss")[0] == [1, 2]
    assert about_weights(RUN / "model.pt")["sources_kind"] == "embedded"
    table = ["reproduce", "table5", "profile=smoke", "rows=beamvote-base", "columns=dynamic"]
    assert "8 scenes" in command(*table, f"model.weights={RUN}").out
    assert "8 + 8 scenes" in command(*table, f"training.start_from={RUN}/last.ckpt").out


def outputs_of(name):
    """For 4 and 12 microphones, or for the one of them that the model takes."""
    fixed = ssl_bench.load(name).model.fixed_array
    arrays = {4: "respeaker_usb_4mic", 12: "nao_benchmark2"}
    return {
        f"{name}/{count}": last_frame(name, array, 1)
        for count, array in arrays.items()
        if fixed is None or len(fixed) == count
    }


@pytest.mark.parametrize("name", shipped_names())
def test_shipped_weights_give_their_stored_output(name):
    stored = np.load(TESTS / "vectors" / "shipped.npz")
    for key, spectrum in outputs_of(name).items():
        np.testing.assert_allclose(spectrum, stored[key], atol=2e-3)
    assert {"commit", "scenes", "hours", "hardware"} <= about_weights(find_weights(name)).keys()


@pytest.mark.parametrize("path", sorted(TESTS.parent.glob("results/*-2h.pt")), ids=lambda p: p.stem)
def test_weights_of_the_equal_budget_open_and_spent_that_budget(path):
    about = about_weights(path)
    assert about["experiment"] == path.stem and "earlier_scenes" not in about
    assert about["core_hours"] == pytest.approx(2, rel=0.01)
    assert min(map(np.ptp, outputs_of(path).values())) > 0


def test_the_shipped_weights_stay_under_35_mb():
    assert sum(find_weights(name).stat().st_size for name in shipped_names()) < 35e6
