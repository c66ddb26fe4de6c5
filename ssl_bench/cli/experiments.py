"""Commands for research."""

from typing import Annotated

from typer import Argument

from data_modules.errors import InputError
from ssl_bench.cli.options import Overrides


def reproduce(
    table: Annotated[str, Argument(help="table5, or a YAML file.")], overrides: Overrides = None
) -> None:
    """Train and score a table's methods. Choose profile=smoke, quick (default) or paper."""
    from rich.console import Console

    from ssl_bench.bench.reports import terminal, write_reports
    from ssl_bench.bench.table import TableRun

    run = TableRun(table, overrides or [])
    results = run.finish()
    write_reports(results, run.folder)
    Console().print(terminal(results))
    print(f"Written to {run.folder / results.name}.{{md,csv,tex,html}}")


def train(
    experiment: Annotated[str, Argument(help="A name (see `list`), or a YAML file.")],
    overrides: Overrides = None,
) -> None:
    """Train one model, or go on where it stopped, and print the path of its weights."""
    from data_modules.sources import open_sources
    from ssl_bench.config import load_experiment
    from ssl_bench.training.runs import Run

    config = load_experiment(experiment, overrides or [])
    config.model.weights = None
    run = Run(config, open_sources(config.data.sources, config.data.root))
    if not run.trains:
        raise InputError(f"{config.name} has nothing to train. Use it with `localize --model`.")
    if not run.finished:
        from ssl_bench.training.cost import announce_cost
        from ssl_bench.training.fit import fit

        announce_cost([earlier for earlier in run.lineage() if not earlier.finished])
        fit(run)
    print(run.model_path)
