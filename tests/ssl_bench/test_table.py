import csv
import re
from pathlib import Path

import numpy as np
import pytest
import torch

from ssl_bench.bench import table
from ssl_bench.bench.complexity import giga_macs, memory_mb
from ssl_bench.bench.reports import Line, Report, as_csv, html, latex, markdown
from ssl_bench.bench.results import Cell
from ssl_bench.bench.scoring import Score, read_scores
from ssl_bench.config import load_experiment, load_table
from ssl_bench.models import Estimate, SpectrumModel
from ssl_bench.training import fit
from tests.corpora import write_audio, write_dry, write_locata, write_rsl2019
from tests.helpers import SQUARE, talker
from tests.ssl_bench.test_gi_doaenet import write_authors_file

SMOKE = ["reproduce", "table5", "profile=smoke"]


def records(name="table5"):
    return list(csv.DictReader(Path(f"runs/{name}/{name}.csv").read_text().splitlines()))


def cells():
    return {(line["method"], line["dataset"]): line for line in records()}


def test_the_smoke_table_is_whole_and_a_second_call_redoes_nothing(command, monkeypatch):
    outcome = command(*SMOKE)
    found = cells()
    assert outcome.status == 0 and len(found) == 11 * 6
    real = {
        key: found.pop(key) for key in list(found) if key[1] in ("locata", "rsl-dev", "rsl-eval")
    }
    assert {(line["mae_deg"], line["note"]) for line in real.values()} == {("", "corpus not found")}
    empty = {key: line["note"] for key, line in found.items() if not line["mae_deg"]}
    others = [
        ("crnn-4-warm", "nao"),
        ("crnn-4-warm", "dynamic"),
        ("crnn-12-warm", "respeaker"),
        ("crnn-12-warm", "dynamic"),
    ]
    assert empty == dict.fromkeys(others, "built for another array")
    line = found["gi-doaenet-fm", "dynamic"]
    assert float(line["mae_low_deg"]) <= float(line["mae_deg"]) <= float(line["mae_high_deg"])
    assert (line["budget"], line["paper_mae_deg"]) == ("6 scenes, barely trained", "15.54")
    assert "barely" not in found["gi-doaenet-warm", "dynamic"]["budget"]
    pages = [
        Path(f"runs/table5/table5.{suffix}").read_text() for suffix in ("md", "csv", "tex", "html")
    ]
    assert all("embedded set" in page and "BeamVote" in page for page in [*pages, outcome.out])
    assert not re.search("https?://", pages[-1]) and "of LOCATA" not in pages[-1]
    scored = map(read_scores, Path("runs").glob("*/scores/dynamic-*"))
    assert (
        len({tuple((s.channels, s.active_frames, s.snr_db) for s in scores) for scores in scored})
        == 1
    )

    monkeypatch.setattr(table, "score_corpus", lambda *_: pytest.fail("scored again"))
    monkeypatch.setattr(fit, "fit", lambda *_: pytest.fail("trained again"))
    assert command(*SMOKE).status == 0
    assert cells() == found | real


def test_every_row_column_and_figure_with_tiny_corpora(command, tmp_path):
    write_dry(tmp_path)
    write_locata(tmp_path, "dev", 1, "benchmark2", [20])
    write_rsl2019(tmp_path)
    write_rsl2019(tmp_path, part="eval")
    outcome = command(
        *SMOKE,
        "rows=all,failed",
        "data.root=.",
        "data.sources=paper",
        "data.scenes.duration_s=0.3",
        "test_scenes=2",
    )
    assert outcome.status == 0, outcome.err
    groups, found = load_table("table5")[0].groups, cells()
    assert len(groups["all"]) == 24 and len(found) == 6 * (24 + len(groups["failed"]))
    for (method, _), line in found.items():  # filled exactly where the paper has a figure
        assert bool(line["mae_deg"]) == (bool(line["paper_mae_deg"]) or method in groups["failed"])
    assert float(found["srp-phat-paper", "locata"]["mae_deg"]) < 15
    page = Path("runs/table5/table5.html").read_text()
    assert re.findall(r"<figcaption>Fig\. (\d)", page) == list("456789") and "of LOCATA" in page
    # Every variant differs from the others in what it trains.
    assert len({path.parent.name[-10:] for path in Path("runs").glob("*/model.pt")}) == 22 + len(
        groups["failed"]
    )


def test_a_shipped_row_is_retrained_on_request(command):
    assert command(*SMOKE, "rows=unet-srp-warm", "columns=respeaker", "train=true").status == 0
    assert records()[0]["budget"] == "12 scenes, barely trained"


def test_the_authors_checkpoints_gain_rows_when_present(command):
    Path("GI-DOAEnet").mkdir()
    write_authors_file("GI-DOAEnet/GI_DOAEnet_FM.tar")
    Path("mine.yaml").write_text("extends: table5\nrows: [music]\ncolumns: [respeaker]")
    assert command("reproduce", "mine.yaml", "profile=smoke", "data.root=.").status == 0
    assert [(r["method"], r["budget"]) for r in records("mine")] == [
        ("music", "no training"),
        ("gi-doaenet-fm-authors", "8,400,000 scenes"),
    ]


def test_the_paper_profile_names_what_is_missing_before_it_starts(command):
    outcome = command("reproduce", "table5", "profile=paper")
    assert outcome.status == 2 and not Path("runs").exists()
    assert all(
        word in outcome.err for word in ("8,400,000", "librispeech", "timit", "ms-snsd", "esc-50")
    )
    assert load_table("table5", ["profile=paper"])[0].picker == "paper"


def test_a_long_run_first_prints_its_cost(command, monkeypatch):
    monkeypatch.setattr(fit, "fit", lambda *_: None)
    outcome = command(
        "train", "crnn-4", "profile=paper", "data.sources=embedded", "data.scenes.duration_s=0.3"
    )
    assert re.search(r"CRNN-4: 8,400,000 scenes, about [\d,.]+ hours", outcome.err)
    assert "GB" not in outcome.err


def test_a_long_run_first_prints_the_memory_of_its_largest_batch(command, monkeypatch):
    monkeypatch.setattr(fit, "fit", lambda *_: None)
    settings = ["data.sources=embedded", "data.sets.short.duration_s=0.4", "model.options.width=8"]
    outcome = command("train", "neural-srp-2h", *settings, "training.batch_size=1000")
    gigabytes = float(re.search(r"largest batches hold ([\d.]+) GB", outcome.err)[1])
    # 66 pairs of 47 frames, 32 lags and 8 maps; three blocks keep four such images, each halved.
    images = 1000 * 66 * 47 * 32 * 8 * 4 * 4 * (1 + 1 / 2 + 1 / 4) / 1e9
    assert images < gigabytes < 1.5 * images


def test_a_row_cannot_train_on_other_sources_than_the_tables(command):
    Path("leaky.yaml").write_text("extends: crnn-4\ndata: {sources: paper}")
    assert "sources of its own" in command(*SMOKE, "rows=leaky.yaml").err


def test_other_settings_are_scored_anew_and_lose_nothing():
    for extra in (
        [],
        ["picker=paper"],
        ["test_scenes=2"],
        ["data.scenes.snr_db=[0,0]"],
        ["split=val"],
    ):
        overrides = ["profile=smoke", "rows=srp-phat", "columns=dynamic", *extra]
        settings, rest = load_table("table5", overrides)
        table.TableRun(settings, load_experiment(None, rest), rest).finish()
    assert len(list(Path("runs").glob("*/scores/*.csv"))) == 5


def test_a_corrected_recording_is_scored_anew(command):
    np.savetxt("square.txt", SQUARE)
    Path("m.csv").write_text("audio,array,azimuth_deg\na.wav,square.txt,40")
    for heard, error in ((220, 180), (40, 0)):
        write_audio(Path("a.wav"), talker(SQUARE, heard))
        assert command(*SMOKE, "rows=srp-phat", "columns=measured,m.csv").status == 0
        absent, scored = records()
        assert (absent["note"], float(scored["mae_deg"])) == ("corpus not found", error)


def test_the_measured_sets_take_their_own_sounds(command, real_data):
    root = real_data("rirs/polimi-estick").parents[1]
    outcome = command(*SMOKE, "rows=beamvote", "columns=measured,measured-val", f"data.root={root}")
    assert outcome.status == 0 and all(line["mae_deg"] for line in cells().values())
    notes = cells()["beamvote", "measured"]["table_notes"]
    assert all(word in notes for word in ("test split", "val split", "r3vival", "folded"))


def test_table_6_measures_every_row(command):
    assert command("reproduce", "table6", "profile=smoke").status == 0
    found = records("table6")
    assert len(found) == 15 and all(
        float(r[key]) > 0 for r in found for key in ("gmac", "memory_mb", "cpu_ms")
    )


def test_costs_equal_a_count_by_hand():
    class Plain(SpectrumModel):
        def __init__(self):
            super().__init__()
            self.rnn = torch.nn.LSTM(512, 360, bias=False)

        def forward(self, audio, geometry, state):
            return Estimate(self.rnn(audio[0].unfold(-1, 512, 128).transpose(0, 1))[0])

    weights = 4 * 360 * (512 + 360)
    assert giga_macs(Plain(), 4) == pytest.approx(weights * 4 * 125 / 1e9)
    output_mb = 122 * 4 * 360 * 4 / 1e6
    assert output_mb < memory_mb(Plain(), 4) - weights * 4 / 1e6 < 30 * output_mb


def test_a_model_that_fails_on_a_scene_gets_no_figure():
    good, failed = (Score("a", 4, 1, 9, mae, 50) for mae in (3.0, float("nan")))
    assert Cell.of([good, failed]) == Cell(note="output not finite on 1 of 2")
    assert Cell.of([good, failed._replace(active_frames=0)]).note == "1 without speech"


def test_names_stay_text_in_every_format(command):
    name = r"=<b>$\input{x}_|%$"
    report = Report(name, [name], [Line([[name]])], [{"method": name}], [name])
    assert "<b>" not in html(report) and "&lt;b&gt;" in html(report)
    assert r"\input{" not in latex(report) and r"\$\textbackslash{}input\{x\}\_" in latex(report)
    assert r"=\<b\>\$\\input{x}\_\|%" in markdown(report)
    assert as_csv(report) == f"method\n'{name}\n"
    Path("odd.yaml").write_text(f"extends: music\nlabel: '{name}'")
    assert command(*SMOKE, "rows=odd.yaml", "columns=dynamic").status == 0  # drawn, too
