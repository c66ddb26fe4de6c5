"""Running a sweep on this machine, with no account."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from data_modules.storage import write_text
from ssl_bench.bench.reports import Line, Report, as_csv
from ssl_bench.bench.sweep_file import Sweep
from ssl_bench.progress import console
from ssl_bench.training.cost import announce_cost
from ssl_bench.training.fit import fit
from ssl_bench.training.runs import digest, training_run


def run_sweep(sweep: Sweep, overrides: Sequence[str] = ()) -> tuple[Report, Path]:
    """The trials, best first, and their CSV file. Each is an ordinary run, reused if finished."""
    # Values are spelt as W&B's agent spells them, so that both ways lead to the same runs.
    settings = [[f"{key}={value}" for key, value in trial.items()] for trial in sweep.trials]
    runs = [
        training_run(sweep.experiment, [*sweep.fixed, "wandb.enabled=false", *own, *overrides])
        for own in settings
    ]
    announce_cost([run for run in runs if not run.finished])
    records: list[dict[str, Any]] = []
    for number, (run, trial, own) in enumerate(zip(runs, sweep.trials, settings, strict=True), 1):
        console.print(f"Trial {number} of {len(runs)}: {' '.join(own)}")
        fit(run)
        records.append(
            {sweep.metric: run.about()["scores"][sweep.metric], "run": str(run.folder)}
            | {k: str(v) for k, v in trial.items()}
        )
    sign = -1 if sweep.maximize else 1
    records.sort(key=lambda record: (math.isnan(record[sweep.metric]), sign * record[sweep.metric]))

    lines = [
        Line(
            [
                [f"{record[sweep.metric]:.4g}"],
                [*(f"{key}={record[key]}" for key in sweep.trials[0]), record["run"]],
            ]
        )
        for record in records
    ]
    notes = [f"Trained on {runs[0].sources.describe('train')}; scored on its val split."]
    report = Report(
        f"Sweep {sweep.name}, best first", [sweep.metric, "Trial"], lines, records, notes
    )
    path = (
        Path(runs[0].experiment.runs)
        / f"sweep-{sweep.name}-{digest([run.folder.name for run in runs])}.csv"
    )
    write_text(path, as_csv(report))
    return report, path
