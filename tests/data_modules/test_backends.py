import sys
from types import SimpleNamespace

import numpy as np
import pyroomacoustics as pra
import pytest
import scipy.signal

import ssl_bench
from data_modules.acoustics.backends import gpurir_responses, pyroomacoustics_responses
from data_modules.acoustics.builtin import room_responses
from data_modules.acoustics.images import LEAD
from data_modules.acoustics.room import Room
from data_modules.errors import InputError
from data_modules.loading import DataModule, Phase
from data_modules.scenes import SceneSet, SceneSettings
from tests.helpers import off_by

ROOM, SOURCES = Room((4.585, 6.903, 3.144), 0.6), np.array([[1.8, 3.4, 1.7]])
MICS = np.array([[3.0, 2.1, 1.4], [3.05, 2.16, 1.43]])


@pytest.mark.parametrize("simulate", [pyroomacoustics_responses, gpurir_responses])
def test_back_ends_agree_on_delay_gain_and_decay(simulate):
    if simulate is gpurir_responses:
        pytest.importorskip("gpuRIR", reason="needs gpuRIR, and so a GPU")
    ours, theirs = (
        room_responses(ROOM, SOURCES, MICS, np.random.default_rng(0))[0].mix(),
        simulate(ROOM, SOURCES, MICS)[0],
    )
    high_pass = scipy.signal.butter(2, 100, "high", fs=16_000, output="sos")
    for pair in zip(ours, theirs, strict=True):
        a, b = (scipy.signal.sosfilt(high_pass, response) for response in pair)
        assert abs(a[:180].argmax() - b[:180].argmax()) <= 1
        assert abs(20 * np.log10(a[:180].max() / b[:180].max())) < 1
        rt60_s = [pra.experimental.measure_rt60(x, 16_000, decay_db=20) for x in (a, b)]
        assert rt60_s[1] == pytest.approx(rt60_s[0], rel=0.25)


def test_pyroomacoustics_scenes_have_true_labels_and_name_their_back_end(embedded):
    easy = {
        "talkers": [1],
        "snr_db": (30, 30),
        "rt60_s": (0.2, 0.22),
        "distance_m": (0.6, 1),
        "duration_s": 1,
    }
    scenes = SceneSet(
        SceneSettings(array="tau_tetrahedral", backend="pyroomacoustics", **easy), embedded, "test"
    )
    for example in map(scenes.example, range(3)):
        spectrum = ssl_bench.load("srp-phat").localize(example.audio, 16_000, example.mics).spectrum
        assert off_by(spectrum.sum(0).argmax(), example.azimuth_deg[0, 0]) <= 4
    assert "pyroomacoustics" in " ".join(scenes.as_corpus(1).notes)


def test_a_missing_gpurir_is_never_replaced(embedded, monkeypatch):
    monkeypatch.setitem(sys.modules, "gpuRIR", None)
    with pytest.raises(InputError, match="make install-gpurir"):
        SceneSet(SceneSettings(backend="gpurir"), embedded, "test")


def test_gpurir_is_called_as_it_documents_and_refuses_workers(embedded, monkeypatch):
    """A mock: this checks the arguments and the lead, not gpuRIR."""
    calls = []

    def simulate(room_sz, beta, pos_src, pos_rcv, nb_img, Tmax, fs, Tdiff, c):
        calls.append((beta.tolist(), Tdiff, Tmax, fs))
        return np.ones((len(pos_src), len(pos_rcv), 10), np.float32)

    monkeypatch.setitem(
        sys.modules,
        "gpuRIR",
        SimpleNamespace(simulateRIR=simulate, t2n=lambda T, rooms_sz, c: [1] * 3),
    )
    assert gpurir_responses(ROOM, SOURCES, MICS)[0].argmax(1).tolist() == [LEAD, LEAD]
    assert calls == [
        (
            pytest.approx([0.8961] * 6, abs=1e-3),
            pytest.approx(0.12, abs=1e-4),
            pytest.approx(0.4),
            16_000,
        )
    ]
    scenes = SceneSet(SceneSettings(backend="gpurir"), embedded, "train")
    with pytest.raises(InputError, match=r"machine\.workers=0"):
        DataModule([Phase(0, [(scenes, 1)], scenes)], 4, 1, 2, workers=2)
