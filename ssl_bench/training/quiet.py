"""Hiding advice from Lightning that does not apply here, such as to add workers on a CPU."""

import logging
import warnings

_ADVICE = (
    "does not have many workers",
    "exists and is not empty",
    "LeafSpec",
    "sync_dist=True",
    "srun",
    "The combination of `DataLoader",  # about a fault of PyTorch 1
    "`training_step` returned `None`",
)


def hide_advice() -> None:
    for name in ("lightning.pytorch", "lightning.fabric"):
        logging.getLogger(name).setLevel(logging.WARNING)
    for message in _ADVICE:
        warnings.filterwarnings("ignore", f".*{message}")
