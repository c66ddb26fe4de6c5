"""The pair-training paper's models and labels."""

import numpy as np
import pytest
import soxr
import torch

import ssl_bench
from data_modules.arrays import load_array, unit_vectors
from data_modules.events import CLASSES, Events
from data_modules.example import Truth
from ssl_bench import checkpoint
from ssl_bench.config import load_experiment
from ssl_bench.config.schema import Loss
from ssl_bench.detections import heard_events
from ssl_bench.labels import FrameLabels, accdoa_labels, beams, delay_labels
from ssl_bench.metrics.delays import DelayMisses
from ssl_bench.models import Estimate, build_model
from ssl_bench.models.ipdnet import diffuse_phases, direct_phases
from ssl_bench.models.pairs.base import clip_spectra
from ssl_bench.models.pairs.hifta import MelFilterBank, Transformer, mel_bands
from ssl_bench.training.losses import delay_loss, phase_loss
from tests.helpers import SOLID, off_by, talker
from tests.ssl_bench.test_contract import IN_TENTHS

PEPPER = load_array("pepper")
MODELS = [*IN_TENTHS, "hifta-no-mlfb", "deepgcc", "deepgcc-tdoa", "mlp-gcc", "gcc-phat-sm"]


def at_24_khz(audio):
    return soxr.resample(audio.T, 16_000, 24_000).T.copy()


def one_frame(*sources):
    """Of (class, azimuth, elevation), all active."""
    classes, azimuth, elevation = torch.tensor(sources).T[:, None, :, None]
    return FrameLabels(torch.ones_like(classes).bool(), azimuth, elevation, classes.long())


@pytest.mark.parametrize("name", MODELS)
def test_streaming_saving_and_how_far_a_frame_hears_ahead(name, tmp_path):
    torch.manual_seed(0)
    config = load_experiment(name, ["profile=smoke"]).model
    model = build_model(config.name, config.options)
    mics = PEPPER if model.fixed_array is None else model.fixed_array
    checkpoint.write(checkpoint.describe(model, config.name, config.options, {}), tmp_path / "m.pt")
    audio, localizer = at_24_khz(talker(mics, 40, seconds=2.5)), ssl_bench.load("m.pt")
    whole = ssl_bench.Localizer(model).localize(audio, 24_000, mics)
    np.testing.assert_allclose(whole.times_s, np.arange(1, 26) / 10)
    assert whole.spectrum.min() >= 0 and whole.spectrum.max() <= 1

    stream = localizer.stream(24_000, mics)
    results = [*map(stream.push, np.split(audio, [1, 23_999, 24_000, 50_000], 1)), stream.flush()]
    streamed = np.concatenate([result.spectrum for result in results])
    np.testing.assert_allclose(streamed, whole.spectrum, atol=1e-4)
    assert sum(len(r.times_s) for r in results[:2]) == (0 if model.timing.block_s else 9)

    audio[:, 24_000:] = audio[::-1, 24_000:]
    changed = np.abs(localizer.localize(audio, 24_000, mics).spectrum - whole.spectrum).max(1)
    assert changed[:10].max() < 1e-7 < changed[10:].max()
    if model.fixed_array is not None:
        with pytest.raises(ssl_bench.InputError, match="one other array"):
            localizer.localize(audio, 24_000, mics * 1.1)


def test_the_filter_bank_equals_one_linear_map_for_each_band():
    bands, bank = mel_bands(), MelFilterBank(3)
    widths = [len(band) for band in bands]
    assert (min(widths), max(widths), sum(widths), bands[0][0], bands[-1][-1]) == (
        2,
        44,
        936,
        1,
        480,
    )
    parts = torch.randn(1, 3, 2, 481, 2)
    found = bank(parts)[0, 1]  # microphones 0 and 2
    for band, (bins, weight) in enumerate(zip(bands, bank.weight.split(widths), strict=True)):
        pair = parts[0, [0, 2]][:, :, bins]
        expected = torch.einsum("mtbp,bpmk->tk", pair, weight.view(-1, 2, 2, 3)) + bank.bias[band]
        torch.testing.assert_close(found[:, band], expected.relu())


def test_a_clips_spectra_are_a_centred_stft_less_its_first_frame():
    audio = torch.randn(2, 48_000)
    window = torch.hann_window(960)
    second = torch.stft(
        audio[:, 24_000:], 960, 480, 960, window, pad_mode="constant", return_complex=True
    )
    torch.testing.assert_close(clip_spectra(audio[None])[1], second.mT[:, 1:], atol=1e-3, rtol=0)


@pytest.mark.parametrize("head_size", [4, 16])
def test_attention_is_the_usual_one_however_wide_its_heads(head_size):
    layer, x = Transformer(8, 2, head_size, 0), torch.randn(3, 5, 8)
    query, key, value = layer.project(x).view(3, 5, 3, 2, head_size).permute(2, 0, 3, 1, 4)
    heard = (query @ key.mT / head_size**0.5).softmax(-1) @ value
    torch.testing.assert_close(layer._attend(x), layer.merge(heard.transpose(1, 2).flatten(2)))


def test_delay_labels_by_hand_and_against_gcc_phat():
    model = build_model("pair-tdoa", {"network": {"name": "gcc", "lags": 21}})
    pair = torch.tensor([[[0.05, 0, 0], [-0.05, 0, 0]]])
    target = delay_labels(model, pair, one_frame((5, 0.0, 0), (5, 90, 0), (3, 180, 60)))
    # 10 cm are 7.0 samples, and the second microphone hears +x later.
    assert target[0, 0, 0].nonzero().tolist() == [[3, 7], [5, 10], [5, 17]]

    noise = np.random.default_rng(0).normal(0, 1e-3, (4, 24_000))
    audio = torch.tensor(at_24_khz(talker(PEPPER, 200, 20, seconds=1)) + noise).float()
    scores = model.scores(model.outputs(audio[None])).mean(2, keepdim=True)
    right, wrong = (
        delay_labels(model, torch.tensor(PEPPER[None]), one_frame((5, azimuth, 20.0))).amax(-2)
        for azimuth in (200, 20)
    )
    assert DelayMisses.tally(scores, right).tolist() == [0, 6]
    assert DelayMisses.tally(scores, wrong)[0] >= 4
    (source,) = ssl_bench.Localizer(model).localize(audio, 24_000, PEPPER, sources=1).sources
    assert off_by(source.azimuth_deg, 200) < 8


def test_a_pair_too_wide_for_its_bins_is_refused_or_given_more(command):
    narrow = ["train", "hifta-tdoa", "profile=smoke", "data.sets.pepper-rooms.array=kinect_v1"]
    outcome = command(*narrow)
    assert outcome.status == 2 and "model.options.bins=33" in outcome.err
    assert command(*narrow, "model.options.bins=33").status == 0
    any_size = command(*narrow[:3], "data.sets.pepper-rooms.array=varied", "model.options.bins=69")
    assert "bins=71" in any_size.err


def test_deepgccs_target_is_a_gaussian_at_each_delay():
    target = torch.zeros(1, 1, 1, len(CLASSES), 32)
    target[..., 5, 10] = target[..., 2, 20] = 1
    bins = torch.arange(32.0)
    curve = torch.maximum(*((-((bins - at) ** 2) / (2 * 1.25**2)).exp() for at in (10, 20)))
    assert delay_loss(curve.expand(1, 1, 1, 5, 32), target, Loss()) < 1e-12
    assert delay_loss(curve.roll(1).expand(1, 1, 1, 5, 32), target, Loss()) > 1e-3


def test_step_2s_label_is_the_papers_gaussian():
    (width,) = load_experiment("hifta").training.first_beamwidths_deg
    expected = np.exp(-(np.radians(np.arange(360) - 100) ** 2) / 0.005)
    np.testing.assert_allclose(beams(torch.tensor(100.0), width), expected, atol=1e-3)


def test_accdoa_labels_give_back_their_events():
    accdoa = accdoa_labels(one_frame((3, 90.0, 30), (3, 10, 0), (9, 200, 0), (15, 0, 0)))
    np.testing.assert_allclose(accdoa[0, 0, [3, 13, 23]], unit_vectors(90, 30), atol=1e-6)
    frames = np.concatenate([np.zeros((2, 30)), accdoa[0].repeat(3, 1)])
    dog, piano = heard_events(np.arange(1, 6) / 10, frames)
    assert dog == ("dog", *map(pytest.approx, (90, 30, 0.2, 0.5))) and piano.label == "piano"
    estimate = Estimate.from_accdoa(accdoa)
    assert (estimate.spectrum[0, 0] > 0.99).nonzero().flatten().tolist() == [90, 200]
    assert estimate.elevation_deg[0, 0, 90] == pytest.approx(30, abs=1e-3)


def test_events_survive_the_trip_through_a_truth():
    classes = np.array([[5, 5, -1, 2], [-1, 5, -1, 5]])
    azimuth = np.array([[10, 11, 0, 200], [0, 90, 0, 12]], np.float32)
    back = Truth.of(Events(classes, azimuth, 0 * azimuth)).events()
    np.testing.assert_array_equal(back.classes[:2], classes)
    np.testing.assert_array_equal(back.azimuth_deg[:2][classes >= 0], azimuth[classes >= 0])


def test_ipdnets_loss_ignores_which_track_holds_the_talker():
    mics, labels = torch.tensor(SOLID[None]).float(), one_frame((5, 69.0, 20))
    direct, diffuse = direct_phases(mics, labels.vectors[:, 0])[:, 0], diffuse_phases(mics)
    tracks = torch.stack([diffuse, direct], 1)[:, None]
    assert phase_loss(tracks, labels, mics) == phase_loss(tracks.flip(2), labels, mics) == 0
    assert phase_loss(tracks, one_frame((5, 160.0, 10)), mics) > 0.1
    (table,) = build_model("ipdnet", {"width": 2}).prepare(mics)
    assert off_by(3 * ((direct @ table).argmax().item() // 7), 69) == 0


def test_a_model_of_whole_seconds_leaves_out_a_channel_that_dies():
    audio, localizer = talker(SOLID, 40, seconds=3), ssl_bench.load("hifta-small")
    audio[2, 20_000:] = 0
    with pytest.warns(UserWarning, match="channel 2"):
        result = localizer.localize(audio, 16_000, SOLID, sources=1)
    np.testing.assert_allclose(result.times_s, np.arange(1, 31) / 10)
    assert result.dead_channels == (2,) and off_by(result.sources[0].azimuth_deg, 40) < 10
