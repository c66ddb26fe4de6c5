"""Timing one workload. Each runs in a process of its own, so its threads and memory are its own."""

import json
import os
import pkgutil
import statistics
import subprocess
import sys
import time
from typing import NamedTuple

from ssl_bench.allocator import keep_large_blocks
from ssl_bench.speed.cases import Work

_THREAD_LIMITS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "PRA_NUM_THREADS")


class Measurement(NamedTuple):
    seconds: float
    peak_mb: float


def measure(work: Work, threads: int, budget_s: float) -> Measurement:
    done = subprocess.run(
        [sys.executable, "-m", __name__, json.dumps([work, budget_s])],
        env=os.environ | dict.fromkeys(_THREAD_LIMITS, str(threads)),
        stdout=subprocess.PIPE,
        check=True,
    )
    return Measurement(*json.loads(done.stdout.splitlines()[-1]))


def _here(work: Work, budget_s: float) -> Measurement:
    """A workload warms up and returns its call, which may return its own time in seconds."""
    import resource

    keep_large_blocks()
    module, function = str(work[0]).split(".")
    call = pkgutil.resolve_name(f"ssl_bench.speed.workloads.{module}:{function}")(*work[1:])
    times: list[float] = []
    began = time.perf_counter()
    while not times or time.perf_counter() - began < budget_s:
        start = time.perf_counter()
        own = call()
        times.append(own if isinstance(own, float) else time.perf_counter() - start)
    who = resource.RUSAGE_CHILDREN if module == "commands" else resource.RUSAGE_SELF
    unit = 1 if sys.platform == "darwin" else 1024
    return Measurement(statistics.median(times), resource.getrusage(who).ru_maxrss * unit / 1e6)


if __name__ == "__main__":
    print(json.dumps(_here(*json.loads(sys.argv[1]))))
