import os
import socket
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
import torch

from ssl_bench.training.fit import data_module, fit
from ssl_bench.training.runs import training_run

# BeamVote has no batch normalisation, whose statistics CPU ranks cannot share.
SETTINGS = [
    "profile=smoke",
    "training.optimizer=adam",
    "training.validation_scenes=7",
    "training.batch_size=4",
    "training.scenes_per_epoch=8",
    "training.warmup_steps=0",
    "machine.accelerator=cpu",
    "machine.precision=float32",  # bfloat16 rounds a half batch otherwise than a whole one
]
TRAIN = [
    sys.executable,
    "-m",
    "ssl_bench",
    "train",
    "beamvote-base",
    *SETTINGS,
    "machine.devices=2",
]


def test_ranks_share_each_batch_and_repeat_no_scene():
    module = data_module(training_run("beamvote-base", SETTINGS))

    def indices(rank, ranks):
        module.trainer = SimpleNamespace(current_epoch=1, global_rank=rank, world_size=ranks)
        module.trainer.strategy = SimpleNamespace(root_device=torch.device("cpu"))
        loaders = module.train_dataloader(), module.val_dataloader()
        return [[batch for *_, batch in loader.sampler] for loader in loaders]

    (whole, _), (first, first_val), (second, second_val) = (
        indices(0, 1),
        indices(0, 2),
        indices(1, 2),
    )
    assert [sorted(a + b) for a, b in zip(first, second, strict=True)] == whole
    assert sorted(first_val + second_val) == [[index] for index in range(7)]


@pytest.mark.parametrize("launcher", ["spawn", "slurm"])
def test_two_ranks_give_the_result_of_one_process_and_only_one_writes(launcher):
    environments = [{}]
    if launcher == "slurm":
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = probe.getsockname()[1]
        job = {
            "JOB_ID": 1,
            "JOB_NAME": "test",
            "NTASKS": 2,
            "STEP_NUM_TASKS": 2,
            "NTASKS_PER_NODE": 2,
            "NODEID": 0,
        }
        environments = [
            {
                f"SLURM_{key}": str(value)
                for key, value in (job | {"PROCID": rank, "LOCALID": rank}).items()
            }
            | {"MASTER_PORT": str(port)}
            for rank in (0, 1)
        ]
    shared = {**os.environ, "MASTER_ADDR": "127.0.0.1", "OMP_NUM_THREADS": "1"}
    ranks = [
        subprocess.Popen(TRAIN, env=shared | own, stdout=subprocess.PIPE, text=True)
        for own in environments
    ]
    try:
        printed = "".join(rank.communicate(timeout=300)[0] for rank in ranks)
    finally:
        for rank in ranks:
            rank.kill()
    assert [rank.returncode for rank in ranks] == [0] * len(ranks)

    (path,) = [Path(line) for line in printed.splitlines() if line.endswith("model.pt")]
    written = {str(file.relative_to(path.parent)) for file in path.parent.rglob("[!.]*.*")}
    assert written - {"logs/version_0/hparams.yaml"} == {
        "config.yaml",
        "last.ckpt",
        "model.pt",
        "logs/version_0/metrics.csv",
    }
    fit(alone := training_run("beamvote-base", [*SETTINGS, "runs=alone"]))
    two, one = (torch.load(file, weights_only=True) for file in (path, alone.model_path))
    assert two["about"]["scenes"] == one["about"]["scenes"] == 16
    assert two["about"]["scores"] == pytest.approx(one["about"]["scores"], rel=2e-3)
    torch.testing.assert_close(two["weights"], one["weights"], atol=2e-3, rtol=0)
