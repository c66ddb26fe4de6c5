"""From a table's name to its files."""

from collections.abc import Sequence
from pathlib import Path

from ssl_bench.bench.accuracy_report import accuracy_report
from ssl_bench.bench.cost_report import cost_report
from ssl_bench.bench.reports import Report, log_to_wandb, write_reports
from ssl_bench.bench.table import TableRun
from ssl_bench.bench.tally_report import tally_report
from ssl_bench.config import load_experiment, load_table


def reproduce(name: str, overrides: Sequence[str] = ()) -> tuple[Report, Path]:
    """The report, and the path of its files without their endings."""
    table, rest = load_table(name, overrides)
    shared = load_experiment(None, rest)
    title = f"{table.title} ({shared.profile} profile)"
    if table.kind == "cost":
        report = cost_report(table, rest, title)
    else:
        run = TableRun(table, shared, rest)
        rows = run.finish()
        trained = (name for row in rows for name in row.about.get("stand_ins", []))
        if absent := dict.fromkeys(table.headings.get(n, n) for n in [*run.stood_in, *trained]):
            title += f", with simulated stand-ins for {', '.join(absent)}"
        report = (accuracy_report if table.kind == "accuracy" else tally_report)(run, rows, title)
    stem = Path(shared.runs) / table.name / table.name
    write_reports(report, stem)
    if shared.wandb.enabled:
        log_to_wandb(report, shared.wandb, stem)
    return report, stem
