"""The pair-training paper's two steps, and Tables I to IV."""

import json
from pathlib import Path

import numpy as np
import pytest
import torch

import ssl_bench
from data_modules.arrays import load_array, unit_vectors
from data_modules.corpora.event_corpora import EVENT_CORPORA
from data_modules.errors import InputError
from data_modules.events import CLASSES
from data_modules.recorded import ClipSet
from data_modules.scenes import SceneSet
from data_modules.scenes.settings import SceneSettings
from data_modules.sources import open_sources
from data_modules.sources.event_pools import event_pool
from ssl_bench.config import load_table
from ssl_bench.training.runs import training_run
from tests import event_corpora
from tests.corpora import write_audio
from tests.helpers import SQUARE, off_by, speech, talker
from tests.ssl_bench.test_table import records


def weights(name):
    path = training_run(name, ["profile=smoke", "data.scenes.duration_s=1"]).model_path
    return torch.load(path, weights_only=True)["weights"]


def test_the_four_tables_run_on_stand_ins_and_say_so(command):
    for number, figure in ((1, 4), (2, 4), (3, 4), (4, 6)):
        name = f"table{number}"
        outcome = command("reproduce", name, "profile=smoke", "data.scenes.duration_s=1")
        assert outcome.status == 0, outcome.err
        table, found = load_table(name)[0], records(name)
        assert [line["method"] for line in found[:: len(table.measures)]] == table.rows
        assert all(line["value"] for line in found[:: len(table.measures)])
        page = Path(f"runs/{name}/{name}.html").read_text()
        assert "simulated stand-ins for" in page and f"Fig. {figure}." in page
        assert "barely trained" in page and "looks up to 1 s ahead" in page
    beamvote = {r["measure"]: r for r in records("table3") if r["method"] == "beamvote"}
    assert float(beamvote["acc_percent"]["value"]) > 60
    assert beamvote["mae_deg"]["dataset"] == "planar-test"

    # Step 2 began from step 1, and went on training the pair's network.
    first, second = (weights(name)["network.frame_tokens"] for name in ("hifta-tdoa", "hifta"))
    assert 0 < (first - second).abs().max() < 0.002


def test_step_1_trains_on_any_mix_of_corpora_and_table_1_scores_sslr(command, tmp_path):
    for make in (event_corpora.make_sslr, event_corpora.make_tut, event_corpora.make_dcase2021):
        make(tmp_path)
    shares = "{sslr: 1, tut-ca: 1, dcase2021: 1, pairs-speech: 1}"
    stage = f"{{scenes: {shares}, validation: sslr, rate: 1e-3, weight_decay: 0}}"
    mixed = [f"training.stages=[{stage}]", "training.scenes_per_epoch=6", "data.root=."]
    outcome = command("train", "hifta-tdoa", "profile=smoke", *mixed)
    assert outcome.status == 0 and all(f"{n} (" in outcome.err for n in ("sslr", "tut-ca"))
    rows = "rows=srp-phat,hifta"
    assert command("reproduce", "table1", "profile=smoke", rows, "data.root=.").status == 0
    assert "stand-in" not in Path("runs/table1/table1.md").read_text().splitlines()[0]
    assert (records("table1")[0]["dataset"], float(records("table1")[0]["value"]) < 15) == (
        "sslr",
        True,
    )
    assert command("evaluate", "srp-phat", "--data", "dcase2021", "data.root=.").status == 0


def test_a_recorded_clip_keeps_its_labels_with_any_four_microphones(tmp_path):
    event_corpora.make_tut(tmp_path)
    clips = ClipSet("tut", EVENT_CORPORA["tut-ca"](tmp_path, splits=["train"]), 24_000, 4, 0)
    examples = [clips.example(index) for index in range(12)]
    assert len({example.mics.tobytes() for example in examples}) > 6
    alone = [e for e in examples if len(e.voiced) == 1 and e.voiced.mean() > 0.3]
    assert alone and examples[0].audio.shape == (4, 24_000)
    for example in alone:
        result = ssl_bench.load("srp-phat").localize(example.audio, 24_000, example.mics, sources=1)
        truth = example.azimuth_deg[0, example.voiced[0, ::128].argmax() + 1]
        assert off_by(result.sources[0].azimuth_deg, truth) < 10


def test_the_papers_figure_follows_its_measure(command):
    chosen = ["rows=music", "measures=[acc_percent,recall_percent]"]
    assert command("reproduce", "table3", "profile=smoke", *chosen).status == 0
    assert [line["paper"] for line in records("table3")] == ["78.02", ""]


def test_table_3_takes_a_users_measured_responses(command):
    mics, lines = load_array("planar8_micpairtrain"), ["audio,array,azimuth_deg"]
    for azimuth in (20, 130, 250):
        delays = 40 - mics @ unit_vectors(azimuth, 0) * 16_000 / 343
        write_audio(
            Path(f"rirs/planar/{azimuth}.wav"), np.sinc(np.arange(80) - delays[:, None]) / 2
        )
        lines.append(f"{azimuth}.wav,planar8_micpairtrain,{azimuth}")
    Path("rirs/planar/manifest.csv").write_text("\n".join(lines))
    rows = "rows=beamvote,mlp-gcc-planar"
    assert command("reproduce", "table3", "profile=smoke", rows, "data.root=.").status == 0
    found = records("table3")
    assert found[0]["dataset"] == "planar-measured" and float(found[0]["value"]) < 10
    assert found[6]["value"]


def test_events_come_from_class_folders_then_nigens_then_generators(tmp_path):
    for name in (f"{kind}/{n}.wav" for kind in ("speech", "noise") for n in "abc"):
        write_audio(tmp_path / name, speech(1))

    def classes(split="train"):
        pool, text = event_pool(open_sources("auto", str(tmp_path)), split, tmp_path)
        return {clip.name for clip in pool.clips if clip.group != "speech"}, text

    assert "generated" in classes()[1] and not classes()[0] & classes("test")[0]
    event_corpora.make_nigens(tmp_path)
    assert "NIGENS" in classes()[1]
    event_corpora.make_nigens(alone := tmp_path / "no-speech-here")
    assert "NIGENS" in event_pool(open_sources("auto", str(alone)), "val", alone)[1]
    assert "NIGENS" not in event_pool(open_sources("embedded"), "val", alone)[1]
    for number in range(5):
        write_audio(tmp_path / f"events/Dog/{number}.wav", speech(1))
    assert [len(classes(split)[0]) for split in ("train", "val", "test")] == [3, 1, 1]
    assert classes()[1].endswith("(dog, speech)")
    write_audio(tmp_path / "events/dogs/1.wav", speech(1))
    with pytest.raises(InputError, match="Did you mean 'dog'"):
        classes()


def test_a_scene_at_24_khz_is_the_same_scene(embedded):
    low, high = (
        SceneSet(
            SceneSettings(sounds="events", sample_rate=rate, snr_db=(80, 80)), embedded, "val"
        ).example(1)
        for rate in (16_000, 24_000)
    )
    assert np.corrcoef(low.audio[0, ::2], high.audio[0, ::3])[0, 1] > 0.999
    assert high.audio.shape[1] == 96_000 and set(high.classes) < set(range(len(CLASSES)))
    np.testing.assert_array_equal(low.voiced, high.voiced)


@pytest.mark.parametrize("events", [[], ["--events"]])
def test_fit_array_gives_a_model_for_that_array_alone(command, events):
    np.savetxt("my array.txt", SQUARE * 1000)
    outcome = command("fit-array", "my array.txt", "--unit", "mm", "profile=smoke", *events)
    assert outcome.status == 0, outcome.err
    write_audio(Path("take.wav"), talker(SQUARE, 40))
    use = ["localize", "take.wav", "--model", outcome.out.strip(), "--json", "--array"]
    assert ("events" in json.loads(command(*use, "my array.txt", "--unit", "mm").out)) == bool(
        events
    )
    assert "one other array" in command(*use, "pepper").err


def test_hifta_is_marked_in_table_5(command):
    rows = "rows=hifta-small-respeaker"
    assert (
        command("reproduce", "table5", "profile=smoke", rows, "columns=nao,respeaker").status == 0
    )
    nao, respeaker = records()
    assert not nao["mae_deg"] and respeaker["mae_deg"] and "1 s ahead" in respeaker["note"]
