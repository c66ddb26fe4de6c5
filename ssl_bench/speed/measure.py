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


def measure(work: Work, threads: int, budget_s: float) -> Measurement | str:
    """The measurement, or why there is none."""
    done = subprocess.run(
        [sys.executable, "-m", __name__, json.dumps([work, budget_s])],
        env=os.environ | dict.fromkeys(_THREAD_LIMITS, str(threads)),
        capture_output=True,
        text=True,
    )
    if done.returncode:
        cause = done.stderr.strip().rpartition("\n")[2] or f"exit status {done.returncode}"
        return "not found" if "MissingCorpus" in cause else f"failed: {cause}"
    return Measurement(*json.loads(done.stdout.splitlines()[-1]))


def _here(work: Work, budget_s: float) -> Measurement:
    """A workload warms up and returns its call, which may return its own time, or both."""
    import resource

    keep_large_blocks()
    module, function = str(work[0]).split(".")
    call = pkgutil.resolve_name(f"ssl_bench.speed.workloads.{module}:{function}")(*work[1:])
    times: list[float] = []
    peak_mb, began = 0.0, time.perf_counter()
    while not times or time.perf_counter() - began < budget_s:
        start = time.perf_counter()
        own = call()
        if isinstance(own, tuple) and len(own) == 2:
            own, peak_mb = own
        times.append(own if isinstance(own, float) else time.perf_counter() - start)
    own_mb = megabytes(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)
    return Measurement(statistics.median(times), peak_mb or own_mb)


def megabytes(max_rss: int) -> float:
    return max_rss * (1 if sys.platform == "darwin" else 1024) / 1e6


if __name__ == "__main__":
    print(json.dumps(_here(*json.loads(sys.argv[1]))))
