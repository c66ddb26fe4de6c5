"""The saved-model format: plain containers that rebuild their own model."""

import io
import pickle
from collections.abc import Collection
from pathlib import Path
from typing import Any

import torch

from data_modules.errors import InputError
from data_modules.storage import atomic
from ssl_bench.models import SpectrumModel, build_model

FORMAT_VERSION = 1


def describe(
    model: SpectrumModel, name: str, options: dict[str, Any], about: dict[str, Any]
) -> dict[str, Any]:
    """A checkpoint's contents. `about` records how the weights were made."""
    if model.fixed_array is not None and "array" in options:  # the array's file may not travel
        options = {**options, "array": model.fixed_array.tolist()}
    return {
        "format_version": FORMAT_VERSION,
        "model": {"name": name, "options": options},
        "weights": dict(model.state_dict()),
        "about": about,
    }


def write(contents: dict[str, Any], path: Path) -> None:
    torch.save(contents, buffer := io.BytesIO())  # to a file, it would hide a full disk's error
    with atomic(path) as scratch:
        scratch.write_bytes(buffer.getbuffer())


def read(path: Path) -> dict[str, Any]:
    """Opening a file never runs code from it."""
    try:
        contents = torch.load(path, map_location="cpu", weights_only=True)
    except (pickle.UnpicklingError, RuntimeError, EOFError, OSError, LookupError, ValueError):
        contents = None
    if not isinstance(contents, dict):
        raise InputError(
            f"'{path}' is not a checkpoint, is damaged, or holds more than plain data. "
            "Give the model.pt of a run."
        )
    return contents


def rebuild(contents: dict[str, Any], path: Path, classes: Collection[str] = ()) -> SpectrumModel:
    """`classes` are the dotted paths that the user allows the checkpoint to import."""
    if (version := contents.get("format_version")) != FORMAT_VERSION:
        raise InputError(
            f"'{path}' has format version {version}; this release reads {FORMAT_VERSION}. "
            "Give the model.pt of a run, or upgrade ssl-bench."
        )
    name = contents["model"]["name"]
    if "." in name and name not in classes:
        raise InputError(
            f"'{path}' needs the class '{name}', and a file may not import code by itself. "
            f"If you trust it, pass model_class='{name}' (--model-class)."
        )
    return with_weights(build_model(name, contents["model"]["options"]), contents["weights"], path)


def with_weights(model: SpectrumModel, weights: dict[str, Any], path: Path) -> SpectrumModel:
    try:
        model.load_state_dict(weights)
    except RuntimeError as error:
        cause = " ".join(str(error).split())[:300]
        raise InputError(f"The weights in '{path}' do not fit the model: {cause}") from None
    return model
