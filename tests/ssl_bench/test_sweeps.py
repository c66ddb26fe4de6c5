import csv
import json
from pathlib import Path

import pytest
import wandb
import yaml
from wandb.sdk.launch.sweeps.utils import create_sweep_command_args

from data_modules.errors import InputError
from ssl_bench.bench.sweep_file import read_sweep
from ssl_bench.config import load_experiment, packaged_names

GRID = {
    "command": [
        "${env}",
        "ssl-bench",
        "train",
        "crnn-4",
        "profile=smoke",
        "wandb.enabled=true",
        "training.epochs=1",
        "${args_no_hyphens}",
    ],
    "method": "grid",
    "metric": {"name": "val/loss", "goal": "minimize"},
    "parameters": {
        "training.stages.0.rate": {"values": [1e-05, 0.01]},
        "data": {"parameters": {"scenes.rt60_s": {"values": [[0.2, 0.3], [0.3, 0.4]]}}},
        "data.root": {"value": None},
        "data.scenes.augment": {"value": False},
    },
}


def write_sweep(**changes):
    Path("sweep.yaml").write_text(yaml.safe_dump(GRID | changes, sort_keys=False))
    return "sweep.yaml"


@pytest.fixture
def offline_wandb(monkeypatch):
    monkeypatch.setenv("WANDB_MODE", "offline")
    monkeypatch.setenv("WANDB_ERROR_REPORTING", "false")
    monkeypatch.setenv("WANDB_DATA_DIR", str(Path("wandb-data").resolve()))
    yield
    wandb.teardown()


def logged(folder):
    (log,) = Path(folder).glob("wandb/offline-run-*/*.wandb")
    return log.read_bytes()


def test_a_grid_runs_with_no_account_and_the_agent_would_meet_the_same_runs(command, offline_wandb):
    assert command("sweep", write_sweep()).status == 0
    trials = list(csv.DictReader(next(Path("runs").glob("sweep-*.csv")).read_text().splitlines()))
    losses = [float(trial["val/loss"]) for trial in trials]
    assert len({trial["run"] for trial in trials}) == 4 and losses == sorted(losses)
    assert not list(Path().rglob("*.wandb"))

    chosen = {key: {"value": value} for key, value in read_sweep("sweep.yaml").trials[1].items()}
    arguments = create_sweep_command_args({"args": chosen})["args_no_hyphens"]
    folder = Path(command(*GRID["command"][2:-1], *arguments).out.strip()).parent
    assert str(folder) in {trial["run"] for trial in trials} and b"val/loss" in logged(folder)


def test_wandb_gets_curves_curriculum_pictures_and_the_table(command, offline_wandb):
    outcome = command(
        "reproduce",
        "table5",
        "profile=smoke",
        "rows=crnn-4,unet-srp",
        "columns=respeaker",
        "wandb.enabled=true",
    )
    assert outcome.status == 0
    for row in ("crnn-4", "unet-srp"):
        (folder,) = Path("runs").glob(f"{row}-*")
        keys = (
            "train/loss",
            "val/mae_deg",
            "curriculum/stage",
            "curriculum/rate",
            "curriculum/beamwidth_deg",
            "val/spectrum",
        )
        assert all(key.encode() in logged(folder) for key in keys)
        assert len(list(folder.glob("wandb/offline-run-*/files/media/images/**/*.png"))) == 3
    (table,) = Path("runs/table5").glob("wandb/offline-run-*/files/media/table/*.json")
    assert [line[0] for line in json.loads(table.read_text())["data"]] == ["crnn-4", "unet-srp"]


@pytest.mark.parametrize("name", packaged_names("sweeps"))
def test_packaged_sweeps_give_distinct_valid_trials(name):
    sweep = read_sweep(name, count=3)
    configs = [
        load_experiment(sweep.experiment, sweep.fixed + [f"{k}={v}" for k, v in t.items()])
        for t in sweep.trials
    ]
    assert len({repr(config) for config in configs}) == 3


def test_random_draws_keep_to_their_distributions_and_their_seed():
    parameters = {
        "a": {"min": 1, "max": 3},
        "b": {"distribution": "log_uniform_values", "min": 1e-4, "max": 1},
        "c": {"distribution": "q_uniform", "min": 8, "max": 32, "q": 8},
    }
    name = write_sweep(method="random", parameters=parameters, run_cap=200)
    trials = read_sweep(name).trials
    assert {t["a"] for t in trials} == {1, 2, 3} and {t["c"] for t in trials} == {8, 16, 24, 32}
    assert 70 < sum(t["b"] < 1e-2 for t in trials) < 130
    assert read_sweep(name, count=5).trials == trials[:5] != read_sweep(name, 5, seed=1).trials


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"method": "bayes"}, "wandb agent"),
        ({"method": "random"}, "--count"),
        ({"command": ["touch", "x"]}, "ssl-bench, train"),
        ({"early_terminate": {}}, "early_terminate"),
        ({"parameters": {"seed": {"min": 0.1, "max": 1.0}}}, "continuous"),
        ({"parameters": {"seed": {"min": 0, "max": 10**12}}}, "1 to 100,000"),
        ({"parameters": {"seed": {"values": "12"}}}, "must be a list"),
    ],
)
def test_what_cannot_run_locally_is_refused(changes, cause):
    with pytest.raises(InputError, match=cause):
        read_sweep(write_sweep(**changes))


def test_a_misspelt_parameter_fails_before_any_training(command):
    outcome = command("sweep", write_sweep(parameters={"training.epocs": {"values": [1]}}))
    assert outcome.status == 2 and "training.epochs" in outcome.err and not Path("runs").exists()
