"""Store a finished run's model with its curve, and with its matrices in half precision.

python scripts/ship_weights.py RUN NAME [COMMIT]

It goes into the package, unless NAME is a path that ends in .pt.
"""

import io
import subprocess
import sys
import zipfile
from pathlib import Path

import torch

import ssl_bench
from ssl_bench import checkpoint
from ssl_bench.bench.curves import validation_curve


def ship(run: Path, name: str, commit: str | None = None) -> None:
    contents = checkpoint.read(run / "model.pt")
    contents["weights"] = {  # a GPU's recurrent biases are views of a much larger tensor
        key: weight.half() if weight.ndim > 1 else weight.clone()
        for key, weight in contents["weights"].items()
    }
    head = ["git", "rev-parse", "--short", "HEAD"]
    contents["about"]["commit"] = commit or subprocess.check_output(head, text=True).strip()
    contents["about"]["curve_mae_deg"] = validation_curve(run, "val/mae_deg")[1]
    torch.save(contents, stored := io.BytesIO())
    packaged = Path(ssl_bench.__file__).with_name("weights") / f"{name}.pt"
    path = Path(name) if name.endswith(".pt") else packaged
    with (
        zipfile.ZipFile(stored) as plain,
        zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as packed,
    ):
        for entry in plain.namelist():
            packed.writestr(entry, plain.read(entry))


if __name__ == "__main__":
    ship(Path(sys.argv[1]), *sys.argv[2:])
