"""Networks that hear one pair of microphones, for the pair-training paper's models."""

from typing import Any

from data_modules.errors import InputError, unknown
from ssl_bench.models.options import construct
from ssl_bench.models.pairs.base import PairNetwork
from ssl_bench.models.pairs.deep_gcc import DeepGcc
from ssl_bench.models.pairs.gcc import Gcc, MaskedGcc
from ssl_bench.models.pairs.hifta import Hifta

_NETWORKS = {"hifta": Hifta, "deep-gcc": DeepGcc, "gcc": Gcc, "masked-gcc": MaskedGcc}


def build_network(options: dict[str, Any] | None) -> PairNetwork:
    """`options` holds the network's `name`, by default hifta, and its constructor's arguments."""
    if not isinstance(options, dict | None):
        raise InputError(f"The network is {options!r}. Give it like {{name: hifta, depth: 5}}.")
    options = dict(options or {})
    if (name := options.pop("name", "hifta")) not in _NETWORKS:
        raise unknown("network", str(name), _NETWORKS)
    return construct(_NETWORKS[name], name, options)
