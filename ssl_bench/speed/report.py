"""Running the cases, and their table."""

import os
from collections.abc import Sequence
from functools import cache
from importlib.util import find_spec
from typing import Any

from data_modules.errors import InputError, unknown
from ssl_bench.progress import tracked
from ssl_bench.speed.cases import GROUPS, Case
from ssl_bench.speed.measure import measure


def run_cases(groups: Sequence[str], one_thread: bool, budget_s: float) -> list[dict[str, Any]]:
    """A record for each case and number of threads."""
    for group in set(groups) - GROUPS.keys():
        raise unknown("group", group, GROUPS)
    if "gpu" in groups and isinstance(measure(("training.require_gpu",), 1, 0), str):
        raise InputError("PyTorch sees no GPU here. Leave out the group gpu.")
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    jobs = [
        (case, threads)
        for group in groups
        for threads in sorted({1, 1 if one_thread or group == "gpu" else cores or 1})
        for case in GROUPS[group]
    ]
    timed = cache(lambda work, threads: measure(work, threads, budget_s))
    return [_record(case, threads, timed) for case, threads in tracked(jobs, "Timing")]


def _record(case: Case, threads: int, timed: Any) -> dict[str, Any]:
    absent = bool(case.needs) and find_spec(case.needs) is None
    ours = timed(case.ours, threads)
    theirs = timed(case.against, threads) if case.against and not absent else None
    for outcome in (ours, theirs):
        if isinstance(outcome, str):
            return {"work": case.title, "threads": threads, "note": outcome}
    return {
        "work": case.title,
        "threads": threads,
        "ms": 1000 * ours.seconds,
        "peak_mb": ours.peak_mb,
        "against": case.against_title + ": not installed" * absent,
        "against_ms": theirs and 1000 * theirs.seconds,
        "against_peak_mb": theirs and theirs.peak_mb,
        "ratio": theirs and theirs.seconds / ours.seconds,
        "goal": case.goal if threads == 1 else None,
    }


def markdown(records: Sequence[dict[str, Any]]) -> str:
    """With the hardware. PyTorch is imported only now, or each child's peak would include it."""
    import torch

    from ssl_bench.hardware import device_name

    def cost(ms: float, peak_mb: float) -> str:
        return f"{ms:,.{1 if ms < 100 else 0}f} ms, {peak_mb:,.0f} MB"

    rows = [["Work", "Threads", "Ours", "Against", "Ratio", "Goal"], ["---"] * 6]
    for each in records:
        if "note" in each:
            rows.append([each["work"], str(each["threads"]), each["note"], "", "", ""])
            continue
        against, ratio, goal = each["against"], each["ratio"], each["goal"]
        if ratio and against != "real time":
            against += f": {cost(each['against_ms'], each['against_peak_mb'])}"
        verdict = f"{goal:.2g}: {'met' if ratio >= goal else 'missed'}" if ratio and goal else ""
        ours, shown = cost(each["ms"], each["peak_mb"]), f"{ratio:.2f}" if ratio else ""
        rows.append([each["work"], str(each["threads"]), ours, against, shown, verdict])
    gpu = f" and {device_name('cuda')}" if torch.cuda.is_available() else ""
    hardware = f"{os.cpu_count()} cores of {device_name()}{gpu}; PyTorch {torch.__version__}."
    return "".join(f"| {' | '.join(row)} |\n" for row in rows) + f"\n{hardware}"
