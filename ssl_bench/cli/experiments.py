"""Commands for research."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from data_modules.errors import InputError
from ssl_bench.cli.options import Overrides, Unit

if TYPE_CHECKING:
    from ssl_bench.bench.reports import Report


def reproduce(
    table: Annotated[str, Argument(help="A name such as table5 (see `list`), or a YAML file.")],
    overrides: Overrides = None,
) -> None:
    """Train and score a table's methods. Choose profile=smoke, quick (default) or paper."""
    from ssl_bench.bench.reproduce import reproduce

    report, stem = reproduce(table, overrides or [])
    _show(report)
    print(f"Written to {stem}.{{md,csv,tex,html}}")


def train(
    experiment: Annotated[str, Argument(help="A name (see `list`), or a YAML file.")],
    overrides: Overrides = None,
) -> None:
    """Train one model, or go on where it stopped, and print the path of its weights."""
    from ssl_bench.training.runs import leads, training_run

    run = training_run(experiment, overrides or [])
    if not run.finished:
        from ssl_bench.training.cost import announce_cost
        from ssl_bench.training.fit import fit

        if leads():
            announce_cost(run.pending())
        fit(run)
    elif run.experiment.wandb.enabled and leads():
        from ssl_bench.training.wandb_logs import report_finished

        report_finished(run)
    if leads():
        print(run.model_path)


def fit_array(
    array: Annotated[str, Argument(help="A geometry file, or a preset (see `list`).")],
    overrides: Overrides = None,
    events: Annotated[bool, Option("--events", help="Also tell classes of sound apart.")] = False,
    unit: Unit = None,
) -> None:
    """Fit the reduced HiFTA to your array on simulated scenes, and print the model's path."""
    from data_modules.arrays import load_array
    from data_modules.storage import write_text
    from ssl_bench.config import load_experiment
    from ssl_bench.training.runs import digest

    positions = json.dumps(load_array(array, unit).round(6).tolist())
    runs = Path(load_experiment(None, overrides or []).runs)
    write_text(path := runs / "arrays" / f"{digest(positions)}.json", f'{{"mics_m": {positions}}}')
    own = [f"model.options.array={positions}", f"data.scenes.array={json.dumps(str(path))}"]
    own += ["model.name=pair-seld", "model.options.offset=0", "data.scenes.sounds=events"] * events
    train("hifta-small-fit", [*own, *(overrides or [])])


def evaluate(
    arguments: Annotated[
        list[str],
        Argument(
            metavar="MODEL... [KEY=VALUE]...",
            help="Names, checkpoints, runs, dotted classes or YAML files.",
        ),
    ],
    data: Annotated[
        str, Option(metavar="NAME|FILE", help="A set of scenes, a corpus or a manifest.")
    ],
    count: Annotated[
        int | None, Option(min=1, help="By default 200 scenes, or all recordings.")
    ] = None,
    split: Annotated[str, Option(help="The sounds for simulated scenes: val or test.")] = "test",
    picker: Annotated[str, Option(help="local-maxima or paper.")] = "local-maxima",
    model_class: Annotated[
        list[str] | None, Option(help="A class that a checkpoint may import.")
    ] = None,
    as_json: Annotated[bool, Option("--json", help="Print one JSON object.")] = False,
) -> None:
    """Compare models on the same data, with a paired interval for each difference."""
    from ssl_bench.bench.evaluation import evaluate, evaluation_report

    models = [word for word in arguments if "=" not in word or Path(word).exists()]
    if not models:
        raise InputError("Name at least one model, such as beamvote.")
    overrides = [word for word in arguments if word not in models]
    result = evaluate(models, data, overrides, count, split, picker, model_class or [])
    if as_json:
        print(json.dumps(result))
    else:
        _show(evaluation_report(result))


def sweep(
    file: Annotated[str, Argument(help="A name (see `list`), or a YAML file in W&B's format.")],
    overrides: Overrides = None,
    count: Annotated[int | None, Option(min=1, help="At most this many trials.")] = None,
    seed: Annotated[int, Option(min=0, help="Of a random sweep's draws.")] = 0,
) -> None:
    """Run a grid or random sweep here, with no W&B account."""
    from ssl_bench.bench.sweep_file import read_sweep

    trials = read_sweep(file, count, seed)
    from ssl_bench.bench.sweep import run_sweep

    report, path = run_sweep(trials, overrides or [])
    _show(report)
    print(f"Written to {path}")


def _show(report: "Report") -> None:
    from rich.console import Console

    from ssl_bench.bench.reports import terminal

    Console().print(terminal(report))
