"""Scores of direction estimates."""

from ssl_bench.metrics.doa import Accuracy10, MeanAbsoluteError, frame_errors, matched_error_deg
from ssl_bench.metrics.intervals import bootstrap_interval
from ssl_bench.metrics.msld import Msld
from ssl_bench.metrics.seld import Seld2021, accdoa_events
from ssl_bench.metrics.seld2018 import Seld2018

__all__ = [
    "Accuracy10",
    "MeanAbsoluteError",
    "Msld",
    "Seld2018",
    "Seld2021",
    "accdoa_events",
    "bootstrap_interval",
    "frame_errors",
    "matched_error_deg",
]
