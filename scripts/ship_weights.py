"""Copy a finished run's model into the package, with its matrices in half precision.

python scripts/ship_weights.py RUN NAME [COMMIT]
"""

import subprocess
import sys
from pathlib import Path

import ssl_bench
from ssl_bench import checkpoint
from ssl_bench.bench.figures import validation_curve


def ship(run: Path, name: str, commit: str | None = None) -> None:
    contents = checkpoint.read(run / "model.pt")
    contents["weights"] = {
        key: weight.half() if weight.ndim > 1 else weight
        for key, weight in contents["weights"].items()
    }
    head = ["git", "rev-parse", "--short", "HEAD"]
    contents["about"]["commit"] = commit or subprocess.check_output(head, text=True).strip()
    contents["about"]["curve_mae_deg"] = validation_curve(run, "val/mae_deg")[1]
    checkpoint.write(contents, Path(ssl_bench.__file__).with_name("weights") / f"{name}.pt")


if __name__ == "__main__":
    ship(Path(sys.argv[1]), *sys.argv[2:])
