"""The fast paths give the plain one's results. Nothing here depends on how long anything takes."""

import json
from pathlib import Path

import numpy as np
import pytest
import torch

import ssl_bench
from data_modules.loading import finished
from data_modules.scenes import SceneSet
from ssl_bench import engine
from ssl_bench.config import load_experiment
from ssl_bench.speed import cases, report
from tests.helpers import SOLID, talker


@pytest.mark.parametrize("name", ["dynamic", "realistic-long", "realistic-clean", "pairs-events"])
def test_a_scene_is_the_same_alone_and_in_a_batch(embedded, name):
    scenes = SceneSet(load_experiment(None).data.sets[name], embedded, "train")
    batch = finished(scenes.batch(range(6), channels=3 + (name == "dynamic")))
    for index, audio in enumerate(batch.audio):
        alone = scenes.example(index, channels=len(audio))
        np.testing.assert_allclose(audio, alone.audio, atol=1e-4)
        np.testing.assert_array_equal(batch.voiced[index], alone.voiced)


def test_a_live_stream_moves_to_a_cached_graph_and_gives_the_same(monkeypatch):
    audio, localizer = talker(SOLID, 40), ssl_bench.load("beamvote")
    expected = ssl_bench.load("beamvote", graphs=False).localize(audio, 16_000, SOLID).spectrum
    stream, blocks = localizer.stream(16_000, SOLID), np.split(audio, 60, 1)
    spectra = [stream.push(block).spectrum for block in blocks[:20]]
    localizer.setup(SOLID).engine.wait_for_graph(1, len(SOLID))
    with monkeypatch.context() as patch:
        patch.setattr(engine.Engine, "_in_pytorch", lambda *_: pytest.fail("not in the graph"))
        spectra += [stream.push(block).spectrum for block in blocks[20:40]]
    spectra.append(stream.push(np.concatenate(blocks[40:], 1)).spectrum)  # PyTorch again
    np.testing.assert_allclose(np.concatenate(spectra), expected, atol=1e-4)
    assert len(list(Path("user-cache").rglob("*.onnx"))) == 1

    monkeypatch.setattr(engine, "_LOOK_AFTER_S", 1e-9)
    for mics, cached in ((SOLID, True), (SOLID * 1.01, False)):
        later = ssl_bench.load("beamvote")
        later.stream(16_000, mics).push(audio[:, :512])
        assert later.setup(mics).engine._graphs[1].ready == cached

    calls, hooked = [], ssl_bench.load("beamvote")
    hooked.model.head.register_forward_hook(lambda *_: calls.append(1))
    list(map(hooked.stream(16_000, SOLID).push, np.split(audio[:, :1024], 4, 1)))
    assert len(calls) == 3

    before = localizer.stream(16_000, SOLID).push(audio[:, :512]).spectrum
    with torch.no_grad():
        localizer.model.head.bias += 1
    assert (localizer.stream(16_000, SOLID).push(audio[:, :512]).spectrum > 2 * before).mean() > 0.9

    (graph,) = Path("user-cache").rglob("*.onnx")
    graph.write_bytes(b"")
    assert len(ssl_bench.load("beamvote").stream(16_000, SOLID).push(audio[:, :512]).times_s) == 1
    assert not graph.exists()


def test_the_benchmark_compares_with_the_peers_that_are_installed(command, monkeypatch):
    work = ("inference.localize", "srp-phat", 4, 1)
    few = [
        cases.Case("A", work, ("inference.real_time",), "real time", 1e9),
        cases.Case("B", work, ("simulation.gpurir",), "a peer", 2, needs="not_installed"),
        cases.Case("C", ("corpora.read", "locata")),
    ]
    monkeypatch.setitem(cases.GROUPS, "few", few)
    outcome = command("benchmark", "few", "--one-thread", "--seconds", "0", "--json")
    first, second, third = found = list(map(json.loads, outcome.out.splitlines()))
    assert first["ratio"] == pytest.approx(1000 / first["ms"]) and first["peak_mb"] > 100
    assert (second["ratio"], second["against"]) == (None, "a peer: not installed")
    assert third["note"] == "not found"
    assert "missed" in report.markdown(found) and "PyTorch" in report.markdown(found)
    assert "Did you mean 'inference'" in command("benchmark", "inferense").err
