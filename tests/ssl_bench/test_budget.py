"""Training to a budget of core-hours, on a clock that only the training steps advance."""

from pathlib import Path
from types import SimpleNamespace

import pytest
import torch

from data_modules.errors import InputError
from ssl_bench.bench.curves import progress_panels
from ssl_bench.config import load_experiment
from ssl_bench.training.fit import fit
from ssl_bench.training.module import SpectrumModule
from ssl_bench.training.runs import Run

HOUR = 3600
SMALL = [
    "profile=smoke",
    "training.core_hours=12",
    "training.epochs=2",
    "training.scenes_per_epoch=4",
    "training.warmup_steps=0",
]


class Killed(Exception):
    pass


@pytest.fixture
def clock(monkeypatch):
    """A training step takes `step_s`, and a validation step a day."""
    state = SimpleNamespace(now=0, step_s=HOUR, kill_at=None, steps={}, scenes=set())
    train, validate = SpectrumModule.training_step, SpectrumModule.validation_step

    def training_step(module, batch):
        if module.global_step == state.kill_at:
            state.kill_at = None
            raise Killed
        state.now += state.step_s
        rate = module.trainer.optimizers[0].param_groups[0]["lr"]
        state.steps[module.global_step] = (module.current_epoch, rate, torch.get_num_threads())
        state.scenes.update(batch.audio[:, 0, -1].tolist())
        return train(module, batch)

    def validation_step(module, batch):
        state.now += 24 * HOUR
        return validate(module, batch)

    monkeypatch.setattr(SpectrumModule, "training_step", training_step)
    monkeypatch.setattr(SpectrumModule, "validation_step", validation_step)
    fake = SimpleNamespace(process_time=lambda: state.now)
    monkeypatch.setattr("ssl_bench.training.budget.time", fake)
    return state


def budget_run(embedded, *overrides):
    return Run(load_experiment("beamvote-2h", [*SMALL, *overrides]), embedded)


@pytest.mark.parametrize(("step_h", "steps"), [(1, 12), (0.5, 24)])
def test_a_cheaper_method_sees_more_scenes_for_the_same_hours(embedded, clock, step_h, steps):
    clock.step_s = step_h * HOUR
    fit(run := budget_run(embedded))
    about, (epochs, rates, _) = run.about(), zip(*clock.steps.values(), strict=True)
    assert steps <= len(epochs) <= steps + 1  # Lightning fetches one batch ahead
    assert about["core_hours"] == len(epochs) * step_h
    assert about["scenes"] == 2 * len(epochs) == len(clock.scenes)
    assert abs(epochs.count(0) - steps / 2) <= 1
    full = run.experiment.training.stages[0].rate * run.experiment.training.rate_factor
    shares = [min(1, 2 * (1 - step / steps)) for step in range(len(rates))]
    assert rates == pytest.approx([full * share for share in shares])


def test_a_resumed_run_spends_only_what_is_left(embedded, clock):
    fit(unbroken := budget_run(embedded, "runs=unbroken"))
    expected, clock.steps, clock.kill_at = clock.steps, {}, 9
    with pytest.raises(Killed):
        fit(budget_run(embedded))
    fit(resumed := budget_run(embedded))
    assert clock.steps == expected
    assert resumed.about()["core_hours"] == unbroken.about()["core_hours"]


def test_a_budget_keeps_the_last_epoch_even_if_it_is_worse(embedded, clock, monkeypatch):
    def worsening(module):
        module.log(module.criterion, float(module.current_epoch))
        module.log("val/loss", 1.0)

    monkeypatch.setattr(SpectrumModule, "on_validation_epoch_end", worsening)
    fit(run := budget_run(embedded, "training.keep=best", "training.stage_starts=[0,2,3,4,5,6]"))
    assert run.about()["epoch"] == 1


def test_a_budget_is_spent_on_one_thread(embedded, clock):
    before = torch.get_num_threads()
    torch.set_num_threads(2)
    try:
        fit(budget_run(embedded, "training.core_hours=2"))
        assert torch.get_num_threads() == 2
    finally:
        torch.set_num_threads(before)
    assert {threads for *_, threads in clock.steps.values()} == {1}


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ("machine.workers=1", "one CPU process"),
        ("machine.devices=2", "one CPU process"),
        ("training.core_hours=0", "positive and finite"),
        ("training.core_hours=inf", "positive and finite"),
    ],
)
def test_a_budget_that_cannot_be_counted_is_refused(setting, message):
    with pytest.raises(InputError, match=message):
        load_experiment("beamvote-2h", [setting])


def test_a_table_marks_a_row_with_its_hours(command, clock):
    outcome = command("reproduce", "table5", "rows=beamvote-2h", "columns=dynamic", *SMALL)
    assert outcome.status == 0 and "13 core-hours" in outcome.out
    assert "as it trained" in Path("runs/table5/table5.html").read_text()


def test_curves_are_drawn_against_hours_where_those_were_counted():
    by_hours, by_scenes = progress_panels(
        {
            "timed": {"curve_mae_deg": [80, 40], "scenes": 10, "core_hours": 3},
            "continued": {"curve_mae_deg": [9, 8], "scenes": 10, "earlier_scenes": 6},
            "classical": {"curve_mae_deg": []},
        }
    )
    assert by_hours.x_label == "Core-hours" and list(by_hours.lines["timed"][0]) == [1.5, 3]
    assert list(by_scenes.lines) == ["continued"]
    assert list(by_scenes.lines["continued"][0]) == [8, 10]
