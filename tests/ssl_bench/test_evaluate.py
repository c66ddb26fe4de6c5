import json
import re
import shlex
import shutil
from pathlib import Path

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from ssl_bench import checkpoint
from ssl_bench.metrics.detection import talkers_found
from ssl_bench.models import build_model
from tests.corpora import write_audio, write_dry
from tests.helpers import LINE, SOLID, SQUARE, talker

ROOT = Path(__file__).parents[2]


def evaluated(command, *arguments):
    outcome = command("evaluate", *arguments, "--json")
    assert outcome.status == 0, outcome.err
    return json.loads(outcome.out)


def test_a_manifest_is_scored_clip_by_clip_with_folding(command, tmp_path):
    np.savetxt("line.txt", LINE)
    np.savetxt("solid.txt", SOLID)
    write_audio(tmp_path / "behind.wav", talker(LINE, 300))
    write_audio(tmp_path / "two.wav", talker(SOLID, 10) + talker(SOLID, 130, clip=20), 44_100)
    write_audio(tmp_path / "mislabelled.wav", talker(SOLID, 90))
    write_audio(tmp_path / "nobody.wav", np.zeros((6, 9000)))
    lines = [
        "behind.wav,line.txt,300,",
        "two.wav,solid.txt,130;10,",
        "mislabelled.wav,solid.txt,150,",
        "nobody.wav,solid.txt,,",
    ]
    Path("manifest.csv").write_text("\n".join(["audio,array,azimuth_deg,elevation_deg", *lines]))

    result = evaluated(command, "beamvote", "srp-phat", "--data", "manifest.csv")
    ours, theirs = result["models"]
    assert (ours["mae_deg"], ours["acc10_percent"]) == pytest.approx((20, 66.7), abs=1.5)
    assert (ours["talkers"], ours["found"], ours["phantoms"], ours["note"]) == (
        4,
        3,
        1,
        "1 without speech",
    )
    (difference,) = result["differences"]
    assert difference["mae_deg"] == pytest.approx(ours["mae_deg"] - theirs["mae_deg"])
    assert np.ptp(difference["mae_deg_interval"]) < 0.2 * np.ptp(ours["mae_deg_interval"])  # paired
    assert "folded for 1 of 4" in " ".join(result["notes"])
    assert "3 of 4" in command("evaluate", "beamvote", "--data", "manifest.csv").out


def test_a_labels_elevation_decides_its_side_of_a_tilted_array(command, tmp_path):
    np.savetxt("tilted.txt", mics := Rotation.from_euler("y", 45, degrees=True).apply(SQUARE * 1.5))
    write_audio(tmp_path / "high.wav", talker(mics, 150, 55))
    Path("m.csv").write_text("audio,array,azimuth_deg,elevation_deg\nhigh.wav,tilted.txt,150,55")
    assert evaluated(command, "srp-phat-paper", "--data", "m.csv")["models"][0]["mae_deg"] < 12


def test_weights_from_other_sources_are_warned_of(command, tmp_path):
    write_dry(tmp_path)
    model = build_model("unet-srp", {"width": 4})
    about = {"sources": "the folder 'dry'"}
    checkpoint.write(checkpoint.describe(model, "unet-srp", {"width": 4}, about), Path("m.pt"))
    options = ["m.pt", "--data", "respeaker", "--count", 1, "data.root=."]
    assert "may have heard" in " ".join(evaluated(command, *options, "data.sources=paper")["notes"])
    assert "may have heard" not in " ".join(evaluated(command, *options)["notes"])


def test_one_source_cannot_find_two_talkers():
    assert talkers_found([10, 22], [16]) == 1
    assert talkers_found([355, 12], [4, 350, 100]) == 2
    assert talkers_found([], [4]) == talkers_found([4], []) == 0


def test_clips_that_trained_the_shipped_weights_are_left_out(command, tmp_path):
    write_dry(tmp_path)
    options = ["--data", "respeaker", "--count", 1, "data.root=.", "data.sources=paper"]
    assert "2 noise clips" in evaluated(command, "music", *options)["notes"][0]
    note = evaluated(command, "music", "beamvote", *options)["notes"][0]
    assert "less 1 clips known to the shipped weights" in note and "1 noise clips" in note


@pytest.mark.parametrize("name", ["respeaker-usb-multissl", "kuleuven-ula5"])
def test_real_recordings(command, real_data, name):
    result = evaluated(
        command,
        "srp-phat",
        "music",
        "beamvote",
        "--data",
        real_data(f"recordings/{name}/manifest.csv"),
    )
    assert len(result["differences"]) == 3 and all(
        model["mae_deg"] < 45 for model in result["models"]
    )


def test_the_guide_to_adding_a_method_works(command, monkeypatch):
    shutil.copytree(ROOT / "examples/my_method", ".", dirs_exist_ok=True)
    monkeypatch.syspath_prepend(Path.cwd())
    guide = (ROOT / "docs/adding-a-method.md").read_text()
    assert Path("my_method.py").read_text().split("\n\n\n")[-1] in guide
    lines = re.findall(r"^ssl-bench (.*)$", guide, re.MULTILINE)
    assert len(lines) == 4
    write_audio(Path("take.wav"), talker(SOLID[:4], 90))
    for line in lines:
        words = [str(next(Path().glob(w))) if "*" in w else w for w in shlex.split(line)]
        outcome = command(*words)
        assert outcome.status == 0, outcome.err
    assert "GRU on SRP maps" in Path("runs/table5/table5.md").read_text()
    assert "--model-class" in command("evaluate", "my_method.MapGru", "--data", "nao").err


def test_a_users_class_with_nothing_to_learn_is_evaluated_by_its_path(command, monkeypatch):
    Path("coarse.py").write_text(
        "from ssl_bench.models.srp_phat import SrpPhat\n"
        "class Coarse(SrpPhat):\n"
        "    def __init__(self): super().__init__(azimuths=4)\n"
    )
    monkeypatch.syspath_prepend(Path.cwd())
    easy = ["data.scenes.snr_db=[30,30]", "data.scenes.talkers=[1]", "data.scenes.duration_s=1"]
    result = evaluated(command, "coarse.Coarse", "srp-phat", "--data", "nao", "--count", 6, *easy)
    assert result["differences"][0]["mae_deg"] > 5
