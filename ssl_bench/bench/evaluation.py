"""Several models side by side on the same recordings."""

import re
from collections.abc import Sequence
from itertools import combinations
from pathlib import Path
from typing import Any

from data_modules.errors import InputError, unknown
from ssl_bench.bench.material import Material
from ssl_bench.bench.reports import Line, Report
from ssl_bench.bench.results import Cell, Mean, folding_note
from ssl_bench.bench.scoring import Score, refusal, score_corpus
from ssl_bench.config import load_experiment, packaged_names
from ssl_bench.decoding import PICKERS
from ssl_bench.localizer import Localizer, load
from ssl_bench.metrics.detection import TOLERANCE_DEG
from ssl_bench.models import SpectrumModel, build_model
from ssl_bench.saved import about_weights, find_weights, shipped_names
from ssl_bench.training.runs import given_weights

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
    for item in overrides:
        if not item.startswith(("data.", "seed=", "profile=", "machine.accelerator=")):
            raise InputError(
                f"'{item}' does not apply to `evaluate`, which takes data.* and seed. "
                "To score a model with other options, give an experiment's YAML file."
            )
    config = load_experiment(None, overrides)
    opened = {name: _open(name, overrides, classes) for name in models}
    localizers = {
        name: Localizer(model.to(config.machine.device)) for name, (model, _) in opened.items()
    }
    material = Material(config.data, split, config.seed, (about for _, about in opened.values()))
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


def _open(
    name: str, overrides: Sequence[str], classes: Sequence[str]
) -> tuple[SpectrumModel, dict[str, Any]]:
    """The model, and what is known of its training."""
    remedy = f"Train it, then give its checkpoint and --model-class {name}."
    if name in shipped_names():
        return _saved(name, classes)
    if re.fullmatch(r"(\w+\.)+[A-Z]\w*", name) and not Path(name).exists():
        model = build_model(name, {})
    elif name in packaged_names("models") or name.lower().endswith((".yaml", ".yml")):
        experiment = load_experiment(name, overrides)
        if experiment.model.weights:
            return _saved(given_weights(experiment), [experiment.model.name])
        model = build_model(experiment.model.name, experiment.model.options)
        remedy = f"Run `ssl-bench train {name}`, then give the path that it prints."
    else:
        return _saved(name, classes)
    if any(weight.requires_grad for weight in model.parameters()):
        raise InputError(f"{name} has weights to learn. {remedy}")
    return model, {}


def _saved(name: str, classes: Sequence[str]) -> tuple[SpectrumModel, dict[str, Any]]:
    return load(name, model_class=classes).model, about_weights(find_weights(name))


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
        "MAE and ACC10 have the count given, and bootstrap 95% intervals, paired for differences. "
        f"Talkers found (within {TOLERANCE_DEG} degrees) and phantoms have the count withheld."
    )
    title = f"{result['data']}: {result['recordings']} recordings"
    headings = ["Model", "MAE (degrees)", "ACC10 (%)", "Found", "Phantoms"]
    return Report(title, headings, lines, result["models"], [legend, *result["notes"]])
