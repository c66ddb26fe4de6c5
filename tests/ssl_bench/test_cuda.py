"""On a GPU, everything gives what the CPU gives."""

import numpy as np
import pytest
import torch
from lightning.pytorch.utilities import move_data_to_device

import ssl_bench
from data_modules.loading import finished
from data_modules.scenes import SceneSet
from ssl_bench.config import load_experiment
from tests.helpers import talker
from tests.ssl_bench.test_contract import every_model, make

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")


@pytest.mark.parametrize("name", ["dynamic", "realistic-long", "realistic-clean", "pairs-events"])
def test_a_scene_is_the_same_on_either_device(embedded, name):
    scenes = SceneSet(load_experiment(None).data.sets[name], embedded, "train")
    batch = finished(move_data_to_device(scenes.batch(range(12), channels=5), "cuda"))
    assert batch.audio.is_cuda
    for index, audio in enumerate(batch.audio.cpu()):
        np.testing.assert_allclose(audio, scenes.example(index, channels=5).audio, atol=1e-4)


@every_model
def test_a_model_gives_the_same_spectrum_on_either_device(name):
    model, mics = make(name)
    audio = talker(mics, 40, seconds=1.1)
    expected = ssl_bench.Localizer(model).localize(audio, 16_000, mics).spectrum
    found = ssl_bench.Localizer(model.cuda()).localize(audio, 16_000, mics).spectrum
    np.testing.assert_allclose(found, expected, atol=1e-3)


@pytest.mark.parametrize("name", ["gi-doaenet-warm", "beamvote-base", "hifta-small-tdoa"])
def test_weights_trained_on_a_gpu_open_on_the_cpu(command, name):
    outcome = command("train", name, "profile=smoke", "machine.workers=2")
    assert outcome.status == 0, outcome.err
    path = outcome.out.strip()
    assert torch.cuda.get_device_name() in torch.load(path, weights_only=True)["about"]["hardware"]
    weights = list(ssl_bench.load(path).model.parameters())
    assert all(weight.is_cpu and weight.isfinite().all() for weight in weights)
