"""What every model must do."""

import numpy as np
import pytest
import torch
from torch.utils.data import default_collate

import ssl_bench
from data_modules.arrays import load_array
from data_modules.example import Example
from ssl_bench import checkpoint
from ssl_bench.config import load_experiment, packaged_names
from ssl_bench.models import build_model, model_names
from ssl_bench.state import State
from ssl_bench.training.module import SpectrumModule
from tests.helpers import SOLID, off_by, plane_wave, streamed, talker, with_hiss

EXPERIMENTS = [
    "beamvote",
    "crnn-4",
    "crnn-12",
    "gi-doaenet-pm",
    "gi-doaenet-fm",
    "gi-doaenet-pm-invariant",
    "neural-srp",
    "unet-srp",
    "ipdnet-small",
]
IN_TENTHS = ["hifta", "hifta-tdoa", "hifta-seld", "seldnet"]  # see test_pair_models.py
CLASSICAL = ["music", "music-paper", "srp-phat", "srp-phat-paper"]
every_model = pytest.mark.parametrize("name", EXPERIMENTS + CLASSICAL)


def make(name):
    torch.manual_seed(0)
    config = load_experiment(name).model
    model = build_model(config.name, config.options)
    return model, load_array(SOLID[:4]) if model.fixed_array is None else model.fixed_array


def spectrum(model, audio, mics):
    return ssl_bench.Localizer(model).localize(audio, 16_000, mics).spectrum


def test_the_contract_covers_every_model():
    covered = {load_experiment(name).model.name for name in EXPERIMENTS + CLASSICAL + IN_TENTHS}
    assert covered == set(model_names())
    assert set(EXPERIMENTS + CLASSICAL) <= set(packaged_names("models"))


@pytest.mark.parametrize(
    ("name", "parameters"),
    [
        ("gi-doaenet-pm", 2_070_404),
        ("neural-srp", 867_461),
        ("unet-srp", 7_641_600),
        ("crnn-4", 2_365_368),
        ("crnn-12", 2_374_584),
        ("ipdnet", 832_516),
        ("hifta-tdoa", 19_409_466),
        ("hifta", 19_409_466 - 48_762 + 3_137_360),
        ("hifta-no-mlfb", 19_366_458 - 48_762 + 3_137_360),
        ("hifta-planar", 19_409_466 - 48_762 + 5_953_360),
        ("hifta-seld", 19_409_466 - 48_762 + 2_807_030),
        ("deepgcc-tdoa", 44_339),
        ("deepgcc", 6_253_699),
        ("mlp-gcc", 2_675_360),
        ("mlp-gcc-planar", 3_797_360),
        ("seldnet", 496_734),
    ],
)
def test_sizes_are_the_published_ones(name, parameters):
    assert sum(p.numel() for p in make(name)[0].parameters()) == parameters


@every_model
def test_a_frame_depends_only_on_audio_before_its_time(name):
    model, mics = make(name)
    audio = talker(mics, 40, seconds=0.5)
    changed = np.concatenate([audio[:, :4096], talker(mics, 200, seconds=0.5)[:, 4096:]], 1)
    result = ssl_bench.Localizer(model).localize(audio, 16_000, mics)
    difference = np.abs(result.spectrum - spectrum(model, changed, mics)).max(1)
    assert result.spectrum.min() >= 0 and result.spectrum.max() <= 1
    assert difference[result.times_s <= 4096 / 16_000].max() < 1e-6 < difference[-1]


@every_model
def test_any_split_into_blocks_gives_the_offline_result(name):
    model, mics = make(name)
    audio = talker(mics, 40, seconds=0.7003)
    stream = ssl_bench.Localizer(model).stream(16_000, mics)
    cuts = [0, 1, 511, 512, 513, 640, 768, 1000, 9000, 9100]
    results = [*map(stream.push, np.split(audio, cuts, axis=1)), stream.flush()]
    assert results[0].spectrum.shape == (0, 360)
    offline = spectrum(model, audio, mics)
    at_random = streamed(ssl_bench.Localizer(model).stream(16_000, mics), audio, seed=len(name))
    for split in (results, at_random):
        np.testing.assert_allclose(np.concatenate([r.spectrum for r in split]), offline, atol=1e-4)


@every_model
def test_a_saved_model_rebuilds_itself(name, tmp_path):
    (model, mics), config = make(name), load_experiment(name).model
    checkpoint.write(checkpoint.describe(model, config.name, config.options, {}), tmp_path / "m.pt")
    audio = talker(mics, 40, seconds=0.25)
    reloaded = ssl_bench.load("m.pt").localize(audio, 16_000, mics).spectrum
    np.testing.assert_array_equal(reloaded, spectrum(model, audio, mics))


@every_model
def test_silence_gives_finite_output_and_gradients(name):
    model, mics = make(name)
    geometry = model.prepare(torch.tensor(mics[None]).float())
    estimate = model(torch.zeros(1, len(mics), 4096), geometry, State())
    assert estimate.spectrum.isfinite().all()
    if name not in CLASSICAL:
        sum(logits.square().mean() for logits in estimate.logits).backward()
        assert all(p.grad.isfinite().all() for p in model.parameters())
    assert (
        ssl_bench.Localizer(model).localize(np.zeros((len(mics), 8000)), 16_000, mics).sources == []
    )


@every_model
def test_order_matters_only_where_declared(name):
    model, mics = make(name)
    audio, order = talker(mics, 40, seconds=0.3), np.roll(np.arange(len(mics)), 1)
    if model.fixed_array is not None:
        with pytest.raises(ssl_bench.InputError, match="one other array"):
            spectrum(model, audio[order], mics[order])
    else:
        difference = np.abs(
            spectrum(model, audio[order], mics[order]) - spectrum(model, audio, mics)
        )
        assert (difference.max() < 1e-4) == model.order_invariant


@pytest.mark.parametrize("name", EXPERIMENTS[:-1])
def test_a_learned_model_can_overfit_one_batch(name):
    model, mics = make(name)
    noise, azimuths = np.random.default_rng(0).normal(0, 0.3, 1536), (0.0, 90.0)
    batch = default_collate(
        [
            Example(
                with_hiss(plane_wave(noise, mics, azimuth)),
                mics.astype(np.float32),
                np.ones((1, 1536), bool),
                np.full((1, 12), azimuth, np.float32),
                np.zeros((1, 12), np.float32),
            )
            for azimuth in azimuths
        ]
    )
    module = SpectrumModule(model, load_experiment(name).training)
    optimizer = torch.optim.Adam(module.parameters(), 2e-3, fused=True)
    for _ in range(200):
        loss, estimate = module.step(batch)
        heights, peaks = estimate.spectrum[:, -1].detach().max(-1)
        if heights.min() > 0.7 and off_by(peaks.numpy(), azimuths).max() <= 1:
            return
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
    pytest.fail(f"peaks of {heights} at {peaks}")
