"""Scores of direction estimates."""

from ssl_bench.metrics.doa import Accuracy10, MeanAbsoluteError, frame_errors, matched_error_deg
from ssl_bench.metrics.intervals import bootstrap_interval

__all__ = [
    "Accuracy10",
    "MeanAbsoluteError",
    "bootstrap_interval",
    "frame_errors",
    "matched_error_deg",
]
