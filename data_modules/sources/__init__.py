"""Dry speech and noise."""

from data_modules.sources.clips import Clip, Pool
from data_modules.sources.library import SPLITS, Sources, open_sources

__all__ = ["SPLITS", "Clip", "Pool", "Sources", "open_sources"]
