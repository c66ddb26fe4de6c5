"""The typed schema of experiments and tables, and loading it from YAML and overrides."""

from ssl_bench.config.loading import load_experiment, load_table, packaged_names
from ssl_bench.config.schema import DataConfig, Experiment, Recorded, Stage, Table, Training

__all__ = [
    "DataConfig",
    "Experiment",
    "Recorded",
    "Stage",
    "Table",
    "Training",
    "load_experiment",
    "load_table",
    "packaged_names",
]
