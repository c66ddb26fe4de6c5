"""The report of a table of costs, such as Table VI. It needs no trained weights."""

import platform

import torch

from data_modules.errors import InputError
from ssl_bench.bench.complexity import giga_macs, memory_mb, time_ms
from ssl_bench.bench.reports import Line, Picture, Report
from ssl_bench.config import Table, load_experiment
from ssl_bench.models import SpectrumModel, build_model
from ssl_bench.plots.results import Panel, lines_figure
from ssl_bench.progress import tracked

_MEASURES = {"gmac": "GMAC", "memory_mb": "MB", "cpu_ms": "ms", "gpu_ms": "ms on the GPU"}


def cost_report(table: Table, overrides: list[str], title: str) -> Report:
    if not all(column.isdigit() and 2 <= int(column) <= 12 for column in table.columns):
        raise InputError(
            "The columns of a cost table are numbers of channels from 2 to 12, "
            f"not {table.columns}."
        )
    experiments = [load_experiment(row, overrides) for row in table.rows]
    models = [build_model(each.model.name, each.model.options) for each in experiments]
    lines, records, curves = [], [], {}
    for experiment, model in tracked(list(zip(experiments, models, strict=True)), "Measuring"):
        parameters = sum(weight.numel() for weight in model.parameters())
        cells = [[experiment.label, f"{parameters:,} parameters"]]
        measured = {
            int(column): _measure(model, int(column), table.timing_s) for column in table.columns
        }
        for channels, costs in measured.items():
            published = table.published.get(experiment.name, {}).get(str(channels), [])
            text = [
                f"{value:.{2 if key == 'gmac' else 1}f} {_MEASURES[key]}"
                for key, value in costs.items()
            ]
            paper = [f"paper {'/'.join(f'{value:g}' for value in published)}"] * bool(published)
            cells.append([*(text or ["-", "takes other arrays"]), *paper])
            records.append(
                {"method": experiment.name, "channels": channels, "parameters": parameters}
                | {key: costs.get(key) for key in _MEASURES}
                | {
                    f"paper_{key}": value
                    for key, value in zip(_MEASURES, [*published, *[None] * 3][:3], strict=False)
                }
            )
        lines.append(Line(cells))
        curves[experiment.label] = {
            channels: costs for channels, costs in measured.items() if costs
        }

    panels = [
        Panel(
            "Channels",
            _MEASURES[key],
            {label: (list(c), [v[key] for v in c.values()]) for label, c in curves.items()},
            "y",
        )
        for key in ("gmac", "memory_mb", "cpu_ms")
    ]
    gpu = (
        f"The GPU is a {torch.cuda.get_device_name()}."
        if torch.cuda.is_available()
        else "No GPU was present."
    )
    notes = [
        "For 1 s of audio, features included and the array already seen. GMAC counts matrix "
        "products and convolutions, and not FFTs. Memory is the weights plus the peak of "
        "intermediate tensors. Time is a median, on one thread.",
        f"Measured on {platform.machine()} ({torch.backends.cpu.get_cpu_capability()}) with "
        f"PyTorch {torch.__version__}. {gpu}",
        *table.notes,
    ]
    headings = ["Method", *(f"{column} channels" for column in table.columns)]
    return Report(
        title,
        headings,
        lines,
        records,
        notes,
        lambda: [Picture("Cost by number of channels.", lines_figure(panels))],
    )


def _measure(model: SpectrumModel, channels: int, timing_s: float) -> dict[str, float]:
    if channels > model.max_channels or (
        model.fixed_array is not None and len(model.fixed_array) != channels
    ):
        return {}
    costs = {
        "gmac": giga_macs(model, channels),
        "memory_mb": memory_mb(model, channels),
        "cpu_ms": time_ms(model, channels, timing_s),
    }
    if torch.cuda.is_available():
        costs["gpu_ms"] = time_ms(model.cuda(), channels, timing_s)
        model.cpu()
    return costs
