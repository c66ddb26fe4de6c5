"""Runs that are killed, find the disk full, or meet each other, end as an unbroken one does."""

import multiprocessing
import os
import resource
import signal
import sys
import time
from pathlib import Path

import numpy as np
import pytest
import torch

from ssl_bench import cli

SETTINGS = [
    "profile=smoke",
    "data.sources=embedded",
    "data.scenes.duration_s=0.3",
    "training.epochs=6",
    "machine.accelerator=cpu",
]
COMMANDS = {
    "train": ["train", "gi-doaenet-pm", *SETTINGS],
    "table": ["reproduce", "table5", "rows=unet-srp,srp-phat", "columns=respeaker", *SETTINGS],
}
_CONTEXT = multiprocessing.get_context("forkserver")
_CONTEXT.set_forkserver_preload(["ssl_bench.training.fit", "ssl_bench.bench.reproduce"])


def _main(folder, arguments, most_bytes):
    os.chdir(folder)
    torch.set_num_threads(1)
    if most_bytes:  # writing then fails part of the way, as on a full disk
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (most_bytes, most_bytes))
    sys.argv = ["ssl-bench", *arguments]
    cli.main()


def start(kind, runs, most_bytes=0):
    arguments = Path.cwd(), [*COMMANDS[kind], f"runs={runs}"], most_bytes
    process = _CONTEXT.Process(target=_main, args=arguments)
    process.start()
    return process


def status(process):
    process.join()
    return process.exitcode


def finished(runs):
    """The files that must never change once they are there."""
    paths = [*Path(runs).glob("*/model.pt"), *Path(runs).glob("*/scores/[!.]*")]
    return {path: (path.stat().st_mtime_ns, path.read_bytes()) for path in paths}


def assert_same(runs, unbroken):
    (found,), (expected,) = (Path(folder).glob("*/model.pt") for folder in (runs, unbroken))
    weights = (torch.load(path, weights_only=True)["weights"] for path in (found, expected))
    torch.testing.assert_close(*weights, rtol=0, atol=0)
    for table in Path(unbroken).glob("table5/*.csv"):
        assert (Path(runs) / "table5" / table.name).read_text() == table.read_text()


@pytest.mark.parametrize("kind", COMMANDS)
def test_killed_at_ten_random_moments(kind):
    first = start(kind, "unbroken")
    began = time.monotonic()
    assert status(first) == 0
    whole_s, rng, kills, rounds = time.monotonic() - began, np.random.default_rng(0), 0, 0
    while kills < 10:
        runs, kept, rounds = f"broken{rounds}", {}, rounds + 1
        while True:
            process = start(kind, runs)
            process.join(rng.uniform(0.3, 0.9) * whole_s if kills < 10 else None)
            process.kill()
            assert status(process) in (0, -signal.SIGKILL)
            assert kept.items() <= (kept := finished(runs)).items()
            if process.exitcode == 0:
                break
            kills += 1
        assert_same(runs, "unbroken")


def test_a_full_disk_loses_nothing_and_two_runs_at_once_agree():
    alone, full = start("table", "unbroken"), start("table", "runs", most_bytes=100_000)
    assert (status(alone), status(full)) == (0, 2)
    assert list(map(status, [start("table", "runs"), start("table", "runs")])) == [0, 0]
    assert_same("runs", "unbroken")
