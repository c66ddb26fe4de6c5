"""Sound source localization with any microphone array."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from data_modules.errors import InputError

if TYPE_CHECKING:
    from ssl_bench.localizer import Localizer, load
    from ssl_bench.streaming import Result, Stream
    from ssl_bench.tracking import Source

__all__ = ["InputError", "Localizer", "Result", "Source", "Stream", "load"]

_HOMES = {
    "load": "localizer",
    "Localizer": "localizer",
    "Result": "streaming",
    "Stream": "streaming",
    "Source": "tracking",
}


def __getattr__(name: str) -> Any:
    """Import on first use, so that `ssl-bench --help` does not wait for PyTorch."""
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
