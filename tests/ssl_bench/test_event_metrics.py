"""The expected figures come from the public reference implementations; see tests/vectors."""

import json
from pathlib import Path

import numpy as np
import pytest
import torch

from data_modules.errors import InputError
from data_modules.events import Events
from ssl_bench.metrics import Msld, Seld2018, Seld2021, accdoa_events

THRESHOLDS = (0.2, 0.45, 0.7)


def cases(name):
    return json.loads((Path(__file__).parents[1] / f"vectors/{name}.json").read_text())["cases"]


def each_case(name):
    return pytest.mark.parametrize("case", cases(name), ids=lambda case: case["name"])


def scored(metric, *arguments):
    metric.update(*arguments)
    return {name: value.numpy() for name, value in metric.compute().items()}


def assert_figures(figures, expected):
    for name, value in figures.items():
        tolerance = 1e-3 if "deg" in name else 1e-5 if name == "seld" else 1e-6
        wanted = np.array(expected[name], float)
        np.testing.assert_allclose(value, wanted, rtol=0, atol=tolerance, err_msg=name)


def msld_arguments(case):
    slots = [(azimuths + [np.nan] * 2)[:2] for azimuths in case["azimuths_deg"]]
    return np.array(case["spectra"]), np.array(slots)


def spikes(*frames):
    spectra = np.zeros((len(frames), 360))
    for spectrum, heights in zip(spectra, frames, strict=True):
        spectrum[list(heights)] = list(heights.values())
    return spectra


def listed_events(rows, frames):
    table = np.full((3, 4, frames), np.nan)
    table[0] = -1
    for frame, *event in rows:
        table[:, (table[0, :, frame] >= 0).sum(), frame] = event
    return Events(table[0].astype(int), table[1], table[2])


@each_case("msld")
@pytest.mark.parametrize(("variant", "key"), [("he", "he2018"), ("paper", "an2023")])
def test_msld_equals_the_references(case, variant, key):
    figures = scored(Msld(variant, THRESHOLDS), *msld_arguments(case))
    if (reference := case[f"expected_{key}"]) is None:
        assert all(np.isfinite(value).all() for value in figures.values())
        return
    expected = {name: [d[name] for d in reference["detection"]] for name in ("precision", "recall")}
    for suffix, subset in (("", "overall"), ("_1", "sources_1"), ("_2", "sources_2")):
        expected[f"mae_deg{suffix}"] = reference[subset]["mae"]
        expected[f"acc{suffix}"] = reference[subset]["acc"]
    assert figures.keys() == expected.keys()
    assert_figures(figures, expected)


def test_the_papers_variant_counts_a_lacking_estimate_as_wrong():
    figures = scored(Msld("paper"), spikes({40: 0.9}), [[42, 200]])
    assert [figures[name] for name in ("mae_deg", "acc", "precision", "recall")] == [
        46,
        0.5,
        1,
        0.5,
    ]


@pytest.mark.parametrize(("variant", "acc", "recall"), [("he", 0.5, 0.5), ("paper", 0, 0)])
def test_msld_on_its_tolerance_and_on_a_threshold(variant, acc, recall):
    assert scored(Msld(variant), spikes({45: 1}, {46: 1}), [[40], [40]])["acc"] == acc
    on_threshold = scored(Msld(variant, [0.5]), spikes({40: 0.5}, {40: 0.4}), [[40], [40]])
    assert on_threshold["recall"] == recall


def test_plateaus_give_one_peak():
    plateau = spikes(dict.fromkeys(range(100, 105), 1.0))
    assert scored(Msld("he"), plateau, [[100]])["mae_deg"] == 0
    assert scored(Msld("paper"), plateau, [[102]])["mae_deg"] == 0
    across_zero = scored(Msld("he"), spikes({359: 1, 0: 1}), [[0]])
    assert across_zero["mae_deg"] == 0 and across_zero["precision"] == 1


def test_hes_hits_equal_pairing_anew_at_each_threshold_in_crowded_frames():
    rng = np.random.default_rng(0)
    bins, thresholds = np.arange(0, 45, 9), np.linspace(0.05, 0.95, 10)
    spectra = spikes(*(dict(zip(bins, rng.random(5), strict=True)) for _ in range(60)))
    truth = np.where(rng.random((60, 4)) < 0.2, np.nan, rng.uniform(0, 30, (60, 4)))

    def hits(spectrum, azimuths, threshold):
        pairs = [(abs(b - a), b, a) for b in bins[spectrum[bins] >= threshold] for a in azimuths]
        taken = set()
        for _, *pair in sorted(pair for pair in pairs if pair[0] <= 5):
            taken |= set(pair) if taken.isdisjoint(pair) else set()
        return len(taken) / 2

    expected = [sum(map(hits, spectra, truth, [t] * 60)) for t in thresholds]
    recall = scored(Msld("he", thresholds), spectra, truth)["recall"]
    assert recall * np.isfinite(truth).sum() == pytest.approx(expected)


@pytest.mark.parametrize("variant", ["he", "paper"])
def test_msld_is_the_same_for_any_batching_and_for_tensors(variant):
    spectra, truth = (np.tile(a, (3000 // len(a), 1)) for a in msld_arguments(cases("msld")[-1]))
    metric = Msld(variant, THRESHOLDS)
    for part in np.split(np.arange(len(truth)), [0, 1, 700]):
        metric.update(torch.tensor(spectra[part], requires_grad=True), torch.tensor(truth[part]))
    assert metric.total.numpy() == pytest.approx(metric.tally(spectra, truth))


@each_case("seld_accdoa")
def test_seld_of_accdoa_equals_the_references(case):
    arrays = case["reference"], case["prediction"]
    assert_figures(scored(Seld2018(), *arrays), case["expected_seldnet2018"])
    for horizontal, key in ((False, "expected_dcase2021"), (True, "expected_dcase2021_xy")):
        events = [accdoa_events(array, horizontal) for array in arrays]
        assert_figures(scored(Seld2021(), *events), case[key])
        counts = [case[key]["counts"][name] for name in ("tp", "fp", "fn", "n_ref", "loc_tp")]
        assert Seld2021.tally(*events)[:5].tolist() == counts


@each_case("seld_events")
def test_seld_of_several_instances_equals_the_reference(case):
    events = [listed_events(case[side], case["n_frames"]) for side in ("reference", "prediction")]
    figures = scored(Seld2021(), *events)
    assert list(figures) == ["er", "f", "le_deg", "lr", "seld"]
    assert_figures(figures, case["expected_dcase2021"])


def test_accdoa_fills_the_first_slots_and_horizontal_events_are_scored_by_azimuth():
    accdoa = torch.tensor([[0.1, 0, 0, -0.6, 0, 0.6], [0, 0, 0, 0, 0, 0]])
    np.testing.assert_allclose(accdoa_events(accdoa), [[[1, -1]], [[270, np.nan]], [[45, np.nan]]])
    reference = listed_events([[0, 1, 280, -50]], 2)
    assert scored(Seld2021(), reference, accdoa_events(accdoa, True))["le_deg"] == pytest.approx(10)


def recordings():
    """For each metric: a way to make it, and the arguments of several updates."""
    arrays = [(case["reference"], case["prediction"]) for case in cases("seld_accdoa")]
    spectra = [msld_arguments(case) for case in cases("msld")]
    return [
        (lambda: Msld("he", THRESHOLDS), spectra),
        (lambda: Msld("paper", THRESHOLDS), spectra),
        (Seld2021, [tuple(map(accdoa_events, pair)) for pair in arrays]),
        (Seld2018, arrays),
    ]


@pytest.mark.parametrize(("make", "updates"), recordings())
def test_summaries_broadcast_and_ranks_add_up(make, updates):
    tallies = np.array([make().tally(*arguments) for arguments in updates])
    together = type(make()).summary(tallies.reshape(2, 5, -1))
    for at, arguments in enumerate(updates):
        one = {name: value[divmod(at, 5)] for name, value in together.items()}
        assert_figures(scored(make(), *arguments), one)

    ranks = [make(), make()]
    for at, arguments in enumerate(updates):
        ranks[at % 2].update(*arguments)
    ranks[0].sync(lambda own, group: [own, ranks[1].total], distributed_available=lambda: True)
    assert ranks[0].total.numpy() == pytest.approx(tallies.sum(0))


def test_recordings_with_no_frames_or_no_slots_add_nothing():
    nothing = np.zeros((0, 30))
    assert not Seld2021.tally(accdoa_events(nothing), accdoa_events(nothing)).any()
    assert not Seld2018.tally(nothing, nothing).any()
    assert not Msld().tally(np.zeros((3, 360)), np.zeros((3, 0))).any()


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: Msld("hee"), "Did you mean 'he'"),
        (lambda: Msld().update(np.zeros((4, 360)), np.zeros((2, 4))), "frames, slots"),
        (lambda: Msld().update(np.full((1, 360), np.nan), [[0]]), "NaN"),
        (lambda: accdoa_events(np.zeros((4, 10))), "classes"),
        (lambda: accdoa_events(np.full((4, 3), np.nan)), "NaN"),
        (lambda: Seld2021.tally(listed_events([], 3), listed_events([], 4)), "same length"),
        (lambda: Seld2018.tally(np.zeros((1, 6)), np.zeros((5, 6))), "same shape"),
    ],
)
def test_bad_input_is_refused(call, words):
    with pytest.raises(InputError, match=words):
        call()
