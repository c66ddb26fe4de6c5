"""The typed schema of experiments and tables, and loading it from YAML and overrides."""

from ssl_bench.config.loading import experiment_names, load_experiment, load_table, table_names
from ssl_bench.config.schema import DataConfig, Experiment, Stage, Table, Training

__all__ = [
    "DataConfig",
    "Experiment",
    "Stage",
    "Table",
    "Training",
    "experiment_names",
    "load_experiment",
    "load_table",
    "table_names",
]
