"""The trials of a sweep file in W&B's format."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, product
from pathlib import Path
from typing import Any

import numpy as np

from data_modules.errors import InputError, unknown
from ssl_bench.config.loading import find_file, read_yaml

METRICS = ("val/mae_deg", "val/acc10_percent", "val/loss")
MAX_TRIALS = 100_000

_ARGUMENTS = "${args_no_hyphens}"
_KEYS = (
    "name",
    "description",
    "project",
    "entity",
    "program",
    "command",
    "method",
    "metric",
    "parameters",
    "run_cap",
)
_DISTRIBUTIONS = ("uniform", "int_uniform", "log_uniform_values", "normal")
_Trial = dict[str, Any]


@dataclass(frozen=True)
class Sweep:
    name: str
    experiment: str
    fixed: list[str]  # overrides that every trial shares
    metric: str
    maximize: bool
    trials: list[_Trial]


def read_sweep(name: str, count: int | None = None, seed: int = 0) -> Sweep:
    """The file's command is never run: it only names the experiment and its overrides."""
    path = find_file("sweeps", name, "sweep")
    spec = read_yaml(path)
    for key in spec.keys() - _KEYS:
        raise unknown(f"key for a local run of '{path}'", key, _KEYS)
    try:
        words = [spec["program"] if word == "${program}" else str(word) for word in spec["command"]]
        experiment, *fixed = words[words.index("train") + 1 :]
        fixed.remove(_ARGUMENTS)
        metric, goal = spec["metric"]["name"], spec["metric"].get("goal", "minimize")
        trials = _trials(
            spec["method"], dict(_flatten(spec["parameters"])), count or spec.get("run_cap"), seed
        )
    except InputError:
        raise
    except (KeyError, ValueError, TypeError, AttributeError, OverflowError) as error:
        raise InputError(
            f"'{path}' is not a usable sweep ({type(error).__name__}: {error}). It needs method, "
            f"metric, parameters and the command [${{env}}, ssl-bench, train, EXPERIMENT, "
            f"{_ARGUMENTS}]."
        ) from None
    if metric not in METRICS:
        raise unknown("metric", metric, METRICS)
    if goal not in ("minimize", "maximize"):
        raise unknown("goal", goal, ("minimize", "maximize"))
    return Sweep(Path(path).stem, experiment, fixed, metric, goal == "maximize", trials)


def _flatten(parameters: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, dict[str, Any]]]:
    for key, spec in parameters.items():
        if "parameters" in spec:
            yield from _flatten(spec["parameters"], f"{prefix}{key}.")
        elif not isinstance(spec.get("values", []), list):
            raise InputError(f"The values of '{prefix}{key}' must be a list, as in [1, 2].")
        else:
            yield prefix + key, spec


def _trials(
    method: str, parameters: dict[str, dict[str, Any]], count: int | None, seed: int
) -> list[_Trial]:
    if method == "grid":
        axes = [_grid_values(key, spec) for key, spec in parameters.items()]
        size = math.prod(map(len, axes))
        count = _bounded(min(count or size, size))
        grid = product(*(values[:count] for values in axes))
        return [dict(zip(parameters, values, strict=True)) for values in islice(grid, count)]
    if method not in ("random", "bayes"):
        raise unknown("method", str(method), ("grid", "random"))
    if method == "bayes":
        raise InputError(
            f"Only grid and random sweeps run locally. Use `wandb agent` for '{method}'."
        )
    if not count:
        raise InputError("A random sweep has no end. Give --count, or run_cap in the file.")
    rng = np.random.default_rng(seed)
    return [
        {key: _draw(rng, spec) for key, spec in parameters.items()} for _ in range(_bounded(count))
    ]


def _bounded(trials: int) -> int:
    if not 1 <= trials <= MAX_TRIALS:
        raise InputError(
            f"The sweep has {trials:,} trials, and must have 1 to {MAX_TRIALS:,}. "
            "Change its values, or give --count or run_cap."
        )
    return trials


def _distribution(spec: dict[str, Any]) -> str:
    whole = isinstance(spec.get("min"), int) and isinstance(spec.get("max"), int)
    return spec.get("distribution", "int_uniform" if whole else "uniform")


def _grid_values(key: str, spec: dict[str, Any]) -> Sequence[Any]:
    if "value" in spec or "values" in spec:
        return [spec["value"]] if "value" in spec else spec["values"]
    if _distribution(spec) != "int_uniform":
        raise InputError(f"A grid cannot hold the continuous parameter '{key}'. List its values.")
    return range(spec["min"], spec["max"] + 1)


def _draw(rng: np.random.Generator, spec: dict[str, Any]) -> Any:
    if "value" in spec:
        return spec["value"]
    if "values" in spec:
        return spec["values"][rng.choice(len(spec["values"]), p=spec.get("probabilities"))]
    kind = _distribution(spec)
    match kind.removeprefix("q_"):
        case "int_uniform":
            return int(rng.integers(spec["min"], spec["max"] + 1))
        case "uniform":
            value = rng.uniform(spec["min"], spec["max"])
        case "log_uniform_values":
            value = math.exp(rng.uniform(math.log(spec["min"]), math.log(spec["max"])))
        case "normal":
            value = rng.normal(spec.get("mu", 0), spec.get("sigma", 1))
        case _:
            raise unknown("distribution for a local sweep", kind, _DISTRIBUTIONS)
    step = spec.get("q", 1)
    return round(value / step) * step if kind.startswith("q_") else value
