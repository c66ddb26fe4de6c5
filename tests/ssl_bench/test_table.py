import csv
import re
from pathlib import Path

import pytest

from ssl_bench.bench import table
from ssl_bench.bench.reports import as_csv, html, latex, markdown
from ssl_bench.bench.results import Cell, Figure, Results, Row
from ssl_bench.bench.scoring import Score, read_scores
from ssl_bench.training import fit


def cells():
    with Path("runs/table5/table5.csv").open() as file:
        return {(line["method"], line["dataset"]): line for line in csv.DictReader(file)}


def test_the_smoke_table_is_whole_and_a_second_call_redoes_nothing(command, monkeypatch):
    outcome = command("reproduce", "table5", "profile=smoke")
    found = cells()
    assert outcome.status == 0 and len(found) == 33
    empty = {key: line["note"] for key, line in found.items() if not line["mae_deg"]}
    others = [
        ("crnn-4", "nao"),
        ("crnn-4", "dynamic"),
        ("crnn-12", "respeaker"),
        ("crnn-12", "dynamic"),
    ]
    assert empty == dict.fromkeys(others, "built for another array")
    line = found["gi-doaenet-pm", "dynamic"]
    assert float(line["mae_low_deg"]) <= float(line["mae_deg"]) <= float(line["mae_high_deg"])
    assert (line["budget"], line["paper_mae_deg"]) == ("6 scenes, barely trained", "14.59")
    pages = [
        Path(f"runs/table5/table5.{suffix}").read_text() for suffix in ("md", "csv", "tex", "html")
    ]
    assert all("embedded set" in page and "BeamVote" in page for page in [*pages, outcome.out])
    assert not re.search("https?://", pages[-1])
    scenes = {
        tuple(score[:6] for score in read_scores(path))
        for path in Path("runs").glob("*/scores/dynamic-*")
    }
    assert len(scenes) == 1

    monkeypatch.setattr(table, "score_scenes", lambda *_: pytest.fail("scored again"))
    monkeypatch.setattr(fit, "fit", lambda *_: pytest.fail("trained again"))
    assert command("reproduce", "table5", "profile=smoke").status == 0
    assert cells() == found


def test_other_settings_are_scored_anew_and_lose_nothing(command):
    base = ["reproduce", "table5", "profile=smoke", "rows=srp-phat", "columns=dynamic"]
    for extra in (
        [],
        ["picker=paper"],
        ["test_scenes=2"],
        ["data.scenes.snr_db=[0,0]"],
        ["split=val"],
    ):
        assert command(*base, *extra).status == 0
    assert len(list(Path("runs").glob("*/scores/*.csv"))) == 5


def test_the_measured_sets_take_their_own_sounds(command, real_data):
    root = real_data("rirs/polimi-estick").parents[1]
    outcome = command(
        "reproduce",
        "table5",
        "profile=smoke",
        "rows=beamvote",
        "columns=measured,measured-val",
        f"data.root={root}",
    )
    assert outcome.status == 0 and all(line["mae_deg"] for line in cells().values())
    notes = cells()["beamvote", "measured"]["table_notes"]
    assert all(word in notes for word in ("test split", "val split", "r3vival", "folded"))


def test_a_model_that_fails_on_a_scene_gets_no_figure():
    good, failed = (Score(0, 4, 1, 0, 0.3, 9, mae, 50) for mae in (3.0, float("nan")))
    assert Cell.of([good, failed]) == Cell(note="output not finite on 1 of 2 scenes")
    assert Cell.of([good, failed._replace(active_frames=0)]).scenes == 1


def test_names_stay_text_in_every_format():
    name, figure = r"=<b>$\input{x}_|%", Figure(1, 0, 2)
    results = Results(
        "t", name, {name: name}, [Row(name, name, 5, {name: Cell(figure, figure, 1)}, {})], [name]
    )
    assert "<b>" not in html(results) and "&lt;b&gt;" in html(results)
    assert r"\input{" not in latex(results) and r"\$\textbackslash{}input\{x\}\_" in latex(results)
    assert r"=\<b\>\$\\input{x}\_\|%" in markdown(results)
    assert as_csv(results).splitlines()[1].startswith(f"'{name},'{name},")
