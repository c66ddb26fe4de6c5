"""Reading a corpus's pickles without running what they name."""

import pickle
from pathlib import Path
from typing import Any

from data_modules.errors import InputError

_MULTIARRAY = "numpy._core.multiarray"
_ALLOWED = {
    ("numpy", "dtype"),
    ("numpy", "ndarray"),
    (_MULTIARRAY, "scalar"),
    (_MULTIARRAY, "_reconstruct"),
}


class _DataOnly(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        current = _MULTIARRAY if module == "numpy.core.multiarray" else module
        if (current, name) not in _ALLOWED:
            raise pickle.UnpicklingError(f"it names {module}.{name}, which is not plain data")
        return super().find_class(current, name)


def read_pickle(path: Path) -> Any:
    """Plain containers and NumPy values, from Python 2 or 3."""
    try:
        with path.open("rb") as file:
            return _DataOnly(file, encoding="latin1").load()
    except Exception as error:  # a damaged pickle can raise nearly anything
        raise InputError(
            f"'{path}' is damaged or unsafe ({error}). Unpack the corpus again."
        ) from None
