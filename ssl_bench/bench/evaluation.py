"""Several models side by side on the same recordings."""

from collections.abc import Sequence
from itertools import combinations
from pathlib import Path
from typing import Any

from data_modules.errors import InputError, unknown
from ssl_bench.bench.material import Material
from ssl_bench.bench.reports import Line, Report
from ssl_bench.bench.results import Cell, Mean, folding_note
from ssl_bench.bench.scoring import Score, refusal, score_corpus
from ssl_bench.config import load_experiment
from ssl_bench.decoding import PICKERS
from ssl_bench.localizer import Localizer, load
from ssl_bench.metrics.detection import TOLERANCE_DEG
from ssl_bench.models import build_model
from ssl_bench.saved import shipped_names

SCENES = 200

_METRICS = ("mae_deg", "acc10_percent")


def evaluate(
    models: Sequence[str],
    data: str,
    overrides: Sequence[str] = (),
    count: int | None = None,
    split: str = "test",
    picker: str = "local-maxima",
    classes: Sequence[str] = (),
) -> dict[str, Any]:
    """The comparison, in plain containers. `classes` are those that checkpoints may import."""
    if picker not in PICKERS:
        raise unknown("picker", picker, PICKERS)
    if split not in ("val", "test"):
        raise unknown("split", split, ("val", "test"))
    config = load_experiment(None, overrides)
    localizers = {name: _open(name, classes) for name in models}
    material = Material(
        config.data, split, config.seed, for_shipped=any(name in shipped_names() for name in models)
    )
    corpus = material.corpus(data, count or (SCENES if material.is_simulated(data) else None))

    summaries, cells, notes = [], {}, [*corpus.notes, f"Peak picker: {PICKERS[picker]}."]
    for name, localizer in localizers.items():
        reason = refusal(localizer, corpus)
        scores = (
            []
            if reason
            else score_corpus(localizer, corpus, picker, f"Scoring {name}", detect=True)
        )
        cells[name] = Cell(note=reason) if reason else Cell.of(scores)
        summaries.append(_summary(name, cells[name], scores))
        notes += folding_note(data, scores)
    comparable = [name for name, cell in cells.items() if cell.scores]
    return {
        "data": data,
        "recordings": corpus.size,
        "models": summaries,
        "differences": [
            _difference(a, b, cells[a], cells[b]) for a, b in combinations(comparable, 2)
        ],
        "notes": list(dict.fromkeys(notes)),
    }


def _open(name: str, classes: Sequence[str]) -> Localizer:
    is_class = (
        "." in name
        and all(map(str.isidentifier, name.split(".")))
        and Path(name).suffix[1].isupper()
    )
    if not is_class or Path(name).exists():
        return load(name, model_class=classes)
    model = build_model(name, {})
    if any(weight.requires_grad for weight in model.parameters()):
        raise InputError(
            f"{name} has weights to learn. Train it, "
            f"then give its checkpoint and --model-class {name}."
        )
    return Localizer(model)


def _with_intervals(means: Sequence[Mean | None]) -> dict[str, Any]:
    entries: dict[str, Any] = {}
    for metric, mean in zip(_METRICS, means, strict=True):
        entries |= {
            metric: mean and mean.mean,
            f"{metric}_interval": mean and [mean.low, mean.high],
        }
    return entries


def _summary(name: str, cell: Cell, scores: Sequence[Score]) -> dict[str, Any]:
    totals = {
        key: int(sum(getattr(score, key) for score in scores))
        for key in ("talkers", "found", "phantoms")
    }
    return {
        "model": name,
        **_with_intervals([cell.mae_deg, cell.acc10_percent]),
        **totals,
        "note": cell.note,
    }


def _difference(first: str, second: str, a: Cell, b: Cell) -> dict[str, Any]:
    """The interval is of the differences, recording by recording."""
    pairs = list(zip(a.scores, b.scores, strict=True))
    means = [
        Mean.of([getattr(x, metric) - getattr(y, metric) for x, y in pairs]) for metric in _METRICS
    ]
    return {"model": first, "minus": second, **_with_intervals(means)}


def evaluation_report(result: dict[str, Any]) -> Report:
    def figures(entry: dict[str, Any]) -> list[list[str]]:
        return [
            ["-" if entry[m] is None else str(Mean(entry[m], *entry[f"{m}_interval"]))]
            for m in _METRICS
        ]

    lines = [
        Line(
            [
                [*filter(None, [e["model"], e["note"]])],
                *figures(e),
                [f"{e['found']} of {e['talkers']}"],
                [str(e["phantoms"])],
            ]
        )
        for e in result["models"]
    ]
    lines += [
        Line([[e["model"], f"minus {e['minus']}"], *figures(e), [], []])
        for e in result["differences"]
    ]
    legend = (
        "MAE and ACC10 have the count given, and bootstrap 95% intervals; those of differences are "
        "paired. "
        f"Talkers found (within {TOLERANCE_DEG} degrees) and phantoms have the count withheld."
    )
    title = f"{result['data']}: {result['recordings']} recordings"
    headings = ["Model", "MAE (degrees)", "ACC10 (%)", "Found", "Phantoms"]
    return Report(title, headings, lines, result["models"], [legend, *result["notes"]])
