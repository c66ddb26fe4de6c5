"""Tensors that depend on no input, made once for each device."""

from collections.abc import Callable, Hashable
from functools import lru_cache

import numpy as np
import torch
from torch import Tensor


def constant(make: Callable[..., np.ndarray]) -> Callable[..., Tensor]:
    """The decorated function takes a device first. Its result is shared, so never change it."""

    def build(device: torch.device, *arguments: Hashable) -> Tensor:
        values = make(*arguments)
        with torch.inference_mode(False):  # training may use it later
            dtype = torch.int64 if values.dtype.kind == "i" else torch.float32
            return torch.tensor(values, dtype=dtype, device=device)

    cached = lru_cache(256)(build)

    def get(device: torch.device, *arguments: Hashable) -> Tensor:
        return (build if torch.compiler.is_compiling() else cached)(device, *arguments)

    return get
