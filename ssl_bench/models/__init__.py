"""One plain `nn.Module` for each method. The module `foo_bar` holds the model named `foo-bar`."""

import importlib
import inspect
import pkgutil
from typing import Any

from data_modules.errors import InputError, unknown
from ssl_bench.models.base import Estimate, Geometry, SpectrumModel
from ssl_bench.models.options import construct

__all__ = ["Estimate", "Geometry", "SpectrumModel", "build_model", "model_names"]

_NOT_MODELS = {"base", "layers", "classical", "options", "pairs"}


def model_names() -> list[str]:
    modules = {module.name for module in pkgutil.iter_modules(__path__)} - _NOT_MODELS
    return sorted(module.replace("_", "-") for module in modules)


def build_model(name: str, options: dict[str, Any]) -> SpectrumModel:
    """`name` is one of `model_names()`, or the dotted path of a user's class."""
    return construct(_import_class(name) if "." in name else _built_in(name), name, options)


def _built_in(name: str) -> type[SpectrumModel]:
    if name not in model_names():
        raise unknown("model", name, model_names())
    module = importlib.import_module(f"{__name__}.{name.replace('-', '_')}")
    return next(
        member
        for _, member in inspect.getmembers(module, inspect.isclass)
        if issubclass(member, SpectrumModel) and member.__module__ == module.__name__
    )


def _import_class(path: str) -> type[SpectrumModel]:
    try:
        found = pkgutil.resolve_name(path)
    except (ImportError, AttributeError, ValueError) as error:
        raise InputError(f"Cannot import '{path}': {error}. Is it on PYTHONPATH?") from error
    if not (inspect.isclass(found) and issubclass(found, SpectrumModel)):
        raise InputError(f"'{path}' must be a subclass of ssl_bench.models.SpectrumModel.")
    return found
