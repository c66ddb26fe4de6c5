import json
import runpy
import subprocess
import sys
from pathlib import Path

import numpy as np
import onnxruntime
import pytest
import soundfile

import ssl_bench
from data_modules.arrays import load_array
from data_modules.corpora.manifest import read_manifest
from ssl_bench.cli.live import compass
from tests.helpers import LINE, off_by, talker

BOARD = "respeaker_usb_4mic"
EXAMPLE = Path(__file__).parents[2] / "examples" / "run_onnx.py"


@pytest.fixture
def take():
    """Six channels, of which 1 to 4 are the microphones; the talker is at 120 degrees."""
    audio = np.pad(talker(load_array(BOARD), 120), ((1, 1), (0, 0))).T
    soundfile.write("take é.wav", audio, 16_000)
    return "take é.wav"


def test_localize_prints_a_table_json_and_a_plot(command, take):
    options = ["--array", BOARD, "--channels", "1-4"]
    table = command("localize", take, *options, "--plot", "tracks.png")
    assert table.status == 0 and "1 source\n" in table.out and "up from down" in table.out
    assert Path("tracks.png").read_bytes().startswith(b"\x89PNG")
    lines = command("localize", take, take, *options, "--json", "--rotation", 30).out.splitlines()
    first, second = map(json.loads, lines)
    assert first == second and first["audio"] == take
    assert set(first["sources"][0]) == {
        "id",
        "azimuth_deg",
        "elevation_deg",
        "start_s",
        "end_s",
        "confidence",
    }
    assert off_by(first["sources"][0]["azimuth_deg"], 150) <= 2


def test_a_bad_file_does_not_cost_the_others_their_results(command, take):
    Path("notes.wav").write_text("not audio")
    outcome = command(
        "localize", "notes.wav", take, "--array", BOARD, "--channels", "1-4", "--json"
    )
    assert outcome.status == 2 and "'notes.wav' is not readable audio" in outcome.err
    assert json.loads(outcome.out)["audio"] == take


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["localize", "take é.wav", "--array", BOARD], "'take é.wav': The audio has 6 channels"),
        (["localize", "take é.wav", "--array", BOARD, "--channels", "one"], "--channels"),
        (["localize", "take é.wav", "--array", BOARD, "--plot", "take é.wav"], "picture format"),
        (["reproduce", "table5", "training.epocs=1"], "Did you mean 'training.epochs'"),
        (["reproduce", "table5", "data.scenes.rt60_s=[0.01,0.02]"], "cannot have an RT60"),
        (["reproduce", "table5", "data.sources=."], "no audio in"),
        (["reproduce", "table9"], "Unknown table"),
        (["train", "gi-doaenet-pm", "model.options.polar_input='no'"], "like False, unquoted"),
        (["train", "neural-srp", "machine.devices=2"], "cannot share"),
        (["train", "crnn-4", "model.options.width=0"], "cannot be built"),
        (["simulate", "data.scenes.elevation_deg=[30,150]"], "horizontal plane"),
        (["simulate", "data.scenes.snr_db=[.inf,.inf]"], "finite"),
        (["evaluate", "music", "--data", "nao", "model.options.floor=1"], "does not apply"),
        (["evaluate", "ipdnet", "--data", "nao"], "ssl-bench train ipdnet"),
        (["train", "music"], "nothing to train"),
        (["train", "crnn-4", "model.options.widht=3"], "Did you mean 'width'"),
        (["train", "crnn-4", "model.options.array=pepper"], "one other array"),
        (["simulate", "-o", "."], "already holds"),
    ],
)
def test_bad_input_gives_status_2_and_one_line(command, take, arguments, cause):
    outcome = command(*arguments)
    assert outcome.status == 2 and cause in outcome.err and outcome.err.count("\n") == 1
    assert not Path("runs").exists()


def test_stream_reads_wav_from_a_pipe_and_raw_pcm_alike(command, take):
    options = ["--array", BOARD, "--channels", "1-4"]
    wav = bytearray(Path(take).read_bytes())
    wav[4:8], wav[40:44] = b"\x24\0\0\x80", b"\0\0\0\x80"  # arecord cannot know the length
    piped = subprocess.check_output(
        [sys.executable, "-m", "ssl_bench", "stream", *options], input=wav
    )
    Path("raw").write_bytes(wav[44:])
    raw = command(
        "stream",
        *options,
        "--rate",
        16_000,
        "--format",
        "s16le",
        "--input-channels",
        6,
        stdin="raw",
    )
    *lines, final = map(json.loads, raw.out.splitlines())
    assert [json.loads(line).get("time_s") for line in piped.splitlines()][:-1] == [
        x["time_s"] for x in lines
    ]
    heard = [source["azimuth_deg"] for line in lines for source in line["sources"]]
    assert len(heard) > 10 and off_by(np.array(heard), 120).max() < 5
    offline = json.loads(command("localize", take, *options, "--json").out)
    for sources in (final["sources"], json.loads(piped.splitlines()[-1])["sources"]):
        assert sources == [pytest.approx(offline["sources"][0], abs=0.05)]
    assert "--rate" in command("stream", *options, stdin="raw").err


def test_the_compass_draws_a_source_where_it_is():
    result = ssl_bench.load().localize(talker(load_array(BOARD), 135), 16_000, BOARD)
    lines = compass(result).splitlines()
    places = {
        mark: next((y, line.index(mark)) for y, line in enumerate(lines) if mark in line)
        for mark in ("[0]", "+")
    }
    assert places["[0]"][0] < places["+"][0] and places["[0]"][1] < places["+"][1]


@pytest.mark.parametrize(
    ("model", "mics", "frames"), [("beamvote", load_array(BOARD), 1), ("srp-phat", LINE, 4)]
)
def test_an_exported_graph_runs_in_the_example(command, capsys, model, mics, frames):
    np.savetxt("mics.txt", mics)
    outcome = command("export", "--array", "mics.txt", "--model", model, "--frames", frames)
    graph, audio, example = outcome.out.strip(), talker(mics, 120), runpy.run_path(EXAMPLE)
    spectra = np.concatenate(list(example["spectra"](onnxruntime.InferenceSession(graph), audio)))
    expected = ssl_bench.load(model).localize(audio, 16_000, mics).spectrum
    assert len(expected) - len(spectra) < frames
    np.testing.assert_allclose(spectra, expected[: len(spectra)], atol=1e-3)
    assert str(EXAMPLE.parents[1]).encode() not in Path(graph).read_bytes()

    soundfile.write("take.wav", audio.T, 16_000)
    example["main"](graph, "take.wav")
    assert off_by(int(capsys.readouterr().out.splitlines()[10].split()[2]), 120) <= 3


def test_simulated_files_can_be_localized(command):
    easy = ["data.scenes.talkers=[1]", "data.scenes.snr_db=[30,30]", "data.scenes.rt60_s=[0.2,0.3]"]
    manifest = Path(command("simulate", "nao", *easy, "--count", 2).out.strip())
    entries = read_manifest(manifest)
    assert len(entries) == 2 and (manifest.parent / "00001.labels.csv").stat().st_size > 1000
    for entry in entries:
        (source,) = (
            ssl_bench.load("srp-phat").localize(entry.audio, array=entry.mics, sources=1).sources
        )
        assert off_by(source.azimuth_deg, entry.azimuth_deg[0]) < 4


def test_list_shows_the_names(command):
    assert all(
        name in command("list").out
        for name in ("beamvote", "crnn-12", "realistic", "table5", BOARD)
    )


def test_train_prints_weights_that_load(command):
    path = command("train", "beamvote", "profile=smoke").out.strip()
    assert ssl_bench.checkpoint.read(Path(path))["about"]["scenes"] == 16  # all three runs
    assert ssl_bench.load(path).localize(np.zeros((4, 512)), 16_000, BOARD).spectrum.shape == (
        1,
        360,
    )
